"""The Ovako Working Posture Analysing System (Karhu, Kansi and Kuorinka 1977).

Its digits are categories, and its table does not rise with them, so the range comes from listing the possible codes.
"""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ergoscope.assessments.posture.bounds import ASSUMED, HIGH, LEAST, LOW, MOST, Sheet, beyond, table
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.legs import STANCES, stance_code, stance_facts
from ergoscope.assessments.posture.method import Level, PostureMethod
from ergoscope.assessments.posture.scores import Scores
from ergoscope.assessments.posture.worksheet import Groups, Lines
from ergoscope.data.arrays import Array
from ergoscope.data.series import kinds_of
from ergoscope.data.skeleton import SIDES

TABLE = table(
    """111111111222222111111 111111111222222111111 111111111223223111112
       223223223333333222233 223223233344344334234 334223333344444444234
       111111112333444111111 223111112444444333111 223111233444444444111
       233223223444444444234 334234334444444444234 444234334444444444234""",
    *(4, 3, 7, 3),
)
"""The action category by back, arms, legs and load."""
BENT_DEG = 20
DIGITS = {
    "back": ("straight", "bent", "twisted or side-bent", "bent and twisted"),
    "arms": ("both below the shoulders", "one at or above", "both at or above"),
    "legs": STANCES,
    "load": ("under 10 kg", "10 to 20 kg", "over 20 kg"),
}


def owas(found: Findings) -> Sheet:
    """The four digits, without bounds, and the action category with them."""
    posture, load_kg = found.posture, found.load_kg()
    twist_deg = max(BENT_DEG, found.limits.twist_deg)
    facts = np.stack(
        [
            beyond(posture.of("trunk_flexion"), BENT_DEG),
            beyond(posture.of("trunk_twist"), twist_deg) | beyond(posture.of("trunk_side_bend"), twist_deg),
            sum(found.sign(f"{side}_arm_overhead") for side in SIDES),
            (load_kg >= 10).astype(np.int8) + (load_kg > 20),
            *stance_facts(found),
        ]
    )
    *digits, category = _by_kind(facts[:, [ASSUMED]], lambda case: (code := _code(*case[:, 0]), TABLE[code]))
    bounds = [_by_kind(facts[:, rows], _extremes) for rows in ([LEAST, MOST], [LOW, HIGH])]
    sheet = {f"owas_{name}": np.broadcast_to(digit, load_kg.shape) for name, digit in zip(DIGITS, digits)}
    return sheet | {"owas": np.vstack([category, *bounds])}


def _by_kind(facts: Array, work: Callable[[Array], Iterable[ArrayLike]]) -> Array:
    """`work` for each frame's (facts, rows), done once for each kind of frame."""
    first, kind = kinds_of(facts.reshape(-1, facts.shape[-1]))
    return np.array([np.hstack(list(work(case))) for case in facts[..., first].transpose(2, 0, 1)], np.int8)[kind].T


def _extremes(case: Array) -> tuple[int, int]:
    possible = [TABLE[_code(*choice)] for choice in product(*(range(low, high + 1) for low, high in case))]
    return min(possible), max(possible)


def _code(bent: int, twisted: int, arms: int, load: int, *stance: int) -> tuple[int, int, int, int]:
    return 1 + bent + 2 * twisted, 1 + arms, stance_code(*stance), 1 + load


class Owas(PostureMethod):
    name, label, order = "owas", "OWAS", 30
    title = "Ovako Working Posture Analysing System (Karhu, Kansi and Kuorinka 1977)"
    scope = "leaves out the neck, wrists, grip and repetition"
    levels = (
        Level(1, 1, "Normal", "No action is needed", 0),
        Level(2, 2, "Slightly harmful", "Correct in the near future", 2),
        Level(3, 3, "Harmful", "Correct as soon as possible", 3),
        Level(4, 4, "Very harmful", "Correct at once", 4),
    )
    chart_height = 32

    def sheet(self, found: Findings) -> Sheet:
        return owas(found)

    def groups(self, lines: Lines) -> Groups:
        digits = [lines.line(name, name.capitalize(), words[lines.value(name) - 1]) for name, words in DIGITS.items()]
        return {"Code " + "".join(str(line["score"]) for line in digits): [*digits, lines.line("", "Category")]}

    def code_columns(self, scores: Scores) -> dict[str, Array]:
        digits = np.array([scores.line(f"owas_{name}") for name in DIGITS], np.int16)
        return {"owas_code": np.array([1000, 100, 10, 1], np.int16) @ digits}


METHOD = Owas()
