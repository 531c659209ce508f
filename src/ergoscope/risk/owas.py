"""The Ovako Working Posture Analysing System (Karhu, Kansi and Kuorinka 1977).

Its digits are categories, and its table does not rise with them, so the range comes from listing the possible codes.
"""

from itertools import product

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST, banded, beyond, maybe, table
from ergoscope.risk.findings import Findings, Sheet

TABLE = table(
    """111111111222222111111 111111111222222111111 111111111223223111112
       223223223333333222233 223223233344344334234 334223333344444444234
       111111112333444111111 223111112444444333111 223111233444444444111
       233223223444444444234 334234334444444444234 444234334444444444234""",
    *(4, 3, 7, 3),
)
"""The action category by back, arms, legs and load."""
BENT_DEG, BENT_KNEE_DEG = 20, 30
DIGITS = {
    "back": ("straight", "bent", "twisted or side-bent", "bent and twisted"),
    "arms": ("both below the shoulders", "one at or above", "both at or above"),
    "legs": (
        "sitting",
        "standing",
        "on one straight leg",
        "on two bent knees",
        "on one bent knee",
        "kneeling",
        "walking",
    ),
    "load": ("under 10 kg", "10 to 20 kg", "over 20 kg"),
}


def owas(found: Findings) -> Sheet:
    """The four digits, without bounds, and the action category with them."""
    posture, load_kg = found.posture, found.load_kg()
    twist_deg = max(BENT_DEG, found.limits.twist_deg)
    left, right = (banded(*posture.of(f"{side}_knee_flexion"), [BENT_KNEE_DEG - 0.1], [0, 1]) for side in SIDES)
    unknown = [np.isnan(posture.angle[f"{side}_knee_flexion"]) for side in SIDES]
    bent_knees = left & right
    bent_knees[ASSUMED] |= (left[ASSUMED] & unknown[1]) | (right[ASSUMED] & unknown[0])
    facts = np.stack(
        [
            beyond(*posture.of("trunk_flexion"), BENT_DEG),
            beyond(*posture.of("trunk_twist"), twist_deg) | beyond(*posture.of("trunk_side_bend"), twist_deg),
            sum(maybe(posture.sign[f"{side}_arm_overhead"]) for side in SIDES),
            found.sitting,
            maybe(posture.sign["kneeling"]),
            maybe(posture.sign["walking"]),
            found.flag("one_leg", "one_leg"),
            bent_knees,
            (load_kg >= 10).astype(np.int8) + (load_kg > 20),
        ]
    )
    keys = sum(row.astype(np.int64) * 3**place for place, row in enumerate(facts.reshape(-1, facts.shape[-1])))
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    rows = []
    for case in facts[..., first].transpose(2, 0, 1):
        possible = [TABLE[_code(*choice)] for choice in product(*(range(f[LEAST], f[MOST] + 1) for f in case))]
        code = _code(*case[:, ASSUMED])
        rows.append((*code, TABLE[code], min(possible), max(possible)))
    columns: Array = np.array(rows, np.int8)[kind].T
    digits = {f"owas_{name}": np.broadcast_to(digit, (3, len(kind))) for name, digit in zip(DIGITS, columns)}
    return digits | {"owas": columns[4:]}


def _code(
    bent: int, twisted: int, arms: int, sits: int, kneels: int, walks: int, one_leg: int, knees: int, load: int
) -> tuple[int, int, int, int]:
    legs = 1 if sits else 6 if kneels else 7 if walks else 2 + one_leg + 2 * knees
    return 1 + bent + 2 * twisted, 1 + arms, legs, 1 + load
