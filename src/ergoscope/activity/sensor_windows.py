"""Windows that a user has cut, shaped (windows, channels, samples), with named channels in standard units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ergoscope.activity.channels import derived_channels, mean_and_deviation, on_clock
from ergoscope.activity.interface import by_sensor
from ergoscope.data.arrays import Array, known_mean, known_median
from ergoscope.data.errors import InputError
from ergoscope.data.signals import AXES, GRAVITY, channel_names
from ergoscope.formats.imu.columns import parse_column, unit_factor
from ergoscope.formats.tables import column_name

LEAST_SAMPLES = 4
_MOST_IN_A_BLOCK = 64
_GAP_S = 10.0
"""Between windows that are laid end to end: further than any filter reaches."""


class Block(NamedTuple):
    """Channels that are described together, and that may be missing together."""

    names: list[str]
    """A sensor's axes in their usual order, or nothing for plain channels."""
    columns: list[int]
    factors: Array
    """To m/s² and rad/s; for plain channels, to a deviation of one in training."""


def as_windows(given: ArrayLike) -> Array:
    """Checked, in single precision, and with NaN for what is not finite."""
    remedy = "Give numbers shaped (windows, channels, samples), with windows of one length"
    try:
        with np.errstate(over="ignore"):
            values = np.asarray(given, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"is not an array of numbers. {remedy}.", "X") from None
    if values.ndim != 3 or not values.size or values.shape[2] < LEAST_SAMPLES:
        raise InputError(f"has the shape {values.shape}. {remedy}, and of {LEAST_SAMPLES} samples or more.", "X")
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values


def channel_blocks(channels: Sequence[str], values: Array) -> tuple[list[Block], list[str]]:
    """A block for each sensor, then the other channels; and the sensors whose accelerations prove to be in g."""
    axes: dict[str, tuple[int, float | None]] = {}
    for column, channel in enumerate(channels):
        if (found := parse_column(column_name(channel), "")) and found.axis in AXES.get(found.kind, ""):
            name = f"{found.sensor}.{found.kind}_{found.axis}".removeprefix(".")
            if name in axes:
                raise InputError(f"names {name} twice. Tell sensors apart like wrist.acc_x.", "channels")
            axes[name] = column, unit_factor(found.unit)
    blocks, in_g, sample = [], [], values[:: 1 + len(values) // 500]
    for sensor in by_sensor(list(axes)):
        kinds = {kind: [name for name in channel_names(sensor, kind) if name in axes] for kind in AXES}
        if len(kinds["quat"]) < 4:
            del kinds["quat"]
        bare = [axes[name][0] for name in kinds["acc"] if axes[name][1] is None]
        if len(bare) == 3 and _is_near_one(np.linalg.norm(sample[:, bare], axis=1)):
            axes |= {name: (axes[name][0], GRAVITY) for name in kinds["acc"]}
            in_g.append(kinds["acc"][0])
        if names := [name for own in kinds.values() for name in own]:
            factors = np.array([axes[name][1] or 1 for name in names], np.float32)
            blocks.append(Block(names, [axes[name][0] for name in names], factors))
    plain = sorted(set(range(len(channels))) - {column for block in blocks for column in block.columns})
    for at in range(0, len(plain), _MOST_IN_A_BLOCK):
        columns = plain[at : at + _MOST_IN_A_BLOCK]
        rows = sample[:, columns].transpose(0, 2, 1).reshape(-1, len(columns)).astype(float)
        deviation = mean_and_deviation(rows)[1]
        blocks.append(Block([], columns, 1 / deviation))
    return blocks, in_g


def _is_near_one(size: Array) -> bool:
    return abs(known_median(size) - 1) < 0.15 and known_median(np.abs(size - 1)) < 0.2


@dataclass(frozen=True)
class SensorWindows:
    values: Array
    """NaN is unknown."""
    blocks: list[Block]
    rate_hz: float
    aligned: bool
    """Whether each is a clip of one action from its start to its end, rather than any stretch of an activity."""

    def __len__(self) -> int:
        return len(self.values)

    def take(self, windows: Array | slice) -> "SensorWindows":
        return replace(self, values=self.values[windows])

    def converted(self, block: Block) -> Array:
        """(windows, samples, the block's channels), in standard units."""
        return self.values[:, block.columns].transpose(0, 2, 1) * block.factors

    def channels(self, block: Block, samples: int, derived: bool = True) -> Array:
        """(windows, channels, `samples`). A sensor's are `sensor_channels`, unless they are not to be `derived`."""
        length = self.values.shape[2]
        starts_s = np.arange(len(self))[:, None] * (length / self.rate_hz + _GAP_S + 4 / self.rate_hz)
        time_s, wanted_s = (
            (starts_s + np.linspace(0, length - 1, n) / self.rate_hz).ravel() for n in (length, samples)
        )
        rows = self.converted(block).reshape(len(time_s), -1)
        if samples != length:
            rows = on_clock(rows, time_s, wanted_s)
        if derived and block.names:
            rows = derived_channels(rows, block.names, wanted_s)
        return rows.reshape(len(self), samples, -1).transpose(0, 2, 1)


def phase_locking(values: Array, truth: Array) -> float:
    """The share of a channel's variance within windows that its class's mean waveform explains, beyond chance.

    It is near 0 for windows that start anywhere in an activity, and well above for clips of gestures.
    """
    shares, sizes = [], []
    for label in np.unique(truth):
        own = values[np.flatnonzero(truth == label)[:: 1 + (truth == label).sum() // 100]]
        if len(own) > 1:
            centred = np.nan_to_num(own - known_mean(own, 2)[..., None]).astype(float)
            total = (centred**2).mean((0, 2))
            explained = (centred.mean(0) ** 2).mean(1)[total > 0] / total[total > 0]
            shares.append((explained.sum() / max(len(explained), 1) * len(own) - 1) / (len(own) - 1))
            sizes.append((truth == label).sum())
    return float(np.average(shares, weights=sizes)) if shares else 0.0
