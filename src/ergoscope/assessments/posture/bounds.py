"""Scores with their bounds: arrays of shape (5, frames).

The rows are the score as assumed; its least and its most over everything unknown; and the low and the high end of what
measurement error alone allows. REBA's and RULA's tables never fall along any axis, so looking up all five rows gives
the exact bounds of the result.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.risk.posture import Angle

ASSUMED, LEAST, MOST, LOW, HIGH = range(5)
LIKELY = 0.7
"""The likely range moves every angle by this share of its ±. Angles seldom all err one way, so it is under 1."""
Sheet = dict[str, Array]
"""A method's part scores and result, each with its bounds."""
_SPREAD = np.array([[0], [-1], [1], [-LIKELY], [LIKELY]], np.float32)


def table(rows: str, *shape: int) -> Array:
    """A method's table from its digits, in hexadecimal. It is indexed by scores, so each axis starts at 1."""
    cells = np.array([int(digit, 16) for digit in rows if digit.isalnum()], np.int8).reshape(shape)
    return np.pad(cells, [(1, 0)] * len(shape))


def look_up(cells: Array, *scores: Array) -> Array:
    """Like `cells[scores]`, and several times as fast."""
    place = np.asarray(scores[0], np.int16)
    for size, score in zip(cells.shape[1:], scores[1:]):
        place = place * np.int16(size) + score
    return cells.take(place)


def banded(
    angle: Angle, edges: Sequence[float], scores: Sequence[int], neutral: float = 0, assumed: Array | None = None
) -> Array:
    """The score of an angle. One on an edge takes the lower score.

    An estimated angle could be anything, and so could an unknown one, which is assumed to be `neutral`. `assumed` is
    what to score in place of the measured value, which still sets the bounds.
    """
    points = np.array(scores, np.int8)
    # Angles are read to a tenth of a degree, as the worksheets print them.
    cuts = (np.array(edges) + np.where(points[:-1] <= points[1:], 0.05, -0.05)).astype(np.float32)

    def band_of(values: Array) -> Array:
        return sum((values > cut for cut in cuts), np.zeros(values.shape, np.uint8))

    spread = band_of(angle.value + angle.error * _SPREAD if angle.error.any() else angle.value[None])
    bands = np.broadcast_to(spread, (5, len(angle.value))).copy()
    if assumed is not None:
        bands[ASSUMED] = band_of(assumed)
        bands[LEAST::2], bands[MOST::2] = np.minimum(bands[LEAST::2], bands[0]), np.maximum(bands[MOST::2], bands[0])
    unknown = np.isnan(angle.value)
    bands[:, unknown] = (neutral > cuts).sum()
    bands[LEAST : MOST + 1, unknown | angle.estimated] = [[0], [len(cuts)]]
    least, most = _extremes(tuple(scores))
    result = np.empty(bands.shape, np.int8)
    result[ASSUMED] = points.take(bands[ASSUMED])
    result[LEAST::2], result[MOST::2] = (look_up(ends, bands[LEAST::2], bands[MOST::2]) for ends in (least, most))
    return result


@cache
def _extremes(scores: tuple[int, ...]) -> Array:
    """The least and the most score between any two bands."""
    spans = [[scores[min(a, b) : max(a, b) + 1] for b in range(len(scores))] for a in range(len(scores))]
    return np.array([[[extreme(span) for span in row] for row in spans] for extreme in (min, max)], np.int8)


def beyond(angle: Angle, limit: float) -> Array:
    """Whether an angle is over `limit` in either direction."""
    return banded(angle, [-limit, limit], [1, 0, 1])


def maybe(value: Array, most: int = 1, estimated: Array | bool = False, doubtful: Array | bool = False) -> Array:
    """A whole number from 0 to `most`, which is assumed to be 0 where it is NaN.

    Where it is `estimated` it could be any, and where it is `doubtful` any is likely.
    """
    unknown = np.isnan(value)
    known = np.where(unknown, 0, value).astype(np.int8)
    ends = [
        (known * ~np.asarray(open_), np.where(open_, np.int8(most), known))
        for open_ in (unknown | estimated | doubtful, doubtful)
    ]
    return np.stack([known, *ends[0], *ends[1]])


def negated(flag: Array) -> Array:
    return 1 - flag[[ASSUMED, MOST, LEAST, HIGH, LOW]]


def unless_entered(measured: Array, entered: Array | None) -> Array:
    """`measured`, except where the user has entered a value."""
    return (
        measured if entered is None else np.where(np.isnan(entered), measured, np.nan_to_num(entered).astype(np.int8))
    )
