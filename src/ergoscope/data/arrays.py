"""Array aliases, and vector arithmetic over the last axis that keeps NaN as unknown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UP = np.array([0, 0, 1], np.float32)


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def norm(a: Array) -> Array:
    return np.sqrt(dot(a, a))


def unit(a: Array) -> Array:
    """`a` scaled to length one; NaN where it has no length."""
    length = norm(a)[..., None]
    return a / np.where(length > 1e-6, length, np.nan)


def across(a: Array, axis: Array) -> Array:
    """The direction of `a` once its part along the unit vector `axis` is removed."""
    return unit(a - dot(a, axis)[..., None] * axis)


def angle_between_deg(a: Array, b: Array) -> Array:
    return np.degrees(np.arccos(np.clip(dot(unit(a), unit(b)), -1, 1)))


def known_median(values: Array) -> float:
    """The median of the finite values, or NaN when there are none."""
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else float("nan")


def known_mean(values: Array, axis: int) -> Array:
    """The mean of the finite values along `axis`; NaN where there are none."""
    known = np.isfinite(values)
    count = known.sum(axis, dtype=values.dtype)
    return np.where(known, values, 0).sum(axis) / np.where(count > 0, count, np.nan)
