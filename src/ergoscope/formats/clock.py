"""The time column of a table of samples."""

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


def time_column(table: Table) -> Array:
    """Each row's time in seconds."""
    name = table.find(*TIME_COLUMNS)
    assert name is not None
    time_s = table.seconds(name) * TIME_COLUMNS[name]
    if not len(time_s):
        raise InputError("has a header and no rows. Export it again.", table.path)
    if np.isnan(time_s).any():
        raise InputError(f"row {table.lines()[np.isnan(time_s)][0]} has no time. Fill it in or remove it.", table.path)
    if np.ptp(time_s) > MAX_SPAN_S:
        raise InputError(
            f"spans {np.ptp(time_s):.3g} s; the limit is a week. Check that times are seconds.", table.path
        )
    return time_s


def in_order(time_s: Array) -> Array:
    """The rows in rising time. Of rows with one time, the first is kept."""
    return np.unique(time_s, return_index=True)[1]
