"""A study with its scores. Each is worked out when first asked for."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.data.timeline import Timeline
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.exposure import worst_frames
from ergoscope.risk.findings import Findings
from ergoscope.risk.posture import Posture, measure, posture_names
from ergoscope.risk.thresholds import Thresholds
from ergoscope.study.study import Study

WORST_POSTURES = 3


@dataclass(frozen=True)
class Results:
    study: Study
    postures: dict[int, Posture] = field(default_factory=dict)
    """By person. Measuring is the slow part of scoring, so pass these on while the skeletons stay the same."""

    def posture(self, skeleton: Skeleton) -> Posture:
        if skeleton.person not in self.postures:
            self.postures[skeleton.person] = measure(skeleton)
        return self.postures[skeleton.person]

    @cached_property
    def limits(self) -> Thresholds:
        return self.study.task.limits(any(skeleton.from_camera for skeleton in self.study.skeletons))

    @cached_property
    def timeline(self) -> Timeline:
        """The worker's actions; without labels or a model, their postures."""
        worker = self.study.worker
        return self.study.timeline if len(self.study.timeline) or worker is None else self.posture_timeline(worker)

    def posture_timeline(self, skeleton: Skeleton) -> Timeline:
        return Timeline.from_frames(skeleton.time_s, posture_names(self.posture(skeleton)))

    @cached_property
    def assessment(self) -> Assessment | None:
        """The worker's; None if their trunk is never measured."""
        worker = self.study.worker
        if worker is None:
            return None
        entries = self.study.task.entries(worker.time_s, self.timeline)
        assessment = Assessment(Findings(self.posture(worker), entries, self.limits))
        return assessment if assessment.scored.any() else None

    @cached_property
    def people(self) -> dict[int, tuple[Assessment, Timeline]]:
        """Everyone, the worker first. The task file describes the worker, so nothing is entered for the others."""
        people = {self.study.origin.person: (self.assessment, self.timeline)} if self.assessment else {}
        for skeleton in self.study.skeletons:
            if skeleton.person not in people:
                nothing = {"excluded": np.ones(len(skeleton))} if skeleton is self.study.worker else {}
                findings = Findings(self.posture(skeleton), nothing, self.limits)
                people[skeleton.person] = Assessment(findings), self.posture_timeline(skeleton)
        return people

    @cached_property
    def worst_frames(self) -> list[int]:
        found = self.assessment
        if found is None:
            return []
        arm = np.maximum(*(found.score(f"reba_{side}_upper_arm_position") for side in SIDES))
        kind = found.score("reba_trunk_position") + 5 * (found.score("reba_legs") > 1) + 10 * (arm // 2 + (arm > 3))
        return worst_frames(found.score("reba"), found.sustained["reba"], found.time_s, kind, WORST_POSTURES)
