"""REBA's part scores on one scale of severity, for colouring a body."""

from typing import TypedDict

import numpy as np

from ergoscope.assessments.methods.reba.method import REBA
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, both_sides
from ergoscope.data.text import UNKNOWN

BODY_PARTS = {
    part: part.replace("_", " ").capitalize()
    for part in ("neck", "trunk", "legs", *both_sides("upper_arm", "lower_arm", "wrist"))
}
_SEVERITY = {
    "trunk": (0, 1, 2, 3, 4),
    "neck": (0, 2, 3),
    "legs": (0, 2, 3, 4),
    "upper_arm": (0, 1, 2, 3, 4, 4),
    "lower_arm": (0, 1),
    "wrist": (0, 2, 3),
}
_ANGLES = {"neck": "neck_flexion", "trunk": "trunk_flexion", "legs": "legs"}
_ANGLES |= dict(
    zip(
        both_sides("upper_arm", "lower_arm", "wrist"), both_sides("upper_arm_flexion", "elbow_flexion", "wrist_flexion")
    )
)


def part_severity(part: str, score: Array) -> Array:
    """From 0 to 4; `UNKNOWN` for a score of 0."""
    return np.array([UNKNOWN, *_SEVERITY[part.removeprefix("left_").removeprefix("right_")]], np.int8)[score]


def seen_parts(found: Findings) -> dict[str, Array]:
    """The scored frames in which each part is measured, estimated or entered."""
    angle = found.posture.angle
    known = {"neck": angle["neck_flexion"], "trunk": angle["trunk_flexion"]}
    known["legs"] = np.fmax(found.posture.sign["sitting"], found.entered("sitting"))
    for side in SIDES:
        known[f"{side}_upper_arm"] = angle[f"{side}_upper_arm_flexion"]
        known[f"{side}_lower_arm"] = angle[f"{side}_elbow_flexion"]
        known[f"{side}_wrist"] = found.wrist_flexion(side).value
    return {
        part: np.isfinite(np.fmax(known[part], found.entered(f"reba_{part}"))) & found.scored for part in BODY_PARTS
    }


def severities(found: Findings) -> dict[str, Array]:
    """Each part's severity in each frame."""
    return {
        part: part_severity(part, REBA.scores(found).line(f"reba_{part}") * seen)
        for part, seen in seen_parts(found).items()
    }


class PartRow(TypedDict):
    name: str
    score: int | None
    """The worst that counts; None if the part has no estimate."""
    severity: int
    strained_share: float | None
    estimated: bool
    """Whether it is hidden for most of the time in which it has that score."""


def part_rows(found: Findings) -> dict[str, PartRow]:
    scores, rows = REBA.scores(found), {}
    for part, seen in seen_parts(found).items():
        score, seen_s = scores.line(f"reba_{part}") * seen, found.duration_s * seen
        worst = int(score.max())
        rows[part] = PartRow(
            name=BODY_PARTS[part],
            score=worst or None,
            severity=int(part_severity(part, np.array(worst))),
            strained_share=round(float(seen_s[score > 1].sum() / seen_s.sum()), 3) if worst else None,
            estimated=bool(worst and found.posture.estimated[_ANGLES[part]][score == worst].mean() > 0.5),
        )
    return rows
