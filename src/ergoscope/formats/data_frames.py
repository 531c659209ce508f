"""Polars and pandas data frames, as tables that read like files. pandas is never imported, and pyarrow not needed."""

import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any, Protocol

import polars as pl
import polars.selectors as cs

from ergoscope.data.errors import InputError


class DataFrame(Protocol):
    """Of Polars or pandas."""

    @property
    def columns(self) -> Any: ...


@dataclass(frozen=True, eq=False)
class MemoryTable:
    rows: pl.DataFrame
    name: str
    stem = ""
    """A file's name can say which signal it holds. This one's says nothing."""

    def __str__(self) -> str:
        return self.name


def is_data_frame(given: object) -> bool:
    pandas = sys.modules.get("pandas")
    return isinstance(given, pl.DataFrame | pl.LazyFrame) or bool(pandas and isinstance(given, pandas.DataFrame))


def memory_table(given: Any, name: str = "data frame") -> MemoryTable:
    """Durations and dates become seconds. A named index counts as a column."""
    rows = given.lazy().collect() if isinstance(given, pl.DataFrame | pl.LazyFrame) else _from_pandas(given, name)
    if not rows.width:
        raise InputError("has no columns.", name)
    seconds = cs.duration().dt.total_nanoseconds() / 1e9, cs.datetime().dt.epoch("us") / 1e6
    return MemoryTable(rows.with_columns(*seconds, cs.time().cast(pl.Int64) / 1e9), name)


def _from_pandas(frame: Any, name: str) -> pl.DataFrame:
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    names = ["_".join(filter(None, map(str, key))) if isinstance(key, tuple) else str(key) for key in frame.columns]
    for repeated, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"has {count} columns named {repeated}. Rename or remove all but one.", name)
    return pl.DataFrame([_series(key, column) for key, (_, column) in zip(names, frame.items())])


def _series(name: str, column: Any) -> pl.Series:
    if column.dtype.kind in "mM":
        unit = "timedelta64[us]" if column.dtype.kind == "m" else "datetime64[us]"
        return pl.Series(name, column.to_numpy(unit))
    if column.dtype.kind == "f":
        return pl.Series(name, column.to_numpy(float, na_value=float("nan")), nan_to_null=True)
    if column.dtype.kind in "iu" and not column.hasnans:
        return pl.Series(name, column.to_numpy("int64"))
    return pl.Series(name, [None if blank else str(cell) for cell, blank in zip(column, column.isna())], pl.String)
