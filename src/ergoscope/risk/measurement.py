"""What follows from a skeleton alone. It is the slow part of an assessment, and no entry changes it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Timeline
from ergoscope.risk.lifts import LiftFinder
from ergoscope.risk.posture import Posture, measure
from ergoscope.risk.posture_names import posture_names


@dataclass(frozen=True)
class Measurement:
    skeleton: Skeleton

    @cached_property
    def posture(self) -> Posture:
        return measure(self.skeleton)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.from_frames(self.skeleton.time_s, posture_names(self.posture))

    @cached_property
    def lifts(self) -> LiftFinder:
        return LiftFinder(self.skeleton, self.posture)


@dataclass(frozen=True)
class Measurements:
    """Each person's last measurement. Passing it from one assessment to the next saves time, and changes no result."""

    _by_person: dict[int, Measurement] = field(default_factory=dict)

    def of(self, skeleton: Skeleton) -> Measurement:
        earlier = self._by_person.get(skeleton.person)
        if earlier is None or not (
            earlier.skeleton is skeleton
            or np.array_equal(earlier.skeleton.position_m, skeleton.position_m, equal_nan=True)
        ):
            self._by_person[skeleton.person] = Measurement(skeleton)
        return self._by_person[skeleton.person]
