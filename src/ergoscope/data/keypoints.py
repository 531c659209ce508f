"""2D keypoints from any pose network."""

from dataclasses import dataclass

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, both_sides

KEYPOINTS = (
    "nose",
    *(f"{side}_{part}" for side in SIDES for part in ("eye_inner", "eye", "eye_outer")),
    *both_sides("ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb"),
    *both_sides("hip", "knee", "ankle", "heel", "toe"),
)
"""MediaPipe's 33 points, in its order. Other networks' points are a part of these."""


@dataclass(frozen=True)
class Keypoints:
    """Detections of people, in order of time. Picture units are its longer side, from the top left corner."""

    time_s: Array
    """(frames,), strictly rising; also of the frames that show nobody."""
    frame: Array
    """(detections,): the index of each one's frame."""
    xy: Array
    """(detections, KEYPOINTS, 2), in picture units. A point that is missing is NaN."""
    visibility: Array
    """(detections, KEYPOINTS), from 0 to 1, on BlazePose's scale: a plainly seen point is near 1."""
    size_px: tuple[int, int]
    """The picture's width and height."""
    person: Array | None = None
    """(detections,), from 1, if the source tells people apart."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading them."""
