"""The 2D-to-3D network's input, in training and inference alike: a window of 2D points around one instant."""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, both_sides

POINTS = (
    *both_sides("shoulder", "hip", "elbow", "wrist", "knee", "ankle", "toe"),
    "nose",
    *both_sides("heel", "ear", "eye"),
)
POINT = {name: index for index, name in enumerate(POINTS)}
_MOVING = slice(0, POINT["nose"] + 1)

LAGS_S = np.array([0, -1, -0.6, -1 / 3, -2 / 15, 2 / 15, 1 / 3, 0.6, 1])
"""The instants of a window, its own first."""

MISSING, GUESSED, VISIBLE = 0.0, 0.5, 1.0
"""The states of a point. A guessed point is behind the body, where the landmark network still places it roughly."""

ARM_BONES = tuple(
    (f"{side}_{a}", f"{side}_{b}") for a, b in (("shoulder", "elbow"), ("elbow", "wrist")) for side in SIDES
)
_LIMBS = (("hip", "shoulder"), ("hip", "knee"), ("knee", "ankle"), ("heel", "toe"), ("shoulder", "ear"), ("ear", "eye"))
_LINES = (
    *ARM_BONES,
    *((f"{side}_{a}", f"{side}_{b}") for a, b in (*_LIMBS, ("hip", "ankle"), ("shoulder", "wrist")) for side in SIDES),
    *((f"right_{part}", f"left_{part}") for part in ("shoulder", "hip", "ear", "ankle")),
    *((f"{side}_ear", "nose") for side in SIDES),
)
_FROM, _TO = np.array([[POINT[name] for name in line] for line in _LINES]).T


class Windows(NamedTuple):
    xy: Array
    """(windows, LAGS_S, POINTS, 2) from the picture's centre, x right and y down, in units of its longer side."""
    state: Array
    """(windows, LAGS_S, POINTS)."""
    arm_depth_m: Array
    """(windows, ARM_BONES): the landmark network's rough idea of how far each bone points away. NaN for none."""


def anchor(xy: Array) -> Array:
    """The point on which a window is centred: between the shoulders, which show whenever a person does."""
    return (xy[..., POINT["left_shoulder"], :] + xy[..., POINT["right_shoulder"], :]) / 2


def features(windows: Windows) -> Array:
    """(windows, features), float32."""
    xy, state, arm_depth = windows
    present = (state > MISSING).astype(np.float32)
    now, here = xy[:, 0], present[:, 0, :, None]
    centre = anchor(now)
    centred = (now - centre[:, None]) * here
    size = np.sqrt((centred**2).sum((1, 2)) / np.maximum(here.sum((1, 2)), 1))[:, None, None] + 1e-4

    both = here[:, _FROM] * here[:, _TO]
    line = (now[:, _TO] - now[:, _FROM]) * both
    length = np.hypot(line[..., :1], line[..., 1:]) + 0.02 * size
    paired = (present[:, 1:, _MOVING] * present[:, :1, _MOVING])[..., None]
    motion = (xy[:, 1:, _MOVING] - xy[:, :1, _MOVING]) * paired / size[:, None]
    parts = (
        centred / size,
        here,
        state[:, 0] == GUESSED,
        line / length,
        2 * length / size * both,
        # Log lengths let the network compare a bone with its length elsewhere in the track by subtraction.
        np.log(length / 0.05) * both,
        2 * motion / np.sqrt(0.5 + np.abs(motion)),
        paired.mean(2),
        4 * centre,
        np.log(size / 0.1),
        5 * np.nan_to_num(arm_depth),
        np.isfinite(arm_depth[:, :1]),
    )
    return np.concatenate([part.reshape(len(xy), -1) for part in parts], axis=1, dtype=np.float32)
