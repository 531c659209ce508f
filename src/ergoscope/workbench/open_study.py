"""An open study that takes edits. Each is on the disk before it is shown, and none estimates poses again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from ergoscope.activity.interface import Options
from ergoscope.activity.model import train_model
from ergoscope.assessments.fields import explain
from ergoscope.assessments.summary import SCORING_VERSION
from ergoscope.data.errors import InputError
from ergoscope.data.timeline import OTHER, Timeline
from ergoscope.formats.files import write_text
from ergoscope.pipeline.exports import write_export
from ergoscope.pipeline.pictures import find_source
from ergoscope.study import store
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.edits import MAX_EDITS, Edit, Enter, Reassign, parse_edits
from ergoscope.study.partial import building
from ergoscope.study.study import Revision, Study
from ergoscope.study.task_file import parse_task, with_values
from ergoscope.video.source import Source
from ergoscope.workbench.refresh import Refresher

REVISIONS = "revisions"


class OpenStudy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock, self._stamp = threading.RLock(), self._stamps()
        self._assessed = AssessedStudy(store.load_study(folder))
        self.refresher = Refresher(folder, lambda: (self.assessed, self.source))
        # A crash, or a task file edited by hand, leaves the report behind the study.
        if (stored := store.stored_summary(folder)) is None or stored[
            "fingerprint"
        ] != self._assessed.study.fingerprint:
            self.refresher.request()

    def _stamps(self) -> list[tuple[int, int] | None]:
        paths = (self.folder / name for name in (store.MANIFEST, store.TASK, store.EDITS))
        return [(path.stat().st_mtime_ns, path.stat().st_ino) if path.exists() else None for path in paths]

    @property
    def assessed(self) -> AssessedStudy:
        """As on the disk, even if another program has changed the study."""
        with self._lock:
            if (stamps := self._stamps()) != self._stamp:
                self._assessed, self._stamp = self._assessed.changed_to(store.load_study(self.folder)), stamps
                vars(self).pop("source", None)
                self.refresher.request()
            return self._assessed

    @cached_property
    def source(self) -> Source | None:
        return find_source(self._assessed.study.recording.origin, self.folder)

    @contextmanager
    def _changing(self) -> Iterator[Study]:
        with self._lock, FileLock(self.folder / ".lock"):
            yield self.assessed.study

    def _save(self, study: Study, task_first: bool = False) -> None:
        """The order of the two writes leaves an edit that can be undone, wherever a crash falls."""
        parse_task(study.task_text)
        changed = study.task_text != self._assessed.study.task_text
        if changed and task_first:
            write_text(self.folder / store.TASK, study.task_text)
        store.save_edits(study, self.folder)
        if changed and not task_first:
            write_text(self.folder / store.TASK, study.task_text)
        self._assessed, self._stamp = self._assessed.changed_to(study), self._stamps()
        self.refresher.request()

    def apply(self, given: Any) -> None:
        try:
            edit: Edit = parse_edits([given])[0]
        except ValidationError as error:
            raise InputError(explain(error).partition(" › ")[2]) from None
        with self._changing() as study:
            people = {skeleton.person for skeleton in study.edited.skeletons}
            if getattr(edit, "person", None) not in (None, *people) or (
                isinstance(edit, Reassign) and edit.person == edit.to
            ):
                raise InputError("That person is not in this study, or is the same one.")
            if len(study.edits) >= MAX_EDITS:
                raise InputError(f"This study has {MAX_EDITS:,} edits, which is the limit.")
            if isinstance(edit, Enter):
                text, before = with_values(study.task_text, edit.section, edit.values)
                study, edit = replace(study, task_text=text), edit.model_copy(update={"before": before})
            self._save(replace(study, edits=[*study.edits, edit]))

    def undo(self, count: int) -> None:
        """Take back the last edit, if there are still `count` of them, so that a second tab's is not lost."""
        with self._changing() as study:
            if count != len(study.edits) or not count:
                raise InputError("The study has changed in another window. Look at it again before undoing.")
            last = study.edits[-1]
            text = (
                with_values(study.task_text, last.section, last.before)[0]
                if isinstance(last, Enter)
                else study.task_text
            )
            self._save(replace(study, task_text=text, edits=study.edits[:-1]), task_first=True)

    def suggest(self) -> None:
        """Train on the assessor's labels, and label the rest."""
        example = self.assessed.study.example(self.folder.name)
        # What a person has labelled is certain, and a model's labels never quite are.
        certain = Timeline(tuple(segment for segment in example.labels if segment.confidence == 1))
        found = train_model([replace(example, labels=certain)], Options()).predict(example)
        found = Timeline(tuple(one._replace(confidence=0.0) if one.label == OTHER else one for one in found))
        for segment in self.assessed.study.recording.timeline:
            found = found.painted(*segment[:3]) if segment.confidence == 1 else found
        self.apply({"kind": "suggest", "segments": list(found)})

    def sign(self, assessor: str) -> int:
        """Freeze the study as a dated revision, with its report. Later edits mark it as superseded."""
        if not assessor.strip():
            raise InputError("Enter the assessor's name to sign.")
        with self._changing() as study:
            number = len(study.revisions) + 1
            revision: Revision = {
                "number": number,
                "date": date.today().isoformat(),
                "assessor": assessor.strip()[:200],
                "fingerprint": study.fingerprint,
                "scoring_version": SCORING_VERSION,
            }
            signed = replace(study, revisions=[*study.revisions, revision])
            assessed = self.assessed.changed_to(signed)
            with building(self.folder / REVISIONS / str(number)) as space:
                for name in ("report.html", "report.pdf"):
                    write_export(assessed, self.source, space.staged / name)
                write_text(space.staged / store.TASK, signed.task_text)
                store.save_edits(signed, space.staged)
            self._save(signed)
        return number
