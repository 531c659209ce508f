"""Named channels over time: wearable sensors, or features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import usual_step_s

GRAVITY = 9.80665
AXES = {"acc": "xyz", "linear_acc": "xyz", "gyro": "xyz", "quat": "wxyz"}
"""A sensor's signals: m/s² with and without gravity, rad/s, and the unit quaternion from the sensor to a z-up world."""


@dataclass(frozen=True)
class Signals:
    time_s: Array
    """Strictly rising."""
    names: tuple[str, ...]
    """For sensors, `[<sensor>.]<signal>_<axis>`."""
    values: Array
    """(samples, names). NaN is unknown."""
    unix_start_s: float | None = None
    """The wall-clock time at which `time_s` is 0, if the device recorded it."""

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.time_s), len(self.names)) or (np.diff(self.time_s) <= 0).any():
            raise ValueError("values must have a row for each time and a column for each name, and time_s must rise")

    def __len__(self) -> int:
        return len(self.time_s)

    @property
    def sensors(self) -> list[str]:
        return list(dict.fromkeys(name.rpartition(".")[0] for name in self.names))

    def of(self, sensor: str) -> list[str]:
        """The names of one sensor's channels."""
        return [name for name in self.names if name.rpartition(".")[0] == sensor]

    def columns(self, names: Sequence[str]) -> Array:
        """NaN for a channel that is not there."""
        index = {name: column for column, name in enumerate(self.names)}
        values = self.values[:, [index.get(name, 0) for name in names]]
        values[:, [name not in index for name in names]] = np.nan
        return values

    def signal(self, sensor: str, kind: str) -> Array | None:
        names = channel_names(sensor, kind)
        return self.columns(names) if names[0] in self.names else None

    def only(self, names: Sequence[str]) -> "Signals":
        return replace(self, names=tuple(names), values=self.columns(names))

    def take(self, samples: Array | slice) -> "Signals":
        return replace(self, time_s=self.time_s[samples], values=self.values[samples])


def channel_names(sensor: str, kind: str) -> list[str]:
    return [f"{sensor}.{kind}_{axis}".removeprefix(".") for axis in AXES[kind]]


def resample(values: Array, time_s: Array, wanted_s: Array, bridge_s: float = 0.0) -> Array:
    """Interpolate between samples, but not across a gap: over `bridge_s`, and over three usual steps. Gaps are NaN."""
    step_s = usual_step_s(time_s)
    after = np.searchsorted(time_s, wanted_s).clip(min(1, len(time_s) - 1), len(time_s) - 1)
    before = (after - 1).clip(0)
    span_s = time_s[after] - time_s[before]
    share = ((wanted_s - time_s[before]) / np.maximum(span_s, 1e-9)).clip(0, 1)
    bridged = (span_s <= max(bridge_s, 3 * step_s)) & (share > 1e-3) & (share < 1 - 1e-3)
    closest = np.where(share < 0.5, before, after)
    result = values[closest]
    low = values[before[bridged]]
    result[bridged] = low + share[bridged, None].astype(values.dtype) * (values[after[bridged]] - low)
    result[~bridged & (np.abs(time_s[closest] - wanted_s) > step_s)] = np.nan
    return result


def continuous(quaternions: Array) -> Array:
    """Unit quaternions without sign flips, so that they can be interpolated."""
    length = np.linalg.norm(quaternions, axis=1, keepdims=True)
    quaternions = quaternions / np.where(length > 0.5, length, np.nan)
    flips = np.cumsum((quaternions[1:] * quaternions[:-1]).sum(1) < 0) % 2
    quaternions[1:][flips == 1] *= -1
    return quaternions


def up_in_sensor(quaternions: Array) -> Array:
    """The world's z axis in the sensor's frame."""
    w, x, y, z = np.moveaxis(quaternions, -1, 0)
    return np.stack([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)], -1)
