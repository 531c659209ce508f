"""Classifying windows by themselves. It suits short clips of one action, and long bouts of one activity."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ergoscope.activity.channels import augmented, frame_channels, sensor_channels
from ergoscope.activity.default.ridge import fit_ridge, ridge_logits
from ergoscope.activity.interface import Trained, by_sensor
from ergoscope.activity.window_features import (
    gather,
    in_blocks,
    kernel_features,
    piecewise_statistics,
    random_kernels,
    statistics,
)
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals, resample

BOUT_WINDOW_S = 5.0
CLIP_SAMPLES, BOUT_SAMPLES = 64, 125
MOST_WINDOWS = 5000
_WIDE = 100
"""Inputs with more channels than this are features already, and are only averaged."""


def _windows(
    example: Example, name: str, names: list[str], starts_s: Array, length_s: float, clips: bool
) -> Iterator[Array]:
    """For each sensor, or for the one input: (windows, channels, samples)."""
    data = example.timed[name]
    samples = (CLIP_SAMPLES if clips else BOUT_SAMPLES) if name == "imu" else 32
    start_s, end_s = example.span_s
    if clips:
        # Clips are stretched to one length, so that a quick gesture looks like a slow one.
        clock_s = np.arange(start_s, end_s - 1e-6, usual_step_s(data.time_s))
        wanted_s = (starts_s[:, None] + np.linspace(0, length_s, samples, endpoint=False)).ravel().clip(max=clock_s[-1])
    else:
        clock_s = np.arange(start_s, end_s - 1e-6, length_s / samples)
    for own in by_sensor(names).values() if name == "imu" else [names]:
        if name == "imu" and isinstance(data, Signals):
            channels = sensor_channels(data, own, clock_s)
        else:
            channels = frame_channels(data, own, clock_s)
        if clips:
            yield resample(channels, clock_s, wanted_s).reshape(len(starts_s), samples, -1).transpose(0, 2, 1)
        else:
            yield gather(channels, np.rint((starts_s - start_s) * samples / length_s).astype(int), samples)


def _describe(kernels: dict[str, Array], clips: bool, windows: Array) -> Array:
    if windows.shape[1] > _WIDE:
        return piecewise_statistics(windows, 1)
    parts = [statistics(windows), kernel_features(windows, kernels, 2 if clips else 1)]
    if clips:
        # Each channel at the same amplitude shows a gesture's shape, however large it was made.
        shapes = windows / (windows.std(2, keepdims=True) + np.float32(0.1))
        parts += [
            piecewise_statistics(windows, 4),
            kernel_features(shapes, {name: kernels[f"shape_{name}"] for name in ("weights", "thresholds")}, 1),
        ]
    return np.hstack(parts)


def _training_spans(example: Example, clips: bool, hop_s: float) -> list[tuple[Array, float, list[str]]]:
    """Groups of windows of one length: their starts, that length, and their labels."""
    if clips:
        return [(np.array([s.start_s]), s.end_s - s.start_s, [s.label]) for s in example.labels]
    starts = [
        (np.arange(s.start_s, max(s.end_s - BOUT_WINDOW_S, s.start_s) + 1e-6, hop_s), s.label) for s in example.labels
    ]
    return [(np.concatenate([at for at, _ in starts]), BOUT_WINDOW_S, [label for at, label in starts for _ in at])]


def fit(
    examples: Sequence[Example], classes: Sequence[str], name: str, settings: dict[str, Any], rng: np.random.Generator
) -> tuple[Trained, Array, Array]:
    """The classifier, and the rows and groups from which to learn what is novel."""
    clips, names = settings["mode"] == "clips", settings["inputs"][name]
    total_s = sum(s.end_s - s.start_s for example in examples for s in example.labels)
    hop_s = max(BOUT_WINDOW_S / 4, total_s / MOST_WINDOWS)
    hop_s = BOUT_WINDOW_S * np.ceil(hop_s / BOUT_WINDOW_S) if hop_s > BOUT_WINDOW_S / 2 else hop_s
    gathered, truth, groups = [], [], []
    for example in examples:
        for starts_s, length_s, labels in _training_spans(example, clips, hop_s):
            gathered.append(list(_windows(example, name, names, starts_s, length_s, clips)))
            truth += [classes.index(label) for label in labels]
            groups += [example.subject] * len(labels)
    sensors = list(by_sensor(names).values()) if name == "imu" else [[]]
    stacked = (np.concatenate(parts) for parts in zip(*gathered))
    return fit_windows(stacked, sensors, np.array(truth), np.array(groups), len(classes), clips, rng)


def fit_windows(
    stacked: Iterable[Array],
    sensors: Sequence[list[str]],
    truth: Array,
    groups: Array,
    classes: int,
    clips: bool,
    rng: np.random.Generator,
) -> tuple[Trained, Array, Array]:
    """As `fit`, from the windows of each of the `sensors`. One without names of axes is plain channels."""
    trained, blocks = Trained(), []
    for sensor, (windows, names) in enumerate(zip(stacked, sensors)):
        if names and not clips:
            windows = augmented(windows, names, rng)
        # Filters tell much of a lone sensor. With several, they mostly learn the training people's gait.
        count = max(12, 160 // len(sensors)) if clips else max(2, 60 // len(sensors) ** 2)
        kernels = random_kernels(rng, windows, count)
        if clips:
            shapes = random_kernels(rng, windows / (windows.std(2, keepdims=True) + np.float32(0.1)), count)
            kernels |= {f"shape_{key}": values for key, values in shapes.items()}
        trained.put(f"kernels{sensor}", kernels)
        blocks.append(in_blocks(partial(_describe, kernels, clips), windows))
    known = np.any([np.isfinite(block[:, 0]) for block in blocks], axis=0)
    blocks = [block[known] for block in blocks]
    trained.put("ridge", fit_ridge(blocks, truth[known], groups[known], classes))
    return trained, np.hstack(blocks), groups[known]


def logits(
    trained: Trained, example: Example, name: str, settings: dict[str, Any], edges_s: Array
) -> tuple[Array, Array]:
    """Each step's logits, from the window around it, and its features."""
    clips, span_s = settings["mode"] == "clips", edges_s[-1] - edges_s[0]
    length_s = span_s if clips and len(edges_s) == 2 else settings["window_s"]
    starts_s = ((edges_s[1:] + edges_s[:-1] - length_s) / 2).clip(edges_s[0], max(edges_s[0], edges_s[-1] - length_s))
    return window_logits(trained, _windows(example, name, settings["inputs"][name], starts_s, length_s, clips), clips)


def window_logits(trained: Trained, windows: Iterable[Array], clips: bool) -> tuple[Array, Array]:
    """As `logits`, from each sensor's windows."""
    blocks = [in_blocks(partial(_describe, trained.get(f"kernels{n}"), clips), part) for n, part in enumerate(windows)]
    return ridge_logits(trained.get("ridge"), blocks), np.hstack(blocks)
