"""From a 2D track to a metric 3D skeleton, upright against gravity."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ergoscope.data.arrays import Array, norm, unit
from ergoscope.data.series import nearest, smooth, window_mean, window_sum
from ergoscope.data.skeleton import ANGLES, JOINTS, SEEN, Skeleton, opposite
from ergoscope.data.tracks import Track
from ergoscope.pose import pose3d_network as network
from ergoscope.pose.false_legs import false_legs
from ergoscope.pose.layout import LANDMARK, OPPOSITE_LANDMARK
from ergoscope.pose.placement import FOCAL, place
from ergoscope.pose.pose3d_inputs import (
    ARM_BONES,
    GUESSED,
    LAGS_S,
    MISSING,
    POINT,
    POINTS,
    VISIBLE,
    Windows,
    anchor,
    features,
)
from ergoscope.pose.pose3d_network import BONE, BONES, RATED_ANGLES

WEIGHTS = Path(__file__).with_name("pose3d.safetensors")
CONTEXT_S = 5.0
"""How far the network looks back, and ahead unless it is causal, for the body's proportions and for gravity."""
STATURE_M = 1.70
"""The height of the network's body, and of anyone whose height is not given."""
_BLOCK_FRAMES = 4096
_LANDMARKS = [LANDMARK[name] for name in POINTS]
_LEGS = slice(LANDMARK["left_knee"], None)
_OPPOSITE_POINT = [POINT[opposite(name)] for name in POINTS]
_OPPOSITE_BONE = [BONE.get(opposite(name), BONE[name]) for name in BONES]
_OPPOSITE_ANGLE = [RATED_ANGLES.index(opposite(name)) for name in RATED_ANGLES]
_MIRROR = np.array([-1, 1, 1], np.float32)
_BONE_MIRROR = np.array([-_MIRROR if name in ("left_hip", "left_shoulder") else _MIRROR for name in BONES])


class CameraPose(NamedTuple):
    """Bones and up in the camera's axes, each rated angle's error, and the points as the network was shown them."""

    bones: Array
    up: Array
    error_deg: Array
    xy: Array
    state: Array
    visibility: Array


@cache
def shipped_weights() -> network.Weights:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}


def estimate_3d(track: Track, centre: Array, stature_m: float = STATURE_M, causal: bool = False) -> Skeleton:
    """The skeleton of a track whose picture has its middle at `centre`. If `causal`, no frame draws on a later one."""
    time_s, ahead = track.time_s, 0.0 if causal else 1.0
    bones, up, error_deg, xy, state, visibility = camera_pose(track, centre, ahead)
    if not causal:
        bones, up = smooth(bones, time_s, 0.07), smooth(up, time_s, 0.07)
    length = window_mean(norm(bones), time_s, np.inf, np.inf if ahead else 0)
    length = (length + length[:, _OPPOSITE_BONE]) / 2 * (stature_m / STATURE_M)
    bones = unit(bones) * length[..., None].astype(np.float32)

    joints = place(time_s, bones, up, xy, state, ahead)
    skeleton = Skeleton.from_joints(time_s, joints, _confidence(visibility))
    errors = np.full((len(track), len(ANGLES)), np.nan, np.float32)
    errors[:, : len(RATED_ANGLES)] = error_deg
    return Skeleton(time_s, skeleton.position_m, skeleton.confidence, errors, track.person)


def camera_pose(track: Track, centre: Array, ahead: float = 1.0) -> CameraPose:
    """The network's answer for each frame. `ahead` is 0 to use no later frame."""
    time_s = track.time_s
    xy = track.xy[:, _LANDMARKS] - centre.astype(np.float32)
    # Visibility flickers; being outside the picture does not.
    visibility = window_mean(track.visibility, time_s, 0.2, 0.2 * ahead) * (track.visibility > 0)
    # Legs behind a bench get middling visibility on both sides. Legs in view get it on the far side at most.
    best = window_mean(np.maximum(visibility, visibility[:, OPPOSITE_LANDMARK])[:, _LEGS], time_s, 0.7, 0.7 * ahead)
    visibility[:, _LEGS] *= np.where(best < 0.7, SEEN, 1)
    visibility[false_legs(track, ahead), _LEGS] = 0
    state = _states(visibility[:, _LANDMARKS])
    depth = np.stack([track.rough_m[:, LANDMARK[b], 2] - track.rough_m[:, LANDMARK[a], 2] for a, b in ARM_BONES], 1)

    blocks = []
    for start in range(0, len(track), _BLOCK_FRAMES):
        stop = min(start + _BLOCK_FRAMES, len(track))
        low, high = np.searchsorted(time_s, [time_s[start] - CONTEXT_S, time_s[stop - 1] + CONTEXT_S + 1e-6])
        wanted_s = time_s[low:high, None] + LAGS_S
        frames = nearest(time_s, wanted_s)
        usable = (np.abs(time_s[frames] - wanted_s) < 0.11) & (ahead >= LAGS_S)
        windows = Windows(xy[frames], state[frames] * usable[..., None], depth[low:high])
        outputs = predict(windows, time_s[low:high], CONTEXT_S * ahead)
        blocks.append([values[start - low : stop - low] for values in outputs])
    bones, up, error_deg = (np.concatenate(parts) for parts in zip(*blocks))

    view = network.view_axes(np.column_stack([anchor(xy) / FOCAL, np.ones(len(xy))]).astype(np.float32))
    return CameraPose(bones @ view, (up[:, None] @ view)[:, 0], error_deg, xy, state, visibility)


def predict(windows: Windows, time_s: Array, ahead_s: float) -> tuple[Array, Array, Array]:
    """View-frame bones, up, and each rated angle's error: the mean of the answers for a track and its mirror image."""
    bones, up, log_error = _run(windows, time_s, ahead_s)
    xy, state, depth = windows
    mirrored = Windows(xy[:, :, _OPPOSITE_POINT] * _MIRROR[:2], state[..., _OPPOSITE_POINT], depth[:, [1, 0, 3, 2]])
    other_bones, other_up, other_error = _run(mirrored, time_s, ahead_s)
    return (
        (bones + other_bones[:, _OPPOSITE_BONE] * _BONE_MIRROR) / 2,
        unit(unit(up) + unit(other_up) * _MIRROR),
        np.exp((log_error + other_error[:, _OPPOSITE_ANGLE]) / 2),
    )


def _run(windows: Windows, time_s: Array, ahead_s: float) -> tuple[Array, Array, Array]:
    weights = shipped_weights()
    code, vote, log_weight = network.encode(weights, features(windows))
    weight = np.exp(log_weight)
    context = window_sum(weight * vote, time_s, CONTEXT_S, ahead_s) / window_sum(weight, time_s, CONTEXT_S, ahead_s)
    return network.read_out(weights, network.decode(weights, code, context.astype(np.float32)))


def _states(visibility: Array) -> Array:
    """A hidden point whose twin is visible is behind the body. If both are hidden, something else is in the way."""
    behind_body = (visibility > 0) & (visibility[:, _OPPOSITE_POINT] >= SEEN)
    return np.where(visibility >= SEEN, VISIBLE, np.where(behind_body, GUESSED, MISSING)).astype(np.float32)


def _confidence(visibility: Array) -> dict[str, Array]:
    confidence = {name: visibility[:, LANDMARK[name]] for name in JOINTS if name in LANDMARK}
    # The far shoulder and hip are placed well from the near ones, and the trunk needs both.
    for part in ("shoulder", "hip"):
        left, right = f"left_{part}", f"right_{part}"
        confidence[left] = confidence[right] = np.maximum(confidence[left], confidence[right])
    head = np.median(visibility[:, [LANDMARK[name] for name in ("nose", "left_ear", "right_ear")]], axis=1)
    return confidence | dict.fromkeys(("head", "head_top", "head_front"), head) | {"neck": confidence["left_shoulder"]}
