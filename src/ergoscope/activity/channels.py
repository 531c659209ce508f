"""Each stream as channels on an even clock, in a form that does not depend on where a person stands or faces."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import UP, Array, across, dot, known_mean, known_median, norm, unit
from ergoscope.data.series import despiked, usual_step_s, window_mean
from ergoscope.data.signals import GRAVITY, Signals, resample, up_in_sensor
from ergoscope.data.skeleton import Skeleton, both_sides

BODY = both_sides("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_BRIDGE_S, _LEAST_FOR_MEAN_S = 0.3, 30.0
_ROTATION_SD_RAD, _LOG_AMPLITUDE_SD = np.radians(15), 0.4
"""How people differ: the spread of a sensor's turn about each axis, and of the log of a movement's size."""


def on_clock(values: Array, time_s: Array, wanted_s: Array) -> Array:
    """Resample, averaging first if the new clock is much slower."""
    step_s = usual_step_s(wanted_s)
    if len(wanted_s) > 1 and step_s > 1.8 * usual_step_s(time_s):
        values = window_mean(values, time_s, step_s / 2, step_s / 2)
    return resample(values.astype(np.float32), time_s, wanted_s, _BRIDGE_S)


def skeleton_channels(skeleton: Skeleton, wanted_s: Array) -> Array:
    """Joints and limb directions in the body's own level frame, in trunk lengths, then its turning and travel."""
    raw = np.stack([skeleton.joint(name) for name in BODY], axis=1)
    joints = on_clock(raw.reshape(len(raw), -1), skeleton.time_s, wanted_s).reshape(len(wanted_s), -1, 3)
    chest, pelvis = joints[:, :2].mean(1), joints[:, 6:8].mean(1)
    trunk = known_median(norm(chest - pelvis))
    left = across(joints[:, 0] - joints[:, 1] + joints[:, 6] - joints[:, 7], UP)
    axes = np.stack([np.cross(left, UP), left, np.broadcast_to(UP, left.shape)], axis=-1)
    pose = (joints - pelvis[:, None]) @ axes / trunk
    limbs = unit(pose[:, [2, 3, 4, 5, 8, 9, 10, 11]] - pose[:, [0, 1, 2, 3, 6, 7, 8, 9]])
    hands = np.column_stack(
        [norm(pose[:, 4] - pose[:, 5]), norm(pose[:, 4:6] - pose[:, :2]), norm(pose[:, 10] - pose[:, 11])]
    )
    hands = np.column_stack(
        [hands, pose[:, 4:6, 2] - pose[:, 10:12, 2].mean(1, keepdims=True), pose[:, 4] - pose[:, 5]]
    )

    step_s, previous = usual_step_s(wanted_s), np.maximum(np.arange(len(left)) - 1, 0)
    turning = np.arcsin(np.cross(left[previous], left)[:, 2:].clip(-1, 1)) / step_s
    travel = ((pelvis - pelvis[previous])[:, None] @ axes)[:, 0] / trunk / step_s
    parts = pose[:, [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11]], limbs, hands, despiked(turning), despiked(travel).clip(-6, 6)
    return np.hstack([part.reshape(len(pose), -1) for part in parts], dtype=np.float32)


def heading_and_position(skeleton: Skeleton, wanted_s: Array) -> Array:
    """Facing and place, relative to their means over the recording. Unknown in a clip too short to have a usual one."""
    if np.ptp(skeleton.time_s) < _LEAST_FOR_MEAN_S:
        return np.full((len(wanted_s), 4), np.nan, np.float32)
    left, right = (skeleton.joint(f"{side}_shoulder") + skeleton.joint(f"{side}_hip") for side in ("left", "right"))
    facing, place = across(left - right, UP)[:, :2], (left + right)[:, :2] / 4
    cos, sin = unit(known_mean(facing, 0))
    relative = np.stack([facing, place - known_mean(place, 0)], axis=1) @ np.array([[cos, -sin], [sin, cos]])
    return on_clock(relative.reshape(-1, 4), skeleton.time_s, wanted_s)


def frame_channels(data: Skeleton | Signals, names: Sequence[str], wanted_s: Array) -> Array:
    """A skeleton's channels, or the named columns as they are."""
    if isinstance(data, Skeleton):
        return skeleton_channels(data, wanted_s)
    return on_clock(data.columns(names), data.time_s, wanted_s)


def sensor_channels(signals: Signals, names: Sequence[str], wanted_s: Array) -> Array:
    """One sensor's accelerations and rates, their sizes and vertical parts, and its tilt. Its heading is left out.

    The channels that turn with the sensor come first, in threes.
    """
    return derived_channels(on_clock(signals.columns(names), signals.time_s, wanted_s), names, wanted_s)


def derived_channels(raw: Array, names: Sequence[str], time_s: Array) -> Array:
    """`sensor_channels`, from columns that are on the wanted clock already."""
    kinds = _kinds(names)
    signal = {kind: raw[:, [kind == other for other in kinds]] for kind in kinds}
    parts = [
        signal[kind] / (GRAVITY if "acc" in kind else 2) for kind in ("acc", "linear_acc", "gyro") if kind in signal
    ]
    vectors = [part for part in parts if part.shape[1] == 3]
    parts = vectors + [part for part in parts if part.shape[1] != 3]
    if "quat" in signal:
        parts.insert(0, up_in_sensor(unit(signal["quat"])))
    if "acc" in signal and signal["acc"].shape[1] == 3:
        up = unit(window_mean(signal["acc"], time_s, 1.0, 0)).astype(np.float32)
        parts += [dot(vector, up)[:, None] for vector in vectors]
    return np.hstack([*parts, *(norm(vector)[:, None] for vector in vectors)], dtype=np.float32)


def _kinds(names: Sequence[str]) -> list[str]:
    return [name.rpartition(".")[2].rpartition("_")[0] for name in names]


def augmented(windows: Array, names: Sequence[str], rng: np.random.Generator) -> Array:
    """(windows, `sensor_channels`, samples) as if each were strapped on a little turned, and moved more or less."""
    from scipy.spatial.transform import Rotation

    kinds = _kinds(names)
    vectors = sum(kinds.count(kind) == 3 for kind in ("acc", "linear_acc", "gyro")) + ("quat" in kinds)
    turn = Rotation.from_rotvec(rng.normal(0, _ROTATION_SD_RAD, (len(windows), 3))).as_matrix().astype(np.float32)
    level = known_mean(windows, 2)[..., None]
    varied = level + (windows - level) * np.exp(
        _LOG_AMPLITUDE_SD * rng.standard_normal((len(windows), 1, 1), np.float32)
    )
    for at in range(0, 3 * vectors, 3):
        varied[:, at : at + 3] = turn @ varied[:, at : at + 3]
    return varied


def mean_and_deviation(rows: Array) -> tuple[Array, Array]:
    """Each column's mean and deviation over its known values, fit for standardising."""
    mean = np.nan_to_num(known_mean(rows, 0))
    deviation = np.sqrt(np.nan_to_num(known_mean((rows - mean) ** 2, 0)))
    return mean.astype(np.float32), np.where(deviation > 1e-6, deviation, 1).astype(np.float32)


def standardised(rows: Array, mean: Array, deviation: Array) -> Array:
    """Unknown values become the mean, and outliers are held in."""
    scaled = ((rows - mean) / deviation).clip(-6, 6)
    scaled[np.isnan(scaled)] = 0
    return scaled
