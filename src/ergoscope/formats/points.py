"""Named points, as tables and arrays give them: a body in space, or keypoints in a picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ergoscope.data.arrays import Array, known_median, norm
from ergoscope.data.keypoints import KEYPOINTS
from ergoscope.data.skeleton import SEEN, both_sides
from ergoscope.formats.capture import Capture, body_direction
from ergoscope.formats.joint_names import joints_from_points, match, match_face
from ergoscope.formats.misspelling import misspellings

TRUNK = both_sides("shoulder", "hip")
_SCORE, _VISIBILITY = (0, 0.3, 0.45), (0, SEEN, 1)
"""A heat map's peak is about 0.65 at a plainly seen point, and 0.3 is the usual threshold. Visibility saturates."""


def blank_missing(values: Array) -> Array:
    """In place. Programs write a point that they did not find as zeros, or as a huge number."""
    values[(values == 0).all(-1) | ~(np.abs(values) <= 1e9).all(-1)] = np.nan
    return values


@dataclass(frozen=True)
class Points:
    values: dict[str, Array]
    """(rows, 2 or 3), by the source's own names."""
    confidence: dict[str, Array] = field(default_factory=dict)
    is_visibility: bool = False
    """Whether the source calls `confidence` visibility, as MediaPipe does. If not, it is a heat map's score."""
    left_out: tuple[str, ...] = ()
    """Notes on points that the source has only in part."""

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.left_out, *misspellings(self.values, self.names))

    @cached_property
    def names(self) -> dict[str, str]:
        """Our joints and face points, each with the source's name for it."""
        return match(self.values, rig=False) | match_face(self.values)

    def take(self, rows: Array) -> "Points":
        values, confidence = (
            {name: one[rows] for name, one in part.items()} for part in (self.values, self.confidence)
        )
        return replace(self, values=values, confidence=confidence)

    def middle(self, part: str) -> Array:
        """Halfway between the left and the right one; NaN if the source lacks either."""
        unknown = np.nan * next(iter(self.values.values()))
        left, right = (self.values.get(self.names.get(name, ""), unknown) for name in both_sides(part))
        return (left + right) / 2

    @cached_property
    def trunk(self) -> float:
        """Its usual length, in the source's unit."""
        return known_median(norm(self.middle("shoulder") - self.middle("hip")))

    @cached_property
    def direction(self) -> Array:
        """Which way the body points, from the feet to the head."""
        return body_direction(self.middle)[0]

    @property
    def is_mediapipe(self) -> bool:
        return any("eye_inner" in name.lower() for name in self.values)

    @property
    def has_picture_axes(self) -> bool:
        """Whether x and y are as in a picture: positive, with y running down the body, or for MediaPipe not up it."""
        hips = [known_median(axis) for axis in self.middle("hip").T[:2]]
        size = known_median(norm((self.middle("shoulder") - self.middle("hip"))[:, :2]))
        down = -body_direction(lambda part: self.middle(part)[:, :2])[0][1]
        lying = self.is_mediapipe and down > -0.5 and self.direction[2] < 0.8
        return bool(min(hips) > 0.1 * size and (down > 0.5 or lying))

    @property
    def is_picture(self) -> bool:
        """MediaPipe's z is 0 at the hips. In its world landmarks, which are 3D, x and y are 0 there too."""
        hips = self.middle("hip")
        return hips.shape[1] == 2 or (known_median(np.abs(hips[:, 2])) < 0.02 * self.trunk and self.has_picture_axes)

    def capture(self, time_s: Array) -> Capture:
        confidence = {ours: self.confidence[name] for ours, name in self.names.items() if name in self.confidence}
        face = {
            ours: np.where(np.reshape(confidence.pop(ours, 1), (-1, 1)) >= SEEN, self.values[name], np.nan)
            for ours, name in match_face(self.values).items()
        }
        return Capture(time_s, joints_from_points(self.values), confidence, notes=self.notes, face=face)

    def keypoints(self) -> tuple[Array, Array]:
        """(rows, KEYPOINTS, 2) in the source's unit, and each point's visibility."""
        shape = (len(self.middle("hip")), len(KEYPOINTS))
        xy, visibility = np.full((*shape, 2), np.nan, np.float32), np.zeros(shape, np.float32)
        saturates = self.is_visibility or self.is_mediapipe
        for index, ours in enumerate(KEYPOINTS):
            if name := self.names.get(ours):
                xy[:, index] = self.values[name][:, :2]
                score = np.nan_to_num(self.confidence.get(name, 1))
                visibility[:, index] = np.clip(score, 0, 1) if saturates else np.interp(score, _SCORE, _VISIBILITY)
        xy[(visibility == 0) | (xy == 0).all(-1) | (xy == -1).all(-1)] = np.nan
        return xy, visibility * np.isfinite(xy[..., 0])
