"""The time column of a table of samples."""

from collections.abc import Mapping
from os import PathLike

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.formats.tables import Table

TIME_COLUMNS = {
    "time_s": 1,
    "time": 1,
    "time_sec": 1,
    "time_seconds": 1,
    "seconds": 1,
    "timestamp_s": 1,
    "time_ms": 1e-3,
}
MAX_SPAN_S = 7 * 86_400


def time_column(table: Table, columns: Mapping[str, float] = TIME_COLUMNS, check: bool = True) -> Array:
    """Each row's time in seconds, from the first of `columns` that the table has. `check` limits their span."""
    name = table.find(*columns)
    assert name is not None
    time_s = table.seconds(name) * columns[name]
    if not len(time_s):
        raise InputError("has a header and no rows. Export it again.", table.path)
    if np.isnan(time_s).any():
        raise InputError(f"row {table.lines()[np.isnan(time_s)][0]} has no time. Fill it in or remove it.", table.path)
    if check:
        check_span(time_s, table.path)
    return time_s


def check_span(time_s: Array, source: str | PathLike[str]) -> None:
    if np.ptp(time_s) > MAX_SPAN_S:
        raise InputError(f"spans {np.ptp(time_s):.3g} s; the limit is a week. Check that times are seconds.", source)


def in_order(time_s: Array) -> Array:
    """The rows in rising time. Of rows with one time, the first is kept."""
    return np.unique(time_s, return_index=True)[1]


def rows_by_person(table: Table, time_s: Array) -> list[Array]:
    person = np.array(table.text("person")) if "person" in table.spelling else np.zeros(len(time_s), int)
    people = []
    for name in sorted(np.unique(person), key=lambda name: str(name).zfill(9)):
        rows = np.flatnonzero(person == name)
        kept = rows[in_order(time_s[rows])]
        if len(kept) < 0.9 * len(rows):
            remedy = "Give times with more decimals, or tell people apart in a column named person."
            raise InputError(f"has {len(rows)} rows with only {len(kept)} different times. {remedy}", table.path)
        people.append(kept)
    return people
