"""The landmark network's points."""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.keypoints import KEYPOINTS
from ergoscope.data.skeleton import both_sides, opposite

LANDMARKS = KEYPOINTS
"""BlazePose's 33 points, in its order."""
LANDMARK = {name: index for index, name in enumerate(LANDMARKS)}
OPPOSITE_LANDMARK = np.array([LANDMARK[opposite(name)] for name in LANDMARKS])
FACE = slice(0, LANDMARK["left_shoulder"])
SHOULDERS, HIPS = ([LANDMARK[name] for name in both_sides(part)] for part in ("shoulder", "hip"))


def body_size(xy: Array) -> Array:
    """About the length of the trunk in the picture, from whichever measure is least foreshortened."""
    shoulders, hips = xy[..., SHOULDERS, :], xy[..., HIPS, :]
    trunk = np.linalg.norm(shoulders.mean(-2) - hips.mean(-2), axis=-1)
    return np.maximum(trunk, 1.3 * np.linalg.norm(shoulders[..., 0, :] - shoulders[..., 1, :], axis=-1)) + 1e-4
