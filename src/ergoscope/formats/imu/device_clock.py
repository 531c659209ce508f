"""Devices' clocks: their units, counters that wrap, and samples out of order."""

import re

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.formats.clock import MAX_SPAN_S, TIME_COLUMNS, in_order
from ergoscope.formats.tables import Table

UNIX_FROM_S = 1e9
_STATED = {
    "epoch_ms": 1e-3,
    "epoc_ms": 1e-3,
    "timestamp_us": 1e-6,
    "timestamp_ms": 1e-3,
    "time_us": 1e-6,
} | TIME_COLUMNS
_OTHER = r"timestamp|.*_timestamp(_unix|sync_unix)?_cal|sampletimefine|seconds_elapsed|elapsed_s|(packet)?counter"
_RESET_S = 1.0


def clock_column(names: list[str]) -> str | None:
    stated = next((name for name in _STATED if name in names), None)
    return stated or min(
        (name for name in names if re.fullmatch(_OTHER, name)), key=lambda n: "counter" in n, default=None
    )


def is_mt_manager(table: Table) -> bool:
    return any(line.startswith("//") for line in table.preamble)


def read_clock(table: Table) -> tuple[Array, Array]:
    """The rows to keep, in order of time, and their times in seconds on the device's clock."""
    name = clock_column(table.names)
    assert name is not None
    ticks = table.seconds(name)
    if np.isnan(ticks).all() and (counter := table.find("packetcounter", "counter")):
        name, ticks = counter, table.seconds(counter)
    rows = np.flatnonzero(np.isfinite(ticks))
    if len(rows) < 2:
        raise InputError("has fewer than two timed samples. Export it again.", table.path)
    ticks = ticks[rows]
    if "counter" in name:
        rate = re.search(r"(?i)rate:?\W*([\d.]+)\s*Hz", "".join(table.preamble))
        if rate is None or not float(rate[1]) > 0:
            raise InputError("has a counter but no sample rate. Export it with its header, or with times.", table.path)
        time_s = np.unwrap(ticks, period=2**16) / float(rate[1])
    elif name == "sampletimefine":
        time_s = np.unwrap(ticks, period=2**32) * (1e-4 if is_mt_manager(table) else 1e-6)
    else:
        unix = [tick_s for tick_s in (1, 1e-3, 1e-6, 1e-9) if UNIX_FROM_S < np.median(ticks) * tick_s < 4 * UNIX_FROM_S]
        tick_s = unix[0] if unix and name in ("time", "timestamp") else _STATED.get(name, 1e-3 if "_cal" in name else 1)
        time_s = ticks * tick_s

    step = np.diff(time_s)
    stray = np.r_[False, (step[:-1] * step[1:] < 0) & (np.minimum(abs(step[:-1]), abs(step[1:])) > _RESET_S), False]
    rows, time_s = rows[~stray], time_s[~stray]
    step = np.diff(time_s)
    if (step < -_RESET_S).any() and np.median(step) >= 0:
        row = table.lines()[rows[step.argmin() + 1]]
        found = f"row {row} goes {-step.min():.1f} s back in time, as if the clock was reset"
        raise InputError(f"{found}. Split the file there.", table.path)
    order = in_order(time_s)
    if len(order) < 2 or np.ptp(time_s) > MAX_SPAN_S or np.median(np.diff(time_s[order])) > 1:
        remedy = "Name the column time_s, time_ms or time_us, by its unit."
        raise InputError(f"has times under {table.spelling[name]} that do not look like seconds. {remedy}", table.path)
    return rows[order], time_s[order]
