"""The segmenters on windows that are cut already.

`svm` sees a window as one step's features. A network labels each of its samples, and the window gets their mean.
"""

from dataclasses import replace

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.activity.interface import Options, Trained, softmax
from ergoscope.activity.parsa.method import FILTER_STEPS, fit_network, fit_svm, step_logits
from ergoscope.activity.sensor_windows import SensorWindows
from ergoscope.activity.step_features import SENSOR_SAMPLES, sensor_features
from ergoscope.activity.window_features import in_blocks
from ergoscope.data.arrays import Array

EPOCHS, BATCH = 30, 32


def _steps(windows: SensorWindows, method: str) -> Array:
    """(windows, steps, features)."""
    parts = [windows.channels(block, SENSOR_SAMPLES) for block in windows.blocks]
    if method == "svm":
        return np.hstack([in_blocks(sensor_features, part) for part in parts])[:, None]
    return np.hstack(parts).transpose(0, 2, 1)


def fit(windows: SensorWindows, truth: Array, groups: Array, options: Options) -> Trained:
    raw, classes = _steps(windows, options.method), int(truth.max()) + 1
    mean, deviation = mean_and_deviation(raw.reshape(-1, raw.shape[2]))
    settings = {"method": options.method, "classes": classes, "widths": {"imu": raw.shape[2]}}
    trained = Trained(settings | {"filter_steps": FILTER_STEPS[0]}, {"mean": mean, "deviation": deviation})
    rows = standardised(raw, mean, deviation)
    if options.method == "svm":
        trained.put("svm", fit_svm(rows[:, 0], truth, classes, options.seed))
    else:
        each, chosen = truth[:, None].repeat(rows.shape[1], 1), replace(options, epochs=options.epochs or EPOCHS)
        batch = int(np.clip(len(truth) // 10, 1, BATCH))
        trained.put("network", fit_network(list(rows), list(each), trained.settings, chosen, batch))
    return trained


def probabilities(trained: Trained, windows: SensorWindows) -> Array:
    raw = _steps(windows, trained.settings["method"])
    return softmax(step_logits(trained, standardised(raw, trained.tensors["mean"], trained.tensors["deviation"]))).mean(
        1
    )
