"""What the legs are doing, as one of seven stances. OWAS scores it, and the other worksheets print it."""

import numpy as np

from ergoscope.assessments.posture.bounds import ASSUMED, HIGH, LOW, banded
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES

BENT_KNEE_DEG = 30
STANCES = (
    "sitting",
    "standing",
    "on one straight leg",
    "on two bent knees",
    "on one bent knee",
    "kneeling",
    "walking",
)


def stance_facts(found: Findings) -> list[Array]:
    """The arguments of `stance_code` in each frame, with their bounds."""
    posture = found.posture
    left, right = (banded(posture.of(f"{side}_knee_flexion"), [BENT_KNEE_DEG - 0.1], [0, 1]) for side in SIDES)
    unknown = [np.isnan(posture.angle[f"{side}_knee_flexion"]) for side in SIDES]
    bent_knees = left & right
    for row in (ASSUMED, LOW, HIGH):
        bent_knees[row] |= (left[row] & unknown[1]) | (right[row] & unknown[0])
    moving = [found.sign(name) for name in ("kneeling", "walking")]
    return [found.sitting, *moving, found.flag("one_leg", "one_leg"), bent_knees]


def stance_code(sits: int, kneels: int, walks: int, one_leg: int, bent_knees: int) -> int:
    """Its place among `STANCES`, from 1."""
    return 1 if sits else 6 if kneels else 7 if walks else 2 + one_leg + 2 * bent_knees
