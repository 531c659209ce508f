"""A study with its scores. Each is worked out when first asked for."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import nearest
from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.data.timeline import Timeline
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.exposure import worst_frames
from ergoscope.risk.findings import Findings
from ergoscope.risk.lifts import Lift, find_lifts
from ergoscope.risk.posture import Posture, measure, posture_names
from ergoscope.risk.thresholds import Thresholds
from ergoscope.study.edits import Pin, assessor_entries
from ergoscope.study.study import Study
from ergoscope.study.time_study import Cycle, cycles_from_labels, cycles_from_starts

WORST_POSTURES = 3


@dataclass(frozen=True)
class Measurement:
    """What follows from a skeleton alone."""

    skeleton: Skeleton

    @cached_property
    def posture(self) -> Posture:
        return measure(self.skeleton)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.from_frames(self.skeleton.time_s, posture_names(self.posture))

    @cached_property
    def lifts(self) -> list[Lift]:
        return find_lifts(self.skeleton, self.posture)


@dataclass(frozen=True)
class Results:
    saved: Study
    """As stored, before its edits are applied."""
    measurements: dict[int, Measurement] = field(default_factory=dict)
    """By person. Measuring is the slow part of scoring, so pass these on to the results of the next edit."""
    fixed_limits: Thresholds | None = None
    """In place of the task file's, so that two studies are compared alike."""

    @cached_property
    def study(self) -> Study:
        return self.saved.edited()

    def measured(self, skeleton: Skeleton) -> Measurement:
        earlier = self.measurements.get(skeleton.person)
        if earlier is None or not (
            earlier.skeleton is skeleton
            or np.array_equal(earlier.skeleton.position_m, skeleton.position_m, equal_nan=True)
        ):
            self.measurements[skeleton.person] = Measurement(skeleton)
        return self.measurements[skeleton.person]

    @cached_property
    def limits(self) -> Thresholds:
        return self.fixed_limits or self.study.task.limits(
            any(skeleton.from_camera for skeleton in self.study.skeletons)
        )

    @cached_property
    def timeline(self) -> Timeline:
        """The worker's actions; without labels or a model, their postures."""
        worker = self.study.worker
        return self.study.timeline if len(self.study.timeline) or worker is None else self.measured(worker).timeline

    @cached_property
    def _worker(self) -> Assessment | None:
        worker = self.study.worker
        if worker is None:
            return None
        entries = self.study.task.entries(worker.time_s, self.timeline)
        entries |= assessor_entries(self.study.edits, worker.person, worker.time_s)
        return Assessment(Findings(self.measured(worker).posture, entries, self.limits))

    @property
    def assessment(self) -> Assessment | None:
        """The worker's; None if no frame of theirs can be scored."""
        return self._worker if self._worker and self._worker.scored.any() else None

    @cached_property
    def reba(self) -> Array:
        return self.assessment.score("reba") if self.assessment else np.zeros(0, int)

    @cached_property
    def scored_s(self) -> float:
        return float(self.assessment.duration_s[self.assessment.scored].sum()) if self.assessment else 0.0

    @cached_property
    def people(self) -> dict[int, tuple[Assessment, Timeline]]:
        """Everyone, the worker first. The task file describes the worker, so nothing is entered for the others."""
        people = {self.study.origin.person: (self._worker, self.timeline)} if self._worker else {}
        for other in (self.measured(skeleton) for skeleton in self.study.skeletons if skeleton.person not in people):
            people[other.skeleton.person] = Assessment(Findings(other.posture, {}, self.limits)), other.timeline
        return people

    @cached_property
    def worst_frames(self) -> list[int]:
        found = self.assessment
        if found is None:
            return []
        arm = np.maximum(*(found.score(f"reba_{side}_upper_arm_position") for side in SIDES))
        kind = found.score("reba_trunk_position") + 5 * (found.score("reba_legs") > 1) + 10 * (arm // 2 + (arm > 3))
        return worst_frames(self.reba, found.sustained["reba"], found.time_s, kind, WORST_POSTURES)

    @cached_property
    def pinned_frames(self) -> list[int]:
        times_s = [
            edit.time_s
            for edit in self.study.edits
            if isinstance(edit, Pin) and edit.person == self.study.origin.person
        ]
        frames = nearest(self.assessment.time_s, np.array(times_s)).tolist() if self.assessment else []
        return sorted({frame for frame in frames if self.reba[frame]})

    @cached_property
    def cycles(self) -> list[Cycle]:
        duration_s = self.study.origin.duration_s
        return cycles_from_labels(self.study.timeline, duration_s) or cycles_from_starts(
            self.study.cycle_starts_s, duration_s
        )

    @cached_property
    def lifts(self) -> list[Lift]:
        worker, found = self.study.worker, self.assessment
        if worker is None or found is None:
            return []
        return [
            lift for lift in self.measured(worker).lifts if found.scored[nearest(found.time_s, np.array(lift.start_s))]
        ]

    def inferred(self, time_s: Array) -> Array:
        """The model's REBA for the action at each time; NaN where it has none."""
        scores = [self.study.action_risk.get(segment.label, np.nan) for segment in self.timeline]
        return np.array([*scores, np.nan])[self.timeline.index_at(time_s)]
