"""Working a method from typed values, for one task or for a table of them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from ergoscope.assessments.fields import Strict, entry_name, validated
from ergoscope.assessments.method import Method, Outcome
from ergoscope.data.errors import InputError
from ergoscope.formats.data_frames import DataFrame, is_data_frame, memory_table
from ergoscope.formats.tables import TableSource, read_table
from ergoscope.pipeline.options import PathName

Typed = Mapping[str, object]
Tasks = PathName | DataFrame | Sequence[Typed]
MOST_TASKS = 1000
_NAMES = ("name", "task")
"""Columns that only tell people which task is which."""


def calculated(method: Method, typed: Typed, tasks: Tasks | None = None) -> Outcome:
    """With `tasks`, `typed` holds what they share."""
    model = method.calculator
    assert model is not None
    if tasks is None:
        return method.calculate(validated(model, typed))
    if not method.takes_several_tasks:
        raise InputError(f"{method.name} takes one task at a time.")
    rows: object = tasks
    if isinstance(tasks, str | PathLike) or is_data_frame(tasks):
        rows = _read(Path(tasks) if isinstance(tasks, str | PathLike) else memory_table(tasks, "tasks"), model)
    if not isinstance(rows, Sequence) or not all(isinstance(row, Mapping) for row in rows) or len(rows) > MOST_TASKS:
        raise InputError(f"Give the tasks as a file, a data frame, or a list of up to {MOST_TASKS:,} dictionaries.")
    own = [
        {entry_name(k): v for k, v in row.items() if v not in (None, "") and k not in _NAMES} for row in rows or [{}]
    ]
    places = [f"Task {number}: " if len(own) > 1 else "" for number in range(1, len(own) + 1)]
    return method.calculate_tasks([validated(model, {**typed, **row}, place) for row, place in zip(own, places)])


def _read(source: TableSource, model: type[Strict]) -> list[Typed]:
    names = list(model.model_fields)
    table = read_table(source, lambda header: len(set(header) & set(names)) > 1, ", ".join(names))
    if unknown := set(table.names) - {*names, *_NAMES}:
        raise InputError(f"has the column {min(unknown)}. The columns are {', '.join(names)}.", table.path)
    return [dict(zip(table.names, cells)) for cells in zip(*map(table.text, table.names))]
