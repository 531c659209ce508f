"""The default method on windows that are cut already."""

from collections.abc import Iterator

import numpy as np

from ergoscope.activity.default.windows import BOUT_SAMPLES, CLIP_SAMPLES, fit_windows, window_logits
from ergoscope.activity.interface import Options, Trained, softmax
from ergoscope.activity.sensor_windows import SensorWindows
from ergoscope.data.arrays import Array

_AS_GIVEN = range(32, 161)
"""Windows of so many samples suit the filters, and need no resampling."""


def _channels(windows: SensorWindows) -> Iterator[Array]:
    length = windows.values.shape[2]
    samples = CLIP_SAMPLES if windows.aligned else length if length in _AS_GIVEN else np.clip(length, 32, BOUT_SAMPLES)
    return (windows.channels(block, int(samples)) for block in windows.blocks)


def fit(windows: SensorWindows, truth: Array, groups: Array, options: Options) -> Trained:
    sensors, rng = [block.names for block in windows.blocks], np.random.default_rng(options.seed)
    return fit_windows(_channels(windows), sensors, truth, groups, truth.max() + 1, windows.aligned, rng)[0]


def probabilities(trained: Trained, windows: SensorWindows) -> Array:
    return softmax(window_logits(trained, _channels(windows), windows.aligned)[0])
