"""A recording with its entries, as the methods see it. Each part is worked out when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ergoscope.assessments.entries import Entries
from ergoscope.assessments.handling import Handling, handling_of
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.recording import Recording
from ergoscope.data.timeline import Timeline
from ergoscope.risk.measurement import Measurements
from ergoscope.risk.thresholds import Thresholds
from ergoscope.risk.work_cycles import Cycle, cycles_from_labels, cycles_from_starts

WELL_SCORED = 0.7


@dataclass(frozen=True, repr=False)
class Job:
    recording: Recording
    entries: Entries
    measurements: Measurements

    @property
    def duration_s(self) -> float:
        return self.recording.origin.duration_s

    @property
    def hours_per_day(self) -> float | None:
        return self.entries.task.job.hours_per_day

    @cached_property
    def limits(self) -> Thresholds:
        from_camera = any(skeleton.from_camera for skeleton in self.recording.skeletons)
        return self.entries.thresholds or self.entries.task.limits(from_camera)

    @cached_property
    def timeline(self) -> Timeline:
        """The worker's actions; without labels or a model, their postures."""
        worker, labelled = self.recording.worker, self.recording.timeline
        return labelled if len(labelled) or worker is None else self.measurements.of(worker).timeline

    @cached_property
    def _entered(self) -> Findings | None:
        """Before the lifts are known."""
        worker = self.recording.worker
        if worker is None:
            return None
        entered = self.entries.task.per_frame(worker.time_s, self.timeline)
        entered |= self.entries.corrections_per_frame(worker.time_s)
        return Findings(self.measurements.of(worker).posture, entered, self.limits)

    @cached_property
    def handling(self) -> Handling:
        worker, found = self.recording.worker, self._entered
        if worker is None or found is None:
            return Handling([], [], [], [])
        return handling_of(self.measurements.of(worker).lifts, self.entries.task.section("lift"), found.scored)

    @cached_property
    def _worker(self) -> Findings | None:
        if (found := self._entered) is None:
            return None
        entries = self.handling.with_loads(found.entries, found.time_s)
        # A load that is entered for part of a lift was in the hands from its origin to its destination.
        whole = self.handling.heaviest_in_each_lift(replace(found, entries=entries).held_kg(), found.time_s)
        return replace(found, entries=entries | {"lift_load": np.fmax(entries["lift_load"], whole)})

    @property
    def findings(self) -> Findings | None:
        """The worker's angles, stance and conditions in each frame; None if no frame can be scored."""
        return self._worker if self._worker and self._worker.scored.any() else None

    @cached_property
    def scored_s(self) -> float:
        return float(self.findings.duration_s[self.findings.scored].sum()) if self.findings else 0.0

    @property
    def scored_share(self) -> float:
        return round(min(1.0, self.scored_s / self.duration_s), 3)

    @cached_property
    def people(self) -> dict[int, tuple[Findings, Timeline]]:
        """Everyone, the worker first. The entries describe the worker, so nothing is entered for the others."""
        people = {self.recording.origin.person: (self._worker, self.timeline)} if self._worker else {}
        for other in (self.measurements.of(body) for body in self.recording.skeletons if body.person not in people):
            people[other.skeleton.person] = Findings(other.posture, {}, self.limits), other.timeline
        return people

    @cached_property
    def cycles(self) -> list[Cycle]:
        labelled = cycles_from_labels(self.recording.timeline, self.duration_s)
        return labelled or cycles_from_starts(self.recording.cycle_starts_s, self.duration_s)

    @property
    def is_a_fair_sample(self) -> bool:
        """Whether it is long enough to stand for a day: three whole cycles and a minute, or ten minutes."""
        complete = sum(cycle.status == "complete" for cycle in self.cycles)
        return self.scored_s >= (60 if complete >= 3 else 600)
