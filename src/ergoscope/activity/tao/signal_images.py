"""Windows of one sensor, shaped (windows, samples, channels), as the paper's two images."""

from functools import cache

import cv2
import numpy as np

from ergoscope.activity.orientation import orientation
from ergoscope.data.arrays import Array
from ergoscope.data.signals import Signals, channel_names, resample

RATE_HZ, SAMPLES, STRIDE = 50, 64, 16
QUATERNION = slice(6, 10)


@cache
def row_order(channels: int) -> tuple[int, ...]:
    """From channel 0, always move on to the next channel up that has not yet been this one's neighbour."""
    order, met = [0], set()
    while True:
        fresh = [
            other
            for step in range(1, channels)
            if frozenset((order[-1], other := (order[-1] + step) % channels)) not in met
        ]
        if not fresh:
            return tuple(order)
        met.add(frozenset((order[-1], fresh[0])))
        order.append(fresh[0])


def ten_channels(signals: Signals, sensor: str, time_s: Array) -> Array:
    """Acceleration, angular rate and orientation, with x, y, z before w as in the paper."""
    acc = "acc" if signals.signal(sensor, "acc") is not None else "linear_acc"
    motion = signals.columns(channel_names(sensor, acc) + channel_names(sensor, "gyro"))
    return resample(np.hstack([motion, orientation(signals, sensor)[:, [1, 2, 3, 0]]]), signals.time_s, time_s)


def frequency_images(windows: Array) -> Array:
    """(windows, 42, 32) from 0 to 1: half of the log magnitude of the 2D Fourier transform of the shuffled rows."""
    rows = windows.transpose(0, 2, 1)[:, row_order(windows.shape[2])]
    images = np.log1p(np.abs(np.fft.fftshift(np.fft.rfft2(rows)[..., : SAMPLES // 2], axes=1)))
    low, high = images.min((1, 2), keepdims=True), images.max((1, 2), keepdims=True)
    return ((images - low) / (high - low + 1e-6)).astype(np.float32)


def pointing(quaternions: Array) -> Array:
    """Where x, y, z, w quaternions send the vector (0, 0, 1)."""
    x, y, z, w = np.moveaxis(quaternions, -1, 0)
    return np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], -1)


def history_images(windows: Array, size_px: int) -> Array:
    """RGB bytes: the path of the sensor's z axis, projected on the xy, yz and xz planes."""
    paths = ((pointing(windows[..., QUATERNION]) * 0.47 + 0.5) * size_px * 8).astype(np.int32)
    images = np.zeros((len(windows), 3, size_px, size_px), np.uint8)
    for planes, path in zip(images, paths):
        for plane, axes in zip(planes, ([0, 1], [1, 2], [0, 2])):
            cv2.polylines(
                plane, [np.ascontiguousarray(path[:, axes])], False, 255, max(1, size_px // 64), cv2.LINE_AA, 3
            )
    return images.transpose(0, 2, 3, 1)


def kinematic_copies(rng: np.random.Generator, windows: Array) -> list[Array]:
    """Six copies: turned about the vertical by ±22.5° and ±45°, and mirrored in the yz and xz planes; all with ±5%
    noise.
    """
    x, y, z, w = np.moveaxis(windows[..., QUATERNION], -1, 0)
    turned = []
    for half in np.array([1, -1, 2, -2]) * np.pi / 16:
        sin, cos = np.sin(half), np.cos(half)
        turned.append(np.stack([cos * x - sin * y, cos * y + sin * x, cos * z + sin * w, cos * w - sin * z], -1))
    for mirror in ([-1, 1, 1], [1, -1, 1]):
        to_x, to_y, to_z = np.moveaxis(pointing(windows[..., QUATERNION]) * mirror, -1, 0)
        # The shortest turn from (0, 0, 1). Straight down it has no axis, and a half turn about x stands in.
        between = np.stack([np.where(to_z < -1 + 1e-6, 1, -to_y), to_x, 0 * to_x, 1 + to_z], -1)
        turned.append(between / np.linalg.norm(between, axis=-1, keepdims=True))
    noisy = (windows[..., :6] * rng.uniform(0.95, 1.05, windows[..., :6].shape) for _ in turned)
    return [np.concatenate(parts, -1, dtype=np.float32) for parts in zip(noisy, turned)]
