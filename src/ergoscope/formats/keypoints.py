"""What 2D keypoints of every format need: the picture's size, a clock, and their checks."""

import numpy as np

from ergoscope.data.arrays import Array, known_median
from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import KEYPOINTS, Keypoints
from ergoscope.data.skeleton import both_sides
from ergoscope.formats.capture import Hints
from ergoscope.formats.clock import check_span
from ergoscope.formats.points import TRUNK, Points

MAX_DETECTIONS = 2_000_000
_SHOULDERS = [KEYPOINTS.index(name) for name in both_sides("shoulder")]


class OptionsNeeded(InputError):
    """A file cannot be read without its picture's size or its frame rate."""


def require_options(hints: Hints, source: str, in_picture: bool, counts_frames: bool) -> None:
    """Ask at once for all that the file cannot say."""
    lacking = {}
    if in_picture and not hints.picture_size_px:
        lacking["the picture's size"] = "--picture-size 1920x1080"
    if counts_frames and not hints.frame_rate_hz:
        lacking["the frame rate"] = "--frame-rate 30"
    if lacking:
        raise OptionsNeeded(
            f"holds {'2D keypoints' if in_picture else '3D joints'}, and does not state {' or '.join(lacking)}. "
            f"Give the video's, like {' '.join(lacking.values())}; in a batch, as columns of the manifest.",
            source,
        )


def frame_times_s(numbers: Array, hints: Hints, source: str) -> Array:
    """From the first frame."""
    time_s = (numbers - numbers.min()) / (hints.frame_rate_hz or 1)
    check_span(time_s, source)
    return time_s


def as_keypoints(
    points: Points, time_s: Array, frame: Array, size_px: tuple[int, int], source: str, person: Array | None = None
) -> Keypoints:
    """`points` has a row for each detection, in pixels or as shares of the picture's width and height."""
    if len(frame) > MAX_DETECTIONS:
        raise InputError(f"has {len(frame):,} poses, and the limit is {MAX_DETECTIONS:,}. Split it.", source)
    if lacking := [name.replace("_", " ") for name in TRUNK if name not in points.names]:
        raise InputError(f"has no {' or '.join(lacking)}. Every method needs both shoulders and both hips.", source)
    xy, visibility = points.keypoints()
    shoulders = xy[:, _SHOULDERS].reshape(-1, 2)
    if not known_median(np.abs(shoulders).max(1)) > 1.5:
        xy *= size_px
    outside: Array = np.any((xy < 0) | (xy > size_px), axis=-1)
    if outside[:, _SHOULDERS].sum() > 0.3 * np.isfinite(shoulders[:, 0]).sum():
        x, y = (known_median(axis) for axis in shoulders.T)
        raise InputError(
            f"has its shoulders near ({x:.4g}, {y:.4g}), often outside a picture of {size_px[0]}x{size_px[1]}. "
            "2D keypoints are pixels or 0 to 1, from the top left corner. Check --picture-size, which is width by "
            "height, and which 3D joints do not take.",
            source,
        )
    if points.direction[1] > 0.8:
        raise InputError("shows a body upside down. In 2D keypoints, y runs down from the picture's top.", source)
    return Keypoints(time_s, frame, xy / max(size_px), visibility * ~outside, size_px, person, points.notes)
