"""Arithmetic over irregularly timed samples."""

from collections.abc import Iterable

import numpy as np

from ergoscope.data.arrays import Array

GAP_S = 0.5
"""A longer silence between samples, and one over three times their usual step, is time that nobody observed."""
_BLOCK = 2048


def usual_step_s(time_s: Array) -> float:
    """The median time between samples; one second for a single sample, such as a photo."""
    every = 1 + len(time_s) // 2003 * 2
    steps = np.sort(time_s[1::every] - time_s[:-1:every])
    return float(steps[len(steps) // 2] + steps[(len(steps) - 1) // 2]) / 2 if len(steps) else 1.0


def gap_after(time_s: Array) -> Array:
    """Whether unobserved time follows each sample. It always follows the last."""
    return np.diff(time_s, append=np.inf) > max(GAP_S, 3 * usual_step_s(time_s))


def durations_s(time_s: Array) -> Array:
    """The time that each sample stands for: until the next one, or one usual step before a gap."""
    return np.where(gap_after(time_s), usual_step_s(time_s), np.diff(time_s, append=time_s[-1:]))


def runs(mask: Array, time_s: Array, gaps: Array | None = None) -> tuple[Array, Array]:
    """First and past-the-last index of each stretch in which `mask` holds. A gap in time ends a stretch."""
    joined = mask[:-1] & mask[1:] & ~(gap_after(time_s) if gaps is None else gaps)[:-1]
    return np.flatnonzero(mask & ~np.r_[False, joined]), np.flatnonzero(mask & ~np.r_[joined, False]) + 1


def cover(starts: Array, stops: Array, length: int) -> Array:
    """A mask of the indices that lie in any of the half-open ranges."""
    edges = np.r_[starts, stops].astype(int)
    order = np.argsort(edges, kind="stable")
    depth = np.cumsum(np.where(order < len(starts), 1, -1))
    return np.repeat(np.r_[False, depth > 0], np.diff(np.r_[0, edges[order], length]))


def kinds_of(rows: Iterable[Array]) -> tuple[Array, Array]:
    """For rows of small whole numbers over frames: the first frame of each distinct column, and each frame's kind."""
    keys: Array = np.zeros(1, np.int64)
    for row in rows:
        keys = keys * (int(row.max()) + 1) + row
    # Neighbouring frames are mostly alike, so only the changes are sorted.
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    _, first, kind = np.unique(keys[starts], return_index=True, return_inverse=True)
    return starts[first], np.repeat(kind, np.diff(starts, append=len(keys)))


def nearest(time_s: Array, wanted_s: Array) -> Array:
    """The index of the sample closest to each wanted time."""
    after = np.minimum(np.searchsorted(time_s, wanted_s), len(time_s) - 1)
    before = np.maximum(after - 1, 0)
    return np.where(wanted_s <= (time_s[before] + time_s[after]) / 2, before, after)[()]


def window_sum(values: Array, time_s: Array, before_s: float, after_s: float) -> Array:
    """For each sample, the sum of `values` over the samples from `before_s` before it to `after_s` after it."""
    return _range_sums(values, *_windows(time_s, before_s, after_s))


def window_mean(values: Array, time_s: Array, before_s: float, after_s: float) -> Array:
    """Like `window_sum`, but the mean of the finite values; NaN where the window has none."""
    known, (starts, stops) = np.isfinite(values), _windows(time_s, before_s, after_s)
    if known.all():
        return (_range_sums(values, starts, stops).T / (stops - starts)).T
    count = _range_sums(known, starts, stops)
    return _range_sums(np.where(known, values, 0), starts, stops) / np.where(count > 0, count, np.nan)


def _windows(time_s: Array, before_s: float, after_s: float) -> tuple[Array, Array]:
    return np.searchsorted(time_s, time_s - before_s), np.searchsorted(time_s, time_s + after_s, "right")


def _range_sums(values: Array, starts: Array, stops: Array) -> Array:
    # NumPy accumulates one column at a time, which is several times as fast if each lies in one piece.
    total = np.zeros((len(values) + 1, *values.shape[1:]), order="F")
    for at in range(0, len(values), _BLOCK):
        total[at + 1 : at + 1 + _BLOCK] = values[at : at + _BLOCK]
    total = np.cumsum(total.T, axis=-1, out=total.T)
    sums = total.take(stops, -1)
    sums -= total.take(starts, -1)
    return sums.T


def despiked(values: Array) -> Array:
    """The median of each sample and its two neighbours, where all three are known."""
    before, after = np.r_[values[:1], values[:-1]], np.r_[values[1:], values[-1:]]
    return np.where(np.isnan(before + after), values, values.clip(np.minimum(before, after), np.maximum(before, after)))


def median_of_five(values: Array) -> Array:
    """Of each sample and two on either side, where all five are known. It is far quicker than a general filter."""
    padded = np.r_[values[:1], values[:1], values, values[-1:], values[-1:]]
    a, b, c, d = (padded[shift : len(values) + shift] for shift in (0, 1, 3, 4))
    low, high = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.where(np.isnan(low), values, values.clip(np.minimum(low, high), np.maximum(low, high)))


def smooth(values: Array, time_s: Array, width_s: float) -> Array:
    """Fit a parabola around each sample, with Gaussian weights of deviation `width_s`.

    Unlike an average, a parabola follows a peak to its top. `values` must be finite.
    """
    count = len(time_s)
    reach = int(np.ceil(2.5 * width_s / usual_step_s(time_s)))
    index = np.arange(count)[:, None] + np.arange(-reach, reach + 1)
    inside = (index >= 0) & (index < count)
    index = index.clip(0, count - 1)
    lag = (time_s[index] - time_s[:, None]) / width_s
    powers = lag.clip(-10, 10)[..., None] ** np.arange(3)
    weighted = powers * (np.exp(-(lag**2) / 2) * inside)[..., None]
    normal = weighted.transpose(0, 2, 1) @ powers + np.diag([0, 1e-6, 1e-6])
    kernel = (weighted @ np.linalg.inv(normal)[:, :, :1])[..., 0].astype(values.dtype)
    flat = values.reshape(count, -1)
    smoothed = np.zeros_like(flat)
    for tap in range(index.shape[1]):
        smoothed += kernel[:, tap, None] * flat[index[:, tap]]
    return smoothed.reshape(values.shape)
