"""Repeated movements."""

from collections.abc import Iterator

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import runs

LEAST_CYCLES = 3


def turning_points(values: Array, swing: float) -> Array:
    """Indices of alternating lows and highs that lie at least `swing` apart. `values` must be finite."""
    slope = np.sign(np.diff(values))
    moving = np.flatnonzero(slope)
    turns = moving[1:][slope[moving[1:]] != slope[moving[:-1]]]
    candidates = _without_ripples(np.r_[0, turns, len(values) - 1], values, swing)
    found: list[int] = []
    low = high = (0, float(values[0]))
    direction = 0
    for point in zip(candidates.tolist(), values[candidates].tolist()):
        low, high = (point if point[1] < low[1] else low), (point if point[1] > high[1] else high)
        if direction <= 0 and point[1] - low[1] >= swing:
            found.append(low[0])
            direction, high = 1, point
        elif direction >= 0 and high[1] - point[1] >= swing:
            found.append(high[0])
            direction, low = -1, point
    return np.array([*found, (high if direction > 0 else low)[0]] if found else [], int)


def _without_ripples(points: Array, values: Array, swing: float) -> Array:
    """Drop most small pairs of a low and a high that lie within their neighbours, as rainflow counting does."""
    while len(points) > 100:
        size = np.abs(np.diff(values[points].astype(float)))
        ripples = 1 + np.flatnonzero((size[1:-1] <= size[:-2]) & (size[1:-1] < np.minimum(size[2:], swing)))
        if len(ripples) < len(points) / 20:
            break
        points = np.delete(points, np.r_[ripples, ripples + 1])
    return points


def swings(values: Array, time_s: Array, swing: float) -> Iterator[Array]:
    """The turning points of each unbroken stretch of a signal."""
    for start, stop in zip(*runs(np.isfinite(values), time_s)):
        if stop - start > 2:
            yield start + turning_points(values[start:stop], swing)


def cycle_triples(values: Array, time_s: Array, swing: float, alike: float) -> Array:
    """(triples, 7): the turning points of any three cycles in a row whose lengths differ by a factor under `alike`."""
    triples = [np.empty((0, 2 * LEAST_CYCLES + 1), int)]
    for points in swings(values, time_s, swing):
        if len(points) > 2 * LEAST_CYCLES:
            windows = np.lib.stride_tricks.sliding_window_view(points, 2 * LEAST_CYCLES + 1)
            periods, sizes = np.diff(time_s[windows[:, 1::2]]), np.abs(np.diff(values[windows]))[:, 1:-1]
            triples.append(windows[(periods.max(1) < alike * periods.min(1)) & (sizes.max(1) < 2.5 * sizes.min(1))])
    return np.concatenate(triples)


def period_s(triples: Array, time_s: Array) -> Array:
    """The mean time between the middles of the three cycles."""
    return (time_s[triples[:, -2]] - time_s[triples[:, 1]]) / (LEAST_CYCLES - 1)
