"""Any input as a row of features for each step in time."""

from typing import Any

import numpy as np

from ergoscope.activity.channels import frame_channels, heading_and_position, sensor_channels
from ergoscope.activity.interface import by_sensor
from ergoscope.activity.window_features import gather, in_blocks, piecewise_statistics, statistics
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton

SENSOR_SAMPLES, _SENSOR_HOPS = 48, 4


def step_blocks(example: Example, name: str, settings: dict[str, Any], time_s: Array) -> list[Array]:
    """A row for each step, in blocks of columns that may be missing together."""
    data, names = example.timed[name], settings["inputs"][name]
    if isinstance(data, Skeleton):
        return [frame_channels(data, names, time_s), heading_and_position(data, time_s)]
    if name != "imu":
        return [frame_channels(data, names, time_s)]
    return [_sensor_block(data, own, time_s, settings["hop_s"]) for own in by_sensor(names).values()]


def sensor_features(windows: Array) -> Array:
    return np.hstack([statistics(windows, 4), piecewise_statistics(windows, 3)])


def _sensor_block(signals: Signals, names: list[str], time_s: Array, hop_s: float) -> Array:
    tick_s, start_s = hop_s * _SENSOR_HOPS / SENSOR_SAMPLES, signals.time_s[0]
    channels = sensor_channels(signals, names, np.arange(start_s, signals.time_s[-1] + 1e-6, tick_s))
    first = np.rint((time_s - start_s) / tick_s).astype(int) - SENSOR_SAMPLES // 2
    parts = np.array_split(first, 1 + len(first) // 8000)
    block = np.vstack([in_blocks(sensor_features, gather(channels, part, SENSOR_SAMPLES)) for part in parts])
    block[(time_s < start_s - hop_s) | (time_s > signals.time_s[-1] + hop_s)] = np.nan
    return block
