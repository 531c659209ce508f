"""Telling labels per frame from segments, and from scores per class, in lists and arrays."""

import re
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.data.timeline import Segment, Timeline

_ARGMAX = "Give each frame's class, such as with argmax over the classes."


def is_fraction(label: object) -> bool:
    """Whether it is a measurement or a score, and so no class."""
    return isinstance(label, float | np.floating) and not (np.isnan(label) or float(label).is_integer())


def is_segments(labels: object) -> bool:
    """A timeline, or rows of two times and a name."""
    rows = _triples(labels)
    named = any(isinstance(row, Segment) or (isinstance(row[2], str) and not _is_time(row[2])) for row in rows)
    quoted = any(isinstance(row[2], str) and isinstance(row[0], Real) for row in rows)
    return isinstance(labels, Timeline) or ((named or quoted) and all(map(_is_time, (row[0] for row in rows))))


def refuse_ambiguous(truth: Any, predicted: Any) -> None:
    """Numbers that could be recordings with a label per frame, but look like something else."""
    if _could_be_segments(truth) and _could_be_segments(predicted):
        raise InputError(
            "truth and predicted could be segments of (start_s, end_s, label), or recordings of three frames. "
            "Give the labels as strings."
        )
    for name, labels in (("truth", truth), ("predicted", predicted)):
        if _is_one_hot(labels):
            remedy = "If they are recordings, give the labels as strings."
            raise InputError(f"looks like one-hot rows or probabilities. {_ARGMAX} {remedy}", name)


def check_frame_label(label: object) -> None:
    if isinstance(label, tuple):
        raise InputError("A frame's label cannot be a tuple. Give several recordings' segments as a table.")
    if is_fraction(label):
        raise InputError(f"A frame's label cannot be {label:.3g}, which looks like a score. {_ARGMAX}")


def _is_time(cell: object) -> bool:
    return isinstance(cell, Real) or (isinstance(cell, str) and re.fullmatch(r"[\d:]*\.?\d+", cell) is not None)


def _triples(labels: Any) -> list[Any]:
    """The rows, if each has three cells."""
    if not isinstance(labels, list | tuple | np.ndarray) or not getattr(labels, "ndim", 1):
        return []
    fit = (
        isinstance(row, Segment)
        or (isinstance(row, list | tuple | np.ndarray) and getattr(row, "ndim", 1) and len(row) == 3)
        for row in labels
    )
    return list(labels) if all(fit) else []


def _could_be_segments(labels: object) -> bool:
    rows = _triples(labels)
    if not rows or not all(isinstance(cell, Real) for row in rows for cell in row[:2]):
        return False
    spans = sorted((row[0], row[1]) for row in rows)
    return all(start < end for start, end in spans) and all(a[1] <= b[0] + 0.5 for a, b in pairwise(spans))


def _is_one_hot(labels: Any) -> bool:
    try:
        values = np.asarray(labels)
    except (TypeError, ValueError):
        return False
    if values.ndim < 2 or min(values.shape[-2:]) < 2 or values.dtype.kind not in "biuf" or (values < 0).any():
        return False
    # An array may also have its classes first, and a row of zeros for a frame without a label.
    sums = [values.sum(axis) for axis in ((-1, -2) if hasattr(labels, "shape") else (-1,))]
    return any(np.isclose(one, 1, atol=0.02).mean() > 0.5 and (one < 1.02).all() for one in sums)
