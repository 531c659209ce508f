"""A recording with its entries, as the methods see it. Each part is worked out when first asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ergoscope.assessments.entries import Entries
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.recording import Recording
from ergoscope.data.series import nearest
from ergoscope.data.timeline import Timeline
from ergoscope.risk.lifts import Lift
from ergoscope.risk.measurement import Measurements
from ergoscope.risk.thresholds import Thresholds
from ergoscope.risk.work_cycles import Cycle, cycles_from_labels, cycles_from_starts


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
    def _worker(self) -> Findings | None:
        worker = self.recording.worker
        if worker is None:
            return None
        entered = self.entries.task.per_frame(worker.time_s, self.timeline)
        entered |= self.entries.corrections_per_frame(worker.time_s)
        return Findings(self.measurements.of(worker).posture, entered, self.limits)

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

    @cached_property
    def lifts(self) -> list[Lift]:
        worker, found = self.recording.worker, self.findings
        if worker is None or found is None:
            return []
        lifts = self.measurements.of(worker).lifts
        return [lift for lift in lifts if found.scored[nearest(found.time_s, np.array(lift.start_s))]]
