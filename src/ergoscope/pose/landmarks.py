"""BlazePose's landmark network: 33 points of the one person in a square of the picture."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.pose.layout import LANDMARKS
from ergoscope.pose.runtime import Network, Region, sigmoid

_COUNT = len(LANDMARKS)
_PATCH = np.stack(np.meshgrid(np.arange(-3, 4), np.arange(-3, 4)), -1).reshape(-1, 2)
_CHANNEL = np.arange(_COUNT + 2)[:, None]


class Body(NamedTuple):
    presence: float
    """How sure the network is that the square holds a person."""
    xy: Array
    """In pixels."""
    visibility: Array
    rough_m: Array
    region: Region
    """The square in which to look for this person next."""


def body_region(hips: Array, above_head: Array) -> Region:
    """The square that the network expects: centred on the hips and turned so that the head is up."""
    dx, dy = above_head - hips
    return Region(float(hips[0]), float(hips[1]), max(8.0, 2.5 * float(np.hypot(dx, dy))), float(np.arctan2(dx, -dy)))


class Landmarker:
    def __init__(self, folder: Path, exact: bool) -> None:
        # Output 2, the segmentation mask, is cut off.
        self._network = Network(folder / "pose_landmark_full.tflite", (0, 1, 3, 4), signed=False, exact=exact)

    def __call__(self, image: Array, region: Region) -> Body:
        size = self._network.size
        raw, presence, heatmap, world = self._network(region.crop(image, size))
        raw = raw.reshape(-1, 5)[: _COUNT + 2]
        xy = region.to_picture(_refined(raw[:, :2] / size, heatmap))
        inside = ((xy[:_COUNT] >= 0) & (xy[:_COUNT] <= image.shape[1::-1])).all(1)
        rough = world.reshape(-1, 3)[:_COUNT].copy()
        rough[:, :2] = rough[:, :2] @ region.turn.T
        visibility = sigmoid(raw[:_COUNT, 3]) * inside
        return Body(float(presence[0]), xy[:_COUNT], visibility, rough, body_region(xy[-2], xy[-1]))


def _refined(points: Array, heatmap: Array) -> Array:
    """Move each point to the centre of the heat around it, where that heat is clear."""
    size = len(heatmap)
    cells = (points * size).astype(np.intp)[:, None] + _PATCH
    inside = cells.clip(0, size - 1)
    heat = sigmoid(heatmap[inside[..., 1], inside[..., 0], _CHANNEL]) * (cells == inside).all(-1)
    centre = (heat[:, None] @ cells.astype(np.float32))[:, 0] / (size * heat.sum(1, keepdims=True) + 1e-6)
    return np.where(heat.max(1, keepdims=True) >= 0.5, centre, points)
