"""Whether a body's movement agrees with its clock."""

import numpy as np

from ergoscope.data.arrays import Array, known_mean
from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import KEYPOINTS, Keypoints
from ergoscope.data.series import usual_step_s
from ergoscope.data.skeleton import JOINTS, Skeleton, both_sides

_SLOW_STEP_S = 2.0
"""No one's limbs keep their direction from one such step to the next, time after time."""
_LEAST_STEPS, _MOST_FRAMES = 20, 3000
_STRIDES = (1, 2, 4, 8, 16)
"""Jitter hides the movement between neighbouring frames, but not over several."""
_PARTS = both_sides("shoulder", "hip", "elbow", "wrist", "knee", "ankle")


def check_pace(poses: Skeleton | Keypoints, source: str) -> None:
    """Refuses samples that are said to be seconds apart, yet follow each other like the frames of a film."""
    if (step_s := usual_step_s(poses.time_s)) < _SLOW_STEP_S:
        return
    points = _one_body(poses)
    posture = (points - known_mean(points[:, :4], 1)[:, None]).reshape(len(points), -1)
    if any(_is_smooth(posture, stride) for stride in _STRIDES if len(posture) >= _LEAST_STEPS * stride):
        raise InputError(
            f"has {step_s:.3g} s between samples, yet the body moves smoothly from each to the next, so its clock is "
            "wrong. Times must be seconds: divide milliseconds by 1000, or name their column time_ms. "
            "A rate is frames per second, not seconds per frame.",
            source,
        )


def _one_body(poses: Skeleton | Keypoints) -> Array:
    """(frames, _PARTS, axes). Of keypoints, each frame's first detection."""
    if isinstance(poses, Skeleton):
        return poses.position_m[:_MOST_FRAMES, [JOINTS.index(name) for name in _PARTS]]
    first = np.unique(poses.frame, return_index=True)[1][:_MOST_FRAMES]
    return poses.xy[first][:, [KEYPOINTS.index(name) for name in _PARTS]]


def _is_smooth(posture: Array, stride: int) -> bool:
    """Successive moves correlate by -0.5 for unrelated postures, 0 for a drift, and nearly 1 in a film."""
    moves = np.nan_to_num(posture[stride:] - posture[:-stride])
    lengths = np.linalg.norm(moves, axis=1)
    if np.count_nonzero(lengths) < (_LEAST_STEPS - 1) * stride:
        return False
    # A few jumps must not outweigh the rest.
    moves /= np.maximum(lengths, np.quantile(lengths[lengths > 0], 0.75))[:, None]
    return bool(np.sum(moves[stride:] * moves[:-stride]) > 0.5 * np.sum(moves**2))
