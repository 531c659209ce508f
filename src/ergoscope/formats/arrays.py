"""Joints in an array. It is metres with z up unless told otherwise, and what plainly is not gets refused."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ergoscope.data.arrays import Array, known_median
from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import AXES, TRUNK_M, Hints, fitting_units, standardise
from ergoscope.formats.clock import check_span
from ergoscope.formats.keypoints import as_keypoints
from ergoscope.formats.layouts import LAYOUTS, Layout, layouts_named, misfits, variant
from ergoscope.formats.movement import check_pace
from ergoscope.formats.points import Points, blank_missing
from ergoscope.formats.tables import MAX_CELLS

NAME = "array"
_AS_2D = "For 2D keypoints, give the picture's size, like picture_size=(1920, 1080)."
_CLEARLY_BETTER = 0.25
"""A difference between two layouts' misfits that no posture explains."""


def read_array(
    given: ArrayLike, joints: str | Iterable[str], time_s: ArrayLike | None, confidence: ArrayLike | None, hints: Hints
) -> Skeleton | Keypoints:
    values = _numbers(given, "The joints' positions")
    values = values[None] if values.ndim == 2 else values
    if values.ndim != 3 or not values.size or values.shape[2] not in (2, 3, 4):
        swapped = values.ndim == 3 and values.shape[1] in (2, 3, 4)
        remedy = "Swap the last two axes, with transpose(0, 2, 1)." if swapped else "Reshape it, one person at a time."
        raise InputError(f"has the shape {np.shape(given)}, and needs (frames, joints, 3). {remedy}", NAME)
    axes = 2 if hints.picture_size_px else 3
    if values.shape[2] < axes:
        raise InputError(f"has two coordinates for each joint. {_AS_2D}", NAME)
    scores = _scores(values, confidence, axes)
    values = blank_missing(values[..., :axes])
    names = _names(joints, values)
    rated = {} if scores is None else dict(zip(names, scores.T))
    points = Points(dict(zip(names, values.swapaxes(0, 1))), rated)
    times_s = _times_s(time_s, hints.frame_rate_hz, len(values))
    if hints.picture_size_px:
        if hints.units or hints.up:
            raise InputError("units= and up= are for 3D joints, and picture_size= is for 2D keypoints. Give one kind.")
        frames = np.arange(len(values))
        keypoints = as_keypoints(points, times_s, frames, hints.picture_size_px, NAME, np.ones_like(frames))
        check_pace(keypoints, NAME)
        return keypoints
    notes = _check_3d(points, values, hints) if points.trunk > 0 else ()
    capture = points.capture(times_s)
    capture = replace(capture, units="m", notes=(*capture.notes, *notes))
    skeleton, assumed = standardise(capture, replace(hints, up=hints.up or "z"), NAME)
    check_pace(skeleton, NAME)
    return replace(skeleton, notes=tuple(note.replace("The file", "The array") for note in assumed))


def _numbers(given: ArrayLike, what: str) -> Array:
    """A copy, in which whatever is masked is NaN."""
    try:
        values = np.asanyarray(given)
        if values.size <= MAX_CELLS and values.dtype.kind not in "cmM":
            return np.array(np.ma.filled(values.astype(np.float64), np.nan))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must be plain numbers in rows of equal length, {MAX_CELLS:,} at most. Unknown is NaN.")


def _scores(values: Array, confidence: ArrayLike | None, axes: int) -> Array | None:
    """(frames, joints), as given or from a column after the coordinates."""
    if confidence is None:
        scores = values[..., -1]
        # MediaPipe's z, which takes both signs, and a column of zeros are no scores.
        if values.shape[2] == axes or (values.shape[2] == 3 and ((scores < 0).any() or not (scores > 0).any())):
            return None
    else:
        scores = _numbers(confidence, "confidence=")
        scores = scores[..., 0] if scores.shape == (*values.shape[:2], 1) else scores
        if scores.shape not in (values.shape[:2], values.shape[1:2], ()):
            raise InputError(f"confidence= has the shape {scores.shape}, and needs {values.shape[:2]}: frames, joints.")
    if (scores < 0).any() or known_median(scores[scores > 0]) > 1.5:
        raise InputError("Confidences, in confidence= or after the coordinates, must run from 0 to 1. Scale them.")
    return np.broadcast_to(scores.clip(0, 1), values.shape[:2])


def _names(joints: str | Iterable[str], values: Array) -> Layout:
    count, known = values.shape[1], ", ".join([*LAYOUTS, "openpose"])
    if not isinstance(joints, str):
        names = tuple(joints) if isinstance(joints, Iterable) else ()
        if not names or not all(isinstance(name, str) for name in names):
            raise InputError(f"joints= takes a name for each joint, or one of {known}.")
        if len(names) != count:
            raise InputError(f"has {count} joints on its second-last axis, but joints= names {len(names)}.", NAME)
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"joints= names {repeated[0]} twice. Give each joint a name of its own.")
        return names
    if not (wanted := layouts_named(joints)):
        raise InputError(f"joints= cannot be “{joints}”. Give a name for each joint, or one of {known}.")
    fits = misfits(values)
    best = min(fits, key=lambda name: fits[name], default=None)
    chosen = min((name for name in wanted if name in fits), key=lambda name: fits[name], default=None)
    remedy = f'Try joints="{best}".' if best else "Give joints= a name for each."
    if chosen is None:
        counts = " or ".join(map(str, sorted({len(layout) for name in wanted for layout in LAYOUTS[name]})))
        raise InputError(f"has {count} joints on its second-last axis, but {joints} has {counts}. {remedy}", NAME)
    if fits[chosen] > min(fits.values()) + _CLEARLY_BETTER:
        raise InputError(f"does not have a body's proportions in the order of {joints}. {remedy}", NAME)
    return variant(chosen, count)


def _times_s(given: ArrayLike | None, rate_hz: float | None, frames: int) -> Array:
    if (given is None) == (rate_hz is None) and (frames > 1 or rate_hz):
        raise InputError("Give either rate_hz=, the frames per second, or time_s=, each frame's time in seconds.")
    time_s = np.arange(frames) / (rate_hz or 1) if given is None else np.atleast_1d(_numbers(given, "time_s="))
    if time_s.shape != (frames,):
        raise InputError(f"time_s= has the shape {time_s.shape}, and needs one time for each of {frames} frames.")
    if not np.isfinite(time_s).all() or (np.diff(time_s) <= 0).any():
        raise InputError("time_s= must rise from each frame to the next, with none missing. Sort the frames.")
    check_span(time_s, NAME)
    return time_s


def _check_3d(points: Points, values: Array, hints: Hints) -> tuple[str, ...]:
    """Returns notes on what is odd but possible."""
    low, high = np.nanmin(values[..., 2]), np.nanmax(values[..., 2])
    if high - low < 0.01 * points.trunk:
        raise InputError(f"is flat: every z is about {high:.3g}. {_AS_2D}", NAME)
    if points.is_picture or (hints.up != "z" and 0 <= low <= high <= 1.1 and points.has_picture_axes):
        raise InputError(f"seems to hold picture coordinates, with a depth or a confidence for z. {_AS_2D}", NAME)
    problems = []
    if not (hints.units or hints.height_m or TRUNK_M[0] < points.trunk < TRUNK_M[1]):
        fitting = fitting_units(points.trunk)
        remedy = f'units="{fitting}"' if fitting else "units=, or the person's height= if it has no unit"
        problems.append(f"has a trunk {points.trunk:.3g} long, which in metres fits no adult. Give {remedy}.")
    along = max(AXES, key=lambda name: AXES[name] @ points.direction)
    lies = not hints.up and points.direction[2] < 0.55
    if lies and along in ("y", "-y", "-z"):
        remedy = f'Give up="{along}"' + ("." if along == "-z" else ', or up="z" if the person really lies so.')
        problems.append(f"shows a body that stands along {along}, not z. {remedy}")
    if problems:
        raise InputError(" It also ".join(problems), NAME)
    return (f"The body points along {along}, so it is taken as lying or bent over.",) if lies and along != "z" else ()
