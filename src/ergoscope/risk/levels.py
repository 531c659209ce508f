"""Action levels: what each method's score asks for."""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array


class Level(NamedTuple):
    first: int
    last: int
    name: str
    action: str
    severity: int
    """From 0 to 4, comparable between methods, for colours."""


LEVELS = {
    "reba": (
        Level(1, 1, "Negligible risk", "No action is needed", 0),
        Level(2, 3, "Low risk", "Action may be needed", 1),
        Level(4, 7, "Medium risk", "Action is needed", 2),
        Level(8, 10, "High risk", "Act soon", 3),
        Level(11, 15, "Very high risk", "Act now", 4),
    ),
    "rula": (
        Level(1, 2, "Acceptable", "Fine unless held or repeated for long", 0),
        Level(3, 4, "Investigate", "Change may be needed", 2),
        Level(5, 6, "Change soon", "Investigate and change soon", 3),
        Level(7, 7, "Change at once", "Investigate and change at once", 4),
    ),
    "owas": (
        Level(1, 1, "Normal", "No action is needed", 0),
        Level(2, 2, "Slightly harmful", "Correct in the near future", 2),
        Level(3, 3, "Harmful", "Correct as soon as possible", 3),
        Level(4, 4, "Very harmful", "Correct at once", 4),
    ),
}
METHODS = tuple(LEVELS)


def level_index(method: str, score: Array | float) -> Array:
    return np.searchsorted([level.last for level in LEVELS[method]], score)


def level_of(method: str, score: float) -> Level:
    return LEVELS[method][level_index(method, score)]
