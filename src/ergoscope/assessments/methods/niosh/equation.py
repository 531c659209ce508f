"""The Revised NIOSH Lifting Equation (Publication 94-110), for one task and for several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ergoscope.data.quantities import INCH_M, POUND_KG
from ergoscope.data.text import UNKNOWN
from ergoscope.risk.hands import Place

DURATIONS = {"short": "up to 1 hour", "moderate": "up to 2 hours", "long": "up to 8 hours"}
MULTIPLIERS = {"HM": "reach", "VM": "height", "DM": "travel", "AM": "asymmetry", "FM": "frequency", "CM": "coupling"}
_LIFTS_PER_MIN = (0.2, 0.5, *range(1, 16))
_FREQUENCY = {
    "short": (100, 97, 94, 91, 88, 84, 80, 75, 70, 60, 52, 45, 41, 37, 34, 31, 28),
    "moderate": (95, 92, 88, 84, 79, 72, 60, 50, 42, 35, 30, 26, 23, 21, 0, 0, 0),
    "long": (85, 81, 75, 65, 55, 45, 35, 27, 22, 18, 15, 13, 0, 0, 0, 0, 0),
}
_FASTEST_WHEN_LOW = {"short": 12, "moderate": 10, "long": 8}
_COUPLING = {"good": (1.0, 1.0), "fair": (0.95, 1.0), "poor": (0.9, 0.9), "unacceptable": (0.9, 0.9)}


class System(NamedTuple):
    """The two systems' constants are not exact conversions of each other."""

    mass: str
    length: str
    mass_kg: float
    length_m: float
    load_constant: float
    near: float
    far: float
    knuckle: float
    top: float
    height_rate: float
    travel_term: float


SYSTEMS = {
    "metric": System("kg", "cm", 1, 0.01, 23, 25, 63, 75, 175, 0.003, 4.5),
    "us": System("lb", "in", POUND_KG, INCH_M, 51, 10, 25, 30, 70, 0.0075, 1.8),
}


@dataclass(frozen=True)
class LiftTask:
    origin: Place
    destination: Place
    load_kg: float | None
    lifts_per_min: float = 0.2
    duration: str = "short"
    coupling: str = "good"
    control: bool = False
    """Whether the load is regripped, held or placed with care, so that the destination is assessed too."""
    heaviest_kg: float | None = None


class Limit(NamedTuple):
    """At one end of a lift. The limit is in the system's unit of mass."""

    end: str
    multipliers: dict[str, float]
    weight_limit: float
    lifting_index: float | None
    """None if the load is not known, or no load is acceptable."""

    @property
    def limiting(self) -> str:
        return min(self.multipliers, key=self.multipliers.__getitem__)


def frequency_multiplier(lifts_per_min: float, duration: str, is_high: bool) -> float:
    fastest = 15 if is_high else _FASTEST_WHEN_LOW[duration]
    column = [value / 100 * (rate <= fastest) for rate, value in zip(_LIFTS_PER_MIN, _FREQUENCY[duration])]
    return float(np.interp(lifts_per_min, _LIFTS_PER_MIN, column, right=0))


def _length(metres: float, system: System) -> float:
    return round(metres / system.length_m, 6)


def _multipliers(task: LiftTask, place: Place, system: System) -> dict[str, float]:
    reach, height, start = (_length(value, system) for value in (*place[:2], task.origin.vertical_m))
    travel = _length(abs(task.destination.vertical_m - task.origin.vertical_m), system)
    return {
        "HM": system.near / max(reach, system.near) * (reach <= system.far),
        "VM": (1 - system.height_rate * abs(height - system.knuckle)) if height <= system.top else 0,
        "DM": (0.82 + system.travel_term / max(travel, system.near)) * (travel <= system.top),
        "AM": (1 - 0.0032 * abs(place.asymmetry_deg)) * (abs(place.asymmetry_deg) <= 135),
        "FM": frequency_multiplier(task.lifts_per_min, task.duration, start >= system.knuckle),
        "CM": _COUPLING[task.coupling][height >= system.knuckle],
    }


def limits(task: LiftTask, system: System) -> list[Limit]:
    """For the origin and, with control, the destination. The one that governs comes first."""
    found = []
    for end, place in [("origin", task.origin), ("destination", task.destination)][: 1 + task.control]:
        multipliers = _multipliers(task, place, system)
        limit = system.load_constant * float(np.prod(list(multipliers.values())))
        index = task.load_kg / system.mass_kg / limit if task.load_kg is not None and limit > 0 else None
        found.append(Limit(end, multipliers, limit, index))
    return sorted(found, key=lambda limit: limit.weight_limit)


def composite_index(tasks: Sequence[LiftTask], system: System) -> float | None:
    """The hardest task's index, plus what each further task adds by raising the frequency.

    None if no load is acceptable.
    """
    rows = []
    for task in tasks:
        governing = limits(task, system)[0]
        if governing.lifting_index is None:
            return None
        independent = governing.weight_limit / governing.multipliers["FM"]
        rows.append(
            (
                governing.lifting_index,
                task.lifts_per_min,
                (task.heaviest_kg or task.load_kg or 0) / system.mass_kg / independent,
                task,
            )
        )
    rows.sort(key=lambda row: (-round(row[0], 9), -row[1]))
    total, rate = rows[0][:2]
    for _, own_rate, independent_index, task in rows[1:]:
        is_high = _length(task.origin.vertical_m, system) >= system.knuckle
        before, after = (frequency_multiplier(at, task.duration, is_high) for at in (rate, rate + own_rate))
        if not after:
            return None
        total, rate = total + independent_index * (1 / after - 1 / before), rate + own_rate
    return total


def rounded_index(index: float | None) -> float | None:
    """As it is stored, shown and judged. One just past a limit is not rounded back onto it."""
    return index and max([round(index, 2), *(limit + 0.01 for limit in (1, 3) if index > limit + 1e-9)])


def verdict(task: LiftTask, limit: float, index: float | None, doubtful: bool) -> tuple[str, int]:
    """In words, with a severity. A `doubtful` lift was partly hidden, or is outside the equation's scope."""
    if task.load_kg == 0:
        return "Nothing is lifted", 0
    if limit == 0:
        return "Not safe at any weight", UNKNOWN if task.load_kg is None else 4
    if index is None:
        return "Enter the load for an index", UNKNOWN
    if index <= 1:
        return ("Not shown to be within the goal", 2) if doubtful else ("Within the design goal", 0)
    return ("Raised risk for some workers", 3) if index <= 3 else ("Raised risk for nearly all workers", 4)
