"""REBA's part scores on one scale of severity, for colouring a body."""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, both_sides
from ergoscope.risk.assessment import Assessment

UNKNOWN = -1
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


def part_severity(part: str, score: Array) -> Array:
    """From 0 to 4; `UNKNOWN` for a score of 0."""
    return np.array([UNKNOWN, *_SEVERITY[part.removeprefix("left_").removeprefix("right_")]], np.int8)[score]


def seen_parts(assessment: Assessment) -> dict[str, Array]:
    """The scored frames in which each part is measured or entered."""
    found = assessment.findings
    angle = found.posture.angle
    known = {"neck": angle["neck_flexion"], "trunk": angle["trunk_flexion"]}
    known["legs"] = np.fmax(found.posture.sign["sitting"], found.entered("sitting"))
    for side in SIDES:
        known[f"{side}_upper_arm"] = angle[f"{side}_upper_arm_flexion"]
        known[f"{side}_lower_arm"] = angle[f"{side}_elbow_flexion"]
        known[f"{side}_wrist"] = found.wrist_flexion(side)[0]
    return {
        part: np.isfinite(np.fmax(known[part], found.entered(f"reba_{part}"))) & assessment.scored
        for part in BODY_PARTS
    }


def severities(assessment: Assessment) -> dict[str, Array]:
    """Each part's severity in each frame."""
    return {
        part: part_severity(part, assessment.score(f"reba_{part}") * seen)
        for part, seen in seen_parts(assessment).items()
    }
