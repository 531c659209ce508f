"""`calculate` and `niosh`. Neither needs a recording."""

from typing import Any, cast

from ergoscope.assessments.methods.niosh.rows import TypedTasks
from ergoscope.assessments.registry import calculator_named
from ergoscope.data.keywords import taking
from ergoscope.pipeline.calculators import Tasks, calculated


def calculate(method: str, /, *, tasks: Tasks | None = None, **values: object) -> dict[str, Any]:
    """Work any method from typed values, and return its figures: those of one task, unless `tasks` is given.

    Parameters
    ----------
    method
        "reba", "rula", "owas" or "niosh".
    tasks
        For a method that joins several tasks: a list of dictionaries, or a table's path. `values` are then shared.
    **values
        The fields of its calculator, which `ergoscope calculate METHOD` lists. Masses and lengths need their unit,
        and angles are in degrees.

    Examples
    --------
    >>> ergoscope.calculate("reba", trunk_flexion=65, knee_flexion=40, elbow_flexion=80, load="12kg")["score"]
    7
    """
    outcome = calculated(calculator_named(method), values, tasks)
    return {**(outcome.figures or {}), **({"notices": list(map(str, outcome.notices))} if outcome.notices else {})}


@taking()
def niosh(
    *,
    load: str | None = None,
    reach: str | None = None,
    height: str | None = None,
    end_height: str | None = None,
    end_reach: str | None = None,
    asymmetry: float | str | None = None,
    end_asymmetry: float | str | None = None,
    frequency: float | str | None = None,
    duration: str | None = None,
    coupling: str | None = None,
    control: bool | str | None = None,
    tasks: Tasks | None = None,
    units: str | None = None,
) -> TypedTasks:
    """The Revised NIOSH Lifting Equation, for one task or for several.

    Parameters
    ----------
    load
        With its unit. Pounds give the US form of the equation, and kilograms the metric one.
    reach, end_reach
        H at the origin and the destination, such as "40cm": from between the ankles to below the grip.
    height, end_height
        V at the origin and the destination, such as "30cm".
    asymmetry, end_asymmetry
        A, in degrees.
    frequency
        Lifts a minute, over 15 minutes.
    duration
        "short", "moderate" or "long": up to 1, 2 or 8 hours.
    coupling
        "good", "fair", "poor" or "unacceptable".
    control
        Whether the load is placed with care, so that the destination is assessed too.
    tasks
        A table's path or a list of dictionaries, with these names and `heaviest`, for the composite index.
    units
        "metric" or "us", whatever the load's unit.

    Examples
    --------
    >>> lift = {"load": "12kg", "reach": "40cm", "height": "30cm", "end_height": "95cm"}
    >>> ergoscope.niosh(**lift, frequency=2, duration="short")["tasks"][0]["weight_limit"]
    10.06
    """
    shared = {name: value for name, value in locals().items() if name != "tasks"}
    return cast(TypedTasks, calculate("niosh", tasks=[{}] if tasks is None else tasks, **shared))
