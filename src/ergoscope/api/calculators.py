"""`ergoscope niosh`, and worksheets from typed angles. Neither needs a recording."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from ergoscope.data.errors import InputError
from ergoscope.data.quantities import kilograms, metres
from ergoscope.data.skeleton import ANGLES, both_sides
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.risk.findings import COUPLINGS, Findings
from ergoscope.risk.niosh import DURATIONS, SYSTEMS, LiftTask, Place, composite_index
from ergoscope.risk.posture import Posture
from ergoscope.risk.thresholds import Thresholds
from ergoscope.study.lifting import limit_row
from ergoscope.study.task import Conditions, explain
from ergoscope.study.worksheet import worksheets

_REQUIRED = ("load", "reach", "height", "end_height", "frequency", "duration")
_FIELDS = (*_REQUIRED, "end_reach", "asymmetry", "end_asymmetry", "coupling", "control", "heaviest")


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
    tasks: PathName | list[Mapping[str, Any]] | None = None,
    units: str | None = None,
) -> dict[str, Any]:
    """The lifting equation for one task, or with `tasks`, a table with these names as columns, for several.

    Pounds give the US form of the equation, and kilograms the metric one, unless `units` says otherwise.
    """
    shared = {name: value for name, value in locals().items() if name in _FIELDS and value is not None}
    rows = [
        shared | {k: v for k, v in row.items() if v not in (None, "")}
        for row in (_read(Path(tasks)) if isinstance(tasks, str | PathLike) else tasks or [{}])
    ]
    in_pounds = any(word in str(rows[0].get("load")).lower() for word in ("lb", "pound"))
    system = SYSTEMS[options.choice("units", units, SYSTEMS) if units else "us" if in_pounds else "metric"]
    parsed = [_task(row, f"Task {number}: " if len(rows) > 1 else "") for number, row in enumerate(rows, 1)]
    index = composite_index(parsed, system) if len(parsed) > 1 else None
    return {"tasks": [limit_row(task, system) for task in parsed], "composite_index": index and round(index, 2)}


def _read(path: Path) -> list[dict[str, str]]:
    from ergoscope.formats.tables import read_table

    table = read_table(path, lambda names: {"reach", "height"} <= set(names), "load, reach, height and end_height")
    if unknown := set(table.names) - {*_FIELDS, "name", "task"}:
        raise InputError(f"has the column {min(unknown)}. The columns are {', '.join(_FIELDS)}.", path)
    return [dict(zip(table.names, cells)) for cells in zip(*map(table.text, table.names))] or [{}]


def _number(name: str, value: Any, most: float) -> float:
    try:
        number = float(str(value).replace(",", ".").rstrip("° "))
    except ValueError:
        number = np.nan
    if not abs(number) <= most:
        raise InputError(f"{name.replace('_', ' ')} cannot be “{value}”. Give a number up to {most:g}.")
    return number


def _task(row: Mapping[str, Any], place: str) -> LiftTask:
    try:
        if lacking := [name.replace("_", "-") for name in _REQUIRED if name not in row]:
            raise InputError(f"Give {', '.join(lacking)} too.")
        return LiftTask(
            Place(metres(row["reach"]), metres(row["height"]), _number("asymmetry", row.get("asymmetry", 0), 180)),
            Place(
                metres(row.get("end_reach", row["reach"])),
                metres(row["end_height"]),
                _number("end asymmetry", row.get("end_asymmetry", 0), 180),
            ),
            kilograms(row["load"]),
            abs(_number("frequency", row["frequency"], 100)),
            options.choice("duration", row["duration"], DURATIONS),
            options.choice("coupling", row.get("coupling", "good"), COUPLINGS),
            options.choice("control", str(row.get("control", "no")), ("yes", "true", "1", "no", "false", "0"))
            in ("yes", "true", "1"),
            kilograms(row["heaviest"]) if "heaviest" in row else None,
        )
    except InputError as error:
        raise InputError(f"{place}{error}") from None


def typed_worksheets(typed: Mapping[str, Any]) -> dict[str, Any]:
    """REBA, RULA and OWAS from angles, named as in frames.csv but without a side, and the task file's conditions."""
    given = {name: value for name, value in typed.items() if value not in (None, "")}
    parts = {name: name.removeprefix("left_").removeprefix("right_") for name in ANGLES}
    angle = {name: np.array([_number(part, given.get(part, 0), 180)], np.float32) for name, part in parts.items()}
    try:
        conditions = Conditions.model_validate(
            {name: value for name, value in given.items() if name not in parts.values()}
        )
    except ValidationError as error:
        raise InputError(explain(error)) from None
    signs = ["sitting", "walking", "kneeling", "one_leg", "rapid_change", *both_sides("shoulder_raised", "hand_across")]
    sign: dict[str, Any] = dict.fromkeys(
        [*signs, "arms_held", "body_held", "arms_repeated", "body_repeated"], np.zeros(1)
    )
    sign |= dict.fromkeys(
        both_sides("arm_overhead"), 1.0 * (angle["left_upper_arm_flexion"] - angle["trunk_flexion"] >= 90)
    )
    posture = Posture(np.zeros(1), angle, dict.fromkeys(ANGLES, np.zeros(1)), sign, np.zeros((0, 7), int))
    sheets = worksheets(
        Findings(posture, {name: np.array([value]) for name, value in conditions.values().items()}, Thresholds()), 0
    )
    for line in (line for sheet in sheets.values() for lines in sheet["groups"].values() for line in lines):
        line["status"] = line["status"].replace("measured", "entered")
    return sheets
