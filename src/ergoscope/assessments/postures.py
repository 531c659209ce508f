"""The postures that a report shows, each with its worksheets, and the assessor's overrides of them."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from ergoscope.assessments.entries import overridable
from ergoscope.assessments.job import Job
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.posture.exposure import worst_frames
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.method import FilledWorksheet
from ergoscope.assessments.registry import posture_methods
from ergoscope.data.series import nearest
from ergoscope.data.skeleton import SIDES

WORST_POSTURES = 3


@dataclass(frozen=True)
class AssessedPosture:
    time_s: float
    frame: int
    pinned: bool
    activity: str
    worksheets: dict[str, FilledWorksheet]
    """By method."""

    def row(self) -> dict[str, object]:
        about = {"time_s": self.time_s, "frame": self.frame, "pinned": self.pinned, "activity": self.activity}
        return {**about, **self.worksheets}


class OverrideRow(TypedDict):
    start_s: float
    end_s: float
    kind: str
    person: int
    part: str
    score: int
    reason: str
    machine: list[int]
    """The scores that it replaces."""


def worst_postures(found: Findings) -> list[int]:
    scores = REBA.scores(found)
    arm = np.maximum(*(scores.line(f"reba_{side}_upper_arm_position") for side in SIDES))
    kind = scores.line("reba_trunk_position") + 5 * (scores.line("reba_legs") > 1) + 10 * (arm // 2 + (arm > 3))
    return worst_frames(scores.total, scores.sustained, found.time_s, kind, WORST_POSTURES)


def pinned_frames(job: Job, found: Findings) -> list[int]:
    frames = nearest(found.time_s, np.array([pin.time_s for pin in job.entries.pins])).tolist()
    return sorted({frame for frame in frames if found.scored[frame]})


def assessed_posture(job: Job, found: Findings, frame: int) -> AssessedPosture:
    one = found.take(np.array([frame]))
    return AssessedPosture(
        round(float(one.time_s[0]), 3),
        frame,
        frame in pinned_frames(job, found),
        job.timeline.label_at(one.time_s)[0],
        {method.name: method.worksheet(one) for method in posture_methods()},
    )


def override_rows(job: Job, machine: Findings) -> list[OverrideRow]:
    """Each beside what it replaces in `machine`, the findings without any override."""
    owner = {key: method for method in posture_methods() for key in method.overridable}
    return [
        OverrideRow(
            start_s=edit.start_s,
            end_s=edit.end_s,
            kind=edit.kind,
            person=edit.person,
            part=edit.part,
            score=edit.score,
            reason=edit.reason,
            machine=sorted(
                set(owner[edit.part].scores(machine).line(edit.part)[edit.frames(machine.time_s)].tolist()) - {0}
            ),
        )
        for edit in job.entries.overrides
    ]


def without_overrides(job: Job, found: Findings) -> Findings:
    return found.without(overridable()) if job.entries.overrides else found
