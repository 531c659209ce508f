"""The postures that a report shows, each with its worksheets, and the assessor's overrides of them."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from ergoscope.assessments.entries import overridable
from ergoscope.assessments.job import Job
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.posture.bounds import ASSUMED
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.method import FilledWorksheet
from ergoscope.assessments.posture.scores import APART_S
from ergoscope.assessments.registry import posture_methods
from ergoscope.data.arrays import Array
from ergoscope.data.series import cover, nearest, runs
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
    """The frames of the worst posture of each kind, worst first; then any that another method's headline needs.

    One posture of each kind keeps a lift from filling the list with its repeats.
    """
    scores, time_s = REBA.scores(found), found.time_s
    arm = np.maximum(*(scores.line(f"reba_{side}_upper_arm_position") for side in SIDES))
    kind = scores.line("reba_trunk_position") + 5 * (scores.line("reba_legs") > 1) + 10 * (arm // 2 + (arm > 3))
    free, chosen, counted = scores.total > 0, list[int](), _count_in_all(found)
    while free.any() and len(chosen) < WORST_POSTURES:
        top = scores.total[free].max()
        chosen.append(_typical(free & (scores.total == top), counted, time_s))
        # The slopes into and out of such a posture belong to it.
        alike = kind == kind[chosen[-1]]
        starts, stops = runs(alike & (scores.total >= top - 1), time_s)
        near = np.searchsorted(time_s, [time_s[starts] - APART_S, time_s[stops - 1] + APART_S + 1e-6])
        free &= ~cover(near[0], near[1], len(free)) & ~alike & (scores.total > 1) & counted
    chosen[0] = int(scores.source(np.array(chosen[:1]))[0])
    for own in (method.scores(found) for method in posture_methods()):
        if own.total[chosen].max() < own.job_score:
            chosen.append(_typical(own.total == own.job_score, counted, time_s))
    return chosen


def _count_in_all(found: Findings) -> Array:
    """The frames in which no method takes its worksheet from a frame nearby."""
    each = (method.scores(found) for method in posture_methods())
    return np.logical_and.reduce([own.total == own.measured[own.name][ASSUMED] for own in each])


def _typical(frames: Array, counted: Array, time_s: Array) -> int:
    """The middle of their longest run, and if it can be, one whose own worksheets all count."""
    own = frames & counted
    starts, stops = runs(own if own.any() else frames, time_s)
    return int(starts[longest := (stops - starts).argmax()] + stops[longest] - 1) // 2


def pinned_frames(job: Job, found: Findings) -> list[int]:
    frames = nearest(found.time_s, np.array([pin.time_s for pin in job.entries.pins])).tolist()
    return sorted({frame for frame in frames if found.scored[frame]})


def assessed_posture(job: Job, found: Findings, frame: int) -> AssessedPosture:
    return AssessedPosture(
        round(float(found.time_s[frame]), 3),
        frame,
        frame in pinned_frames(job, found),
        job.timeline.label_at(found.time_s[frame : frame + 1])[0],
        {method.name: method.worksheet(method.counted_frame(found, frame)) for method in posture_methods()},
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
