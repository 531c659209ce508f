"""The equation's results as they are stored, in the units of its metric or its US form."""

from typing import Literal, NotRequired, TypedDict

from ergoscope.assessments.methods.niosh import equation
from ergoscope.assessments.methods.niosh.equation import LiftTask, System


class LimitRow(TypedDict):
    """At the end of the lift that governs."""

    load: float | None
    origin_h: float
    origin_v: float
    origin_a: float
    destination_h: float
    destination_v: float
    destination_a: float
    travel: float
    governing_end: str
    HM: float
    VM: float
    DM: float
    AM: float
    FM: float
    CM: float
    weight_limit: float
    lifting_index: float | None
    limiting: str
    limiting_words: str
    verdict: str
    severity: int
    mass_unit: str
    length_unit: str


class LiftRow(LimitRow):
    start_s: float
    end_s: float
    kind: str
    geometry: str
    outside_scope: str
    added: bool
    hidden: str
    """What its measurements rest on that was not seen, and has not been taped."""


class LiftingFigures(TypedDict):
    lifts: list[LiftRow]
    worst: LiftRow | None
    entered: dict[str, object]
    composite_index: float | None
    to_enter: list[str]
    lifts_per_min: float
    rate_source: Literal["entered", "measured", "assumed"]
    duration: str
    index_if_long: float | None
    """Until the duration is entered: the worst lift's index, if the lifting lasted up to 8 hours."""


class TypedTasks(TypedDict):
    notices: NotRequired[list[str]]
    tasks: list[LimitRow]
    composite_index: float | None


def limit_row(task: LiftTask, system: System, doubtful: bool = False) -> LimitRow:
    governing = equation.limits(task, system)[0]
    index = equation.rounded_index(governing.lifting_index)
    words, severity = equation.verdict(task, governing.weight_limit, index, doubtful)
    start, end = ([round(metres / system.length_m, 1) for metres in at[:2]] for at in (task.origin, task.destination))
    factor = {name: round(value, 3) for name, value in governing.multipliers.items()}
    return LimitRow(
        load=task.load_kg and round(task.load_kg / system.mass_kg, 2),
        origin_h=start[0],
        origin_v=start[1],
        origin_a=task.origin.asymmetry_deg,
        destination_h=end[0],
        destination_v=end[1],
        destination_a=task.destination.asymmetry_deg,
        travel=round(abs(end[1] - start[1]), 1),
        governing_end=governing.end,
        HM=factor["HM"],
        VM=factor["VM"],
        DM=factor["DM"],
        AM=factor["AM"],
        FM=factor["FM"],
        CM=factor["CM"],
        weight_limit=round(governing.weight_limit, 2),
        lifting_index=index,
        limiting=governing.limiting,
        limiting_words=equation.MULTIPLIERS[governing.limiting],
        verdict=words,
        severity=severity,
        mass_unit=system.mass,
        length_unit=system.length,
    )
