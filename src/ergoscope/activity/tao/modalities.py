"""What each of the four classifiers sees of a recording's windows, with the augmented copies for training."""

from pathlib import Path

import numpy as np

from ergoscope.activity.backbones import backbone, embed, input_px, jittered, square_frames
from ergoscope.activity.interface import Options
from ergoscope.activity.tao import signal_images
from ergoscope.activity.tao.networks import C3D
from ergoscope.activity.tao.signal_images import RATE_HZ, SAMPLES, STRIDE
from ergoscope.activity.torch_tools import in_batches
from ergoscope.activity.window_features import gather
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example

WINDOW_S, HOP_S = SAMPLES / RATE_HZ, STRIDE / RATE_HZ
STREAM = {"frequency-cnn": "imu", "orientation-cnn": "imu", "frame-cnn": "video", "clip-cnn": "video"}
CLIP_FRAMES, HISTORY_PX = 16, 64
_CHUNK = 100


def window_starts_s(example: Example) -> Array:
    start_s, end_s = example.span_s
    return np.arange(start_s, max(end_s - WINDOW_S, start_s) + 1e-6, HOP_S)


def sensor_windows(example: Example, sensor: str) -> Array:
    """(windows, samples, ten channels)."""
    assert example.imu is not None
    start_s, end_s = example.span_s
    channels = signal_images.ten_channels(example.imu, sensor, np.arange(start_s, end_s - 1e-6, 1 / RATE_HZ))
    return gather(channels, np.arange(len(window_starts_s(example))) * STRIDE, SAMPLES).transpose(0, 2, 1)


def signal_inputs(
    modality: str, windows: list[Array], options: Options, rng: np.random.Generator | None
) -> list[Array]:
    """From each sensor's windows: the inputs, and after them their augmented copies if there is an `rng`."""
    augment = options.augment if rng else "none"
    rng = rng or np.random.default_rng(0)
    per_sensor = []
    for plain in map(np.nan_to_num, windows):
        copies = [(plain, False)]
        copies += (
            [(copy, False) for copy in signal_images.kinematic_copies(rng, plain)]
            if augment in ("kinematic", "both")
            else []
        )
        copies += [(plain, True)] * 6 if augment in ("jitter", "both") else []
        per_sensor.append([_signal_input(modality, copy, options, rng if jitter else None) for copy, jitter in copies])
    return [np.concatenate(parts, axis=1) for parts in zip(*per_sensor)]


def _signal_input(modality: str, windows: Array, options: Options, rng: np.random.Generator | None) -> Array:
    if modality == "frequency-cnn":
        images = signal_images.frequency_images(windows)
        return (jittered(rng, images) if rng else images)[:, None]
    network = backbone(options.backbone)
    full_size = network.pretrained_cfg.get("fixed_input_size") or options.backbone.startswith("vgg")
    parts = (
        signal_images.history_images(part, input_px(network) if full_size else HISTORY_PX)
        for part in np.array_split(windows, 1 + len(windows) // 512)
    )
    return np.vstack([embed(network, jittered(rng, images) if rng else images) for images in parts])


def video_inputs(
    modality: str, video: Path, starts_s: Array, options: Options, rng: np.random.Generator | None
) -> list[Array]:
    """The inputs, and after them one jittered copy if there is an `rng`."""
    c3d = C3D(Path(options.c3d_weights)) if modality == "clip-cnn" and options.c3d_weights else None
    offsets_s = np.arange(CLIP_FRAMES) * WINDOW_S / CLIP_FRAMES if modality == "clip-cnn" else np.array([WINDOW_S / 2])
    copies: list[list[Array]] = [[] for _ in range(1 + (rng is not None and options.augment != "none"))]
    for chunk_s in np.array_split(starts_s, 1 + len(starts_s) // _CHUNK):
        time_s, index = np.unique((chunk_s[:, None] + offsets_s).round(3), return_inverse=True)
        frames = square_frames(video, time_s, 112 if c3d else input_px(backbone(options.backbone)))
        index = index.reshape(len(chunk_s), -1)
        for number, parts in enumerate(copies):
            # Every frame of a chunk is moved alike, so that a clip stays smooth.
            seed = rng.integers(2**31) if rng and number else None
            images = (
                frames
                if seed is None
                else np.concatenate([jittered(np.random.default_rng(seed), one[None]) for one in frames])
            )
            rows = in_batches(c3d, images[index], 2) if c3d else embed(backbone(options.backbone), images)[index]
            parts.append(rows[:, 0] if modality == "frame-cnn" else rows)
    return [np.concatenate(parts) for parts in copies]
