"""A study in memory: everything that was measured or entered. Scores follow from it, and are not part of it."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NotRequired, TypedDict

import numpy as np

from ergoscope.assessments.entries import Entries, Exclude, Override, Pin
from ergoscope.assessments.task import Task
from ergoscope.data.example import Example
from ergoscope.data.recording import Recording
from ergoscope.data.tracks import Footage, Heads
from ergoscope.study.edits import Blur, ChooseWorker, Edit, Enter, reassigned, relabelled
from ergoscope.study.task_file import parse_task

FORMAT_VERSION = 1


class Revision(TypedDict):
    number: int
    date: str
    assessor: str
    fingerprint: str
    scoring_version: NotRequired[int]
    """1 if it is missing."""


@dataclass(frozen=True, repr=False)
class Study:
    recording: Recording
    """As it was measured, before any edit."""
    task_text: str
    edits: list[Edit] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)

    @cached_property
    def task(self) -> Task:
        return parse_task(self.task_text)

    @cached_property
    def fingerprint(self) -> str:
        """It changes with anything that could change a result."""
        edits = [edit.model_dump(exclude_defaults=True) for edit in self.edits if not isinstance(edit, Enter)]
        # Defaults are left out, so that a later version's new settings do not supersede a signed revision.
        origin = self.recording.origin.model_dump(exclude={"path", "notes"}, exclude_defaults=True)
        sections = self.task.model_dump(exclude_defaults=True)
        task = dict(sorted(sections.items(), key=lambda item: item[0] in ("preset", "thresholds")))
        parts = origin, task, [list(map(str, segment)) for segment in self.recording.timeline], edits
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    @cached_property
    def edited(self) -> Recording:
        """With the edits to people, labels and blurring applied. The others are among the `entries`."""
        recording = self.recording
        if not self.edits:
            return recording
        skeletons, footage = reassigned(recording.skeletons, self.edits), recording.footage
        chosen = [recording.origin.person, *(edit.person for edit in self.edits if isinstance(edit, ChooseWorker))]
        present = [skeleton.person for skeleton in skeletons]
        person = next((person for person in (*reversed(chosen), *present) if person in present), 1)
        if footage:
            heads, blurs = footage.heads, [edit for edit in self.edits if isinstance(edit, Blur)]
            drawn = np.array([(blur.start_s, blur.end_s, *blur.circle) for blur in blurs]).reshape(-1, 5)
            heads = Heads(
                np.r_[heads.start_s, drawn[:, 0]],
                np.r_[heads.end_s, drawn[:, 1]],
                np.vstack([heads.circle, drawn[:, 2:]]),
            )
            footage = Footage(footage.size_px, reassigned(footage.tracks, self.edits), heads)
        origin = recording.origin.model_copy(update={"person": person})
        timeline = relabelled(recording.timeline, self.edits)
        return replace(recording, origin=origin, skeletons=skeletons, footage=footage, timeline=timeline)

    @property
    def entries(self) -> Entries:
        own = [edit for edit in self.edits if getattr(edit, "person", None) == self.edited.origin.person]
        return Entries(
            self.task,
            [edit for edit in own if isinstance(edit, Override)],
            [edit for edit in own if isinstance(edit, Exclude)],
            [edit for edit in own if isinstance(edit, Pin)],
        )

    def example(self, name: str) -> Example:
        """The corrected study as a recording to learn from."""
        return self.edited.example(name)
