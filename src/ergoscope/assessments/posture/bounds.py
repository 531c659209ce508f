"""Scores with their bounds: arrays of shape (3, frames) that hold the score as assumed, its least and its most.

REBA's and RULA's tables never fall along any axis, so looking up all three rows gives the exact range of the result.
"""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array

ASSUMED, LEAST, MOST = range(3)
Sheet = dict[str, Array]
"""A method's part scores and result, each with its bounds."""
_SPREAD = np.array([[0], [-1], [1]], np.float32)


def table(rows: str, *shape: int) -> Array:
    """A method's table from its digits, in hexadecimal. It is indexed by scores, so each axis starts at 1."""
    cells = np.array([int(digit, 16) for digit in rows if digit.isalnum()], np.int8).reshape(shape)
    return np.pad(cells, [(1, 0)] * len(shape))


def banded(angle: Array, error: Array, edges: Sequence[float], scores: Sequence[int], neutral: float = 0) -> Array:
    """The score of an angle that may be off by `error`. An angle on an edge takes the lower score.

    An unknown angle is assumed to be `neutral`, and could be anything.
    """
    points = np.array(scores, np.int8)
    # Angles are read to a tenth of a degree, as the worksheets print them.
    cuts = np.array(edges) + np.where(points[:-1] <= points[1:], 0.05, -0.05)
    unknown = np.isnan(angle)
    values, bands = angle + error * _SPREAD, np.zeros((3, len(angle)), np.uint8)
    for cut in cuts.astype(values.dtype):
        bands += values > cut
    np.copyto(bands, np.array([[(neutral > cuts).sum()], [0], [len(cuts)]], np.uint8), where=unknown)
    band, low, high = bands
    reach = [[points[min(a, b) : max(a, b) + 1] for b in range(len(points))] for a in range(len(points))]
    least, most = (np.array([[extreme(span) for span in row] for row in reach]) for extreme in (np.min, np.max))
    return np.stack([points[band], least[low, high], most[low, high]])


def beyond(angle: Array, error: Array, limit: float) -> Array:
    """Whether an angle is over `limit` in either direction."""
    return banded(angle, error, [-limit, limit], [1, 0, 1])


def maybe(value: Array, most: int = 1) -> Array:
    """A whole number from 0 to `most`, which is assumed to be 0 where it is NaN."""
    unknown = np.isnan(value)
    known = np.where(unknown, 0, value).astype(np.int8)
    return np.stack([known, known, known + np.int8(most) * unknown])


def negated(flag: Array) -> Array:
    return 1 - flag[[ASSUMED, MOST, LEAST]]


def unless_entered(measured: Array, entered: Array | None) -> Array:
    """`measured`, except where the user has entered a value."""
    return (
        measured if entered is None else np.where(np.isnan(entered), measured, np.nan_to_num(entered).astype(np.int8))
    )
