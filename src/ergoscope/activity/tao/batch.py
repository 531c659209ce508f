"""The sensor networks on windows that are cut already. A window gets the mean of the 1.28 s windows within it."""

from dataclasses import asdict

import numpy as np

from ergoscope.activity.interface import Options, Trained, softmax
from ergoscope.activity.sensor_windows import Block, SensorWindows
from ergoscope.activity.tao.fusion import fuse
from ergoscope.activity.tao.method import classifier_of, fit_modality
from ergoscope.activity.tao.modalities import sensor_windows, signal_inputs
from ergoscope.activity.torch_tools import in_batches
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals


def _crops(windows: SensorWindows) -> list[Array]:
    """For each sensor, the paper's windows within each window in turn. Orientation is filtered within each alone."""
    time_s, crops = np.arange(windows.values.shape[2]) / windows.rate_hz, []
    for block in windows.blocks:
        each = [Signals(time_s, tuple(block.names), values) for values in windows.converted(block)]
        crops.append(np.concatenate([sensor_windows(Example("", imu=one), one.sensors[0]) for one in each]))
    return crops


def _has_orientation(block: Block) -> bool:
    axes = {name.rpartition(".")[2] for name in block.names}
    return "quat_w" in axes or {f"{kind}_{axis}" for kind in ("acc", "gyro") for axis in "xyz"} <= axes


def fit(windows: SensorWindows, truth: Array, groups: Array, options: Options) -> Trained:
    if not all(block.names for block in windows.blocks):
        raise InputError(f"{options.method} reads sensor axes only. Name every channel like acc_x or wrist.gyro_z.")
    possible = ["frequency-cnn", "orientation-cnn"][: 1 + any(map(_has_orientation, windows.blocks))]
    modalities = [name for name in possible if options.method in (name, "four-modal")]
    if not modalities:
        raise InputError("orientation-cnn needs a sensor with a quaternion, or with three axes of both acc and gyro.")
    crops, classes = _crops(windows), int(truth.max()) + 1
    trained = Trained({"options": asdict(options), "classes": classes, "shapes": {}})
    for modality in modalities:
        copies = signal_inputs(modality, crops, options, np.random.default_rng(options.seed))
        rows, wanted = np.concatenate(copies), np.tile(truth.repeat(len(crops[0]) // len(truth)), len(copies))
        trained.settings["shapes"][modality] = rows.shape[1:]
        trained.put(modality, fit_modality(modality, rows, wanted, classes, options))
    return trained


def probabilities(trained: Trained, windows: SensorWindows) -> Array:
    crops, options = _crops(windows), Options(**trained.settings["options"])
    found = [
        softmax(in_batches(classifier_of(trained, name), signal_inputs(name, crops, options, None)[0], 256))
        for name in trained.settings["shapes"]
    ]
    return fuse(np.array(found), options.fusion).reshape(len(windows), -1, found[0].shape[1]).mean(1)
