"""Bringing an open study's report, tables and video up to date, in the background and after the edits pause."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.progress import listening
from ergoscope.pipeline.outputs import VIDEO, write_outputs
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.edits import Blur
from ergoscope.study.store import SUMMARY
from ergoscope.video.source import Source

PAUSE_S = 2.0


class _Outdated(Exception):
    pass


class Refresher:
    def __init__(self, folder: Path, current: Callable[[], tuple[AssessedStudy, Source | None]]) -> None:
        self._folder, self._current = folder, current
        self._asked = self._done = 0
        self._timer: threading.Timer | None = None
        self._working = threading.Lock()
        self.problem = ""

    @property
    def busy(self) -> bool:
        return self._done != self._asked

    def request(self) -> None:
        self._asked += 1
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(PAUSE_S, self.finish)
        self._timer.daemon = True
        self._timer.start()

    def cancel(self) -> None:
        self._done = self._asked = self._asked + 1

    def finish(self) -> None:
        """Do the work now, if there is any. A further edit interrupts it."""
        with self._working:
            if self.busy:
                asked = self._asked
                try:
                    self._write(asked)
                    self.problem = ""
                except _Outdated:
                    return
                except (InputError, OSError) as error:
                    self.problem = str(error)
                self._done = asked

    def _write(self, asked: int) -> None:
        def check(_stage: str, _share: float) -> None:
            if asked != self._asked:
                raise _Outdated

        assessed, source = self._current()
        with tempfile.TemporaryDirectory(".partial", dir=self._folder) as scratch, listening(check):
            write_outputs(assessed, source, Path(scratch))
            if source is None and any(isinstance(edit, Blur) for edit in assessed.study.edits):
                # The video cannot be made again, and it shows what the assessor has asked to hide.
                (self._folder / VIDEO).unlink(missing_ok=True)
            # The summary moves last, since it says which edits the other files show.
            for path in sorted(Path(scratch).iterdir(), key=lambda path: path.name == SUMMARY):
                path.replace(self._folder / path.name)
