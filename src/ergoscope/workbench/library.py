"""A folder of studies, as the workbench sees it: opening them, and making new ones from uploads."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ergoscope.data.errors import InputError
from ergoscope.data.progress import listening
from ergoscope.pipeline.analysis import make_study
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.recordings import prepare_recording
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.study.store import is_study, load_study, stored_summary
from ergoscope.workbench.open_study import OpenStudy

RECORDINGS = "recordings"
MAX_UPLOAD_BYTES = 20_000_000_000
MOST_OPEN = 4


@dataclass
class Progress:
    """Of work in the background."""

    study: str
    stage: str = "Waiting"
    share: float = 0.0
    done: bool = False
    problem: str = ""


class Listed(NamedTuple):
    name: str
    changed: datetime
    summary: Summary | None
    """None if the study is damaged."""


@lru_cache(1024)
def _assessed_again(folder: Path, _changed: datetime) -> Summary | None:
    """Figures that another version stored are never shown, since this one may score the study higher."""
    try:
        return AssessedStudy(load_study(folder)).summary
    except InputError:
        return None


class Library:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.jobs: list[Progress] = []
        self._open: dict[str, OpenStudy] = {}
        self._lock, self._worker = threading.Lock(), ThreadPoolExecutor(1)

    def _folders(self) -> dict[str, Path]:
        return {
            path.name: path
            for path in self.root.iterdir()
            if not path.is_symlink() and path.is_dir() and is_study(path)
        }

    def folder(self, name: str) -> Path:
        """Only a study directly in the root has one, so no other path can be named."""
        if name not in (folders := self._folders()):
            raise FileNotFoundError(name)
        return folders[name]

    def studies(self) -> list[Listed]:
        """The newest first."""
        rows = []
        for name, folder in self._folders().items():
            changed = datetime.fromtimestamp(folder.stat().st_mtime)
            rows.append(Listed(name, changed, stored_summary(folder) or _assessed_again(folder, changed)))
        return sorted(rows, key=lambda row: row.changed, reverse=True)

    def opened(self, name: str) -> OpenStudy:
        folder = self.folder(name)
        with self._lock:
            self._open[name] = self._open.pop(name) if name in self._open else OpenStudy(folder)
            for idle in [key for key in list(self._open)[:-MOST_OPEN] if not self._open[key].refresher.busy]:
                del self._open[idle]
            return self._open[name]

    def reserve(self, filename: str) -> Path:
        """A new, empty file for an upload, under a name that no recording or study has."""
        given = Path(
            re.sub(r"[^\w. -]+", "_", filename.replace("\\", "/").rpartition("/")[2]).strip(". ")[-120:] or "recording"
        )
        (self.root / RECORDINGS).mkdir(exist_ok=True)
        with self._lock:
            taken = {
                path.stem.casefold() for folder in (self.root, self.root / RECORDINGS) for path in folder.iterdir()
            }
            stem = next(
                stem for n in count(1) if (stem := given.stem + (f" {n}" if n > 1 else "")).casefold() not in taken
            )
            path = self.root / RECORDINGS / (stem + given.suffix)
            path.touch(exist_ok=False)
        return path

    def analyse(self, upload: Path) -> int:
        def work() -> None:
            try:
                make_study(partial(prepare_recording, upload, Reading(annotated=True)), self.root / upload.stem)
            except InputError as error:
                upload.unlink()
                raise InputError(str(error).replace(str(upload), upload.name)) from None

        return self.start(upload.stem, work)

    def start(self, study: str, work: Callable[[], object]) -> int:
        """Run long work in turn, and return its number among the jobs."""
        job = Progress(study)

        def run() -> None:
            try:
                with listening(lambda stage, share: vars(job).update(stage=stage, share=share)):
                    work()
            except Exception as error:
                job.problem = str(error) if isinstance(error, InputError | OSError) else f"Ergoscope failed: {error!r}"
            job.done = True

        with self._lock:
            self.jobs.append(job)
            self._worker.submit(run)
            return len(self.jobs) - 1

    def close(self) -> None:
        for study in list(self._open.values()):
            study.refresher.finish()
