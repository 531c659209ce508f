"""A study in memory: everything that was measured or entered. Scores follow from it, and are not part of it."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.recording import Origin
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import OTHER, Timeline
from ergoscope.data.tracks import Footage, Heads
from ergoscope.study.edits import Blur, ChooseWorker, Edit, Enter, reassigned, relabelled
from ergoscope.study.task import Task, parse_task

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Study:
    origin: Origin
    task_text: str
    skeletons: list[Skeleton]
    footage: Footage | None = None
    timeline: Timeline = field(default_factory=Timeline)
    """From labels or a model. Without either it is empty, and postures stand in for actions."""
    tables: dict[str, Signals] = field(default_factory=dict)
    """Any of `imu`, `features` and `inclination`."""
    action_risk: dict[str, float] = field(default_factory=dict)
    """The model's REBA for each action."""
    cycle_starts_s: list[float] = field(default_factory=list)
    """Found from the motion alone."""
    edits: list[Edit] = field(default_factory=list)
    revisions: list[dict[str, Any]] = field(default_factory=list)
    """Each signed one's number, date, assessor and fingerprint."""

    @cached_property
    def task(self) -> Task:
        return parse_task(self.task_text)

    @cached_property
    def fingerprint(self) -> str:
        """It changes with anything that could change a result."""
        edits = [edit.model_dump(exclude_defaults=True) for edit in self.edits if not isinstance(edit, Enter)]
        # Defaults are left out, so that a later version's new settings do not supersede a signed revision.
        origin = self.origin.model_dump(exclude={"path", "notes"}, exclude_defaults=True)
        parts = (
            origin,
            self.task.model_dump(exclude_defaults=True),
            [list(map(str, segment)) for segment in self.timeline],
            edits,
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def edited(self) -> "Study":
        """With the edits to people, labels and blurring applied. The others take effect in scoring."""
        if not self.edits:
            return self
        skeletons, footage = reassigned(self.skeletons, self.edits), self.footage
        chosen = [self.origin.person, *(edit.person for edit in self.edits if isinstance(edit, ChooseWorker))]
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
        origin, timeline = self.origin.model_copy(update={"person": person}), relabelled(self.timeline, self.edits)
        return replace(self, origin=origin, skeletons=skeletons, footage=footage, timeline=timeline)

    @property
    def worker(self) -> Skeleton | None:
        people = {skeleton.person: skeleton for skeleton in self.skeletons}
        if people and self.origin.person not in people:
            found = f"shows {len(people)} {'person' if len(people) == 1 else 'people'}"
            raise InputError(f"{found}, so there is no person {self.origin.person}. Choose another.", self.origin.name)
        return people.get(self.origin.person)

    def example(self, name: str) -> Example:
        """The corrected study as a recording to learn from."""
        study = self.edited()
        labels = Timeline(tuple(segment for segment in study.timeline if segment.label != OTHER))
        return Example(name, name, labels, study.worker, self.tables.get("imu"), self.tables.get("features"))
