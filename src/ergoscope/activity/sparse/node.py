"""A sensor node. It knows its own part of the model, and speaks only when its own test passes."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ergoscope.activity.channels import sensor_channels, standardised
from ergoscope.activity.interface import Trained
from ergoscope.activity.sparse.classifier import classify
from ergoscope.activity.window_features import in_blocks, piecewise_statistics, statistics
from ergoscope.data.arrays import Array
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals, resample

SAMPLES = {"statistics": 100, "raw": 40}
"""h, to which every segment is normalised."""


def message_type(dimensions: int) -> np.dtype:
    """On the radio: the segment's end in milliseconds, its candidate length, and its features."""
    return np.dtype([("end_ms", "<u4"), ("length", "u1"), ("features", "<f2", (dimensions,))])


def segment_features(kind: str, brief: bool, windows: Array) -> Array:
    """`brief` segments hold one-off actions, in which the order of events matters."""
    if kind == "raw":
        return windows.reshape(len(windows), -1).copy()
    return np.hstack([statistics(windows), *([piecewise_statistics(windows, 5)] if brief else [])])


def describe(signals: Signals, names: list[str], end_s: Array, length_s: Array, settings: dict[str, Any]) -> Array:
    """A row for each segment; NaN if most of it is missing."""
    kind, clock_s = settings["node_features"], signals.time_s
    values = np.where(np.isinf(signals.values), np.nan, signals.values)
    clean = Signals(clock_s, signals.names, values)
    channels = clean.columns(names) if kind == "raw" else sensor_channels(clean, names, clock_s)

    features = partial(segment_features, kind, len(settings["lengths_s"]) > 1)
    rows = []
    for part in np.array_split(np.arange(len(end_s)), 1 + len(end_s) // 2000):
        time_s = end_s[part, None] - length_s[part, None] * np.linspace(1, 0, SAMPLES[kind], endpoint=False)
        windows = resample(channels, clock_s, time_s.ravel()).reshape(len(part), SAMPLES[kind], -1)
        rows.append(in_blocks(features, windows.transpose(0, 2, 1)))
    return np.vstack(rows)


def candidates(start_s: float, end_s: float, settings: dict[str, Any], is_clip: bool = True) -> tuple[Array, Array]:
    """The end and the length's number of every segment to try. A clip too short for any is tried whole."""
    hop_s, lengths_s = settings["hop_s"], np.array(settings["lengths_s"])
    if is_clip and end_s - start_s <= settings["whole_s"]:
        return np.array([end_s]), np.array([len(lengths_s)])
    ends_s = np.arange(np.ceil(start_s / hop_s), end_s / hop_s + 1e-6) * hop_s
    end, length = np.nonzero(ends_s[:, None] - lengths_s >= start_s - 1e-6)
    return ends_s[end], length


@dataclass(frozen=True)
class Node:
    names: list[str]
    settings: dict[str, Any]
    tensors: dict[str, Array]

    @classmethod
    def of(cls, trained: Trained, sensor: str) -> "Node":
        tensors = trained.get(f"node {sensor}") | {"classes": trained.tensors["classes"]}
        return cls(trained.settings["nodes"][sensor], trained.settings, tensors)

    def project(self, rows: Array) -> Array:
        return standardised(rows, self.tensors["mean"], self.tensors["deviation"]) @ self.tensors["projection"]

    def listen(
        self,
        signals: Signals,
        span_s: tuple[float, float] | None = None,
        after_s: float = -np.inf,
        is_clip: bool = True,
    ) -> bytes:
        """The messages for the segments that end after `after_s` and pass this node's test."""
        start_s, stop_s = span_s or (signals.time_s[0], signals.time_s[-1] + usual_step_s(signals.time_s))
        end_s, length = candidates(start_s, stop_s, self.settings, is_clip)
        end_s, length = end_s[end_s > after_s], length[end_s > after_s]
        if not len(end_s):
            return b""
        rows = describe(
            signals, self.names, end_s, np.array([*self.settings["lengths_s"], stop_s - start_s])[length], self.settings
        )
        features, spoken = self.project(rows), np.isfinite(rows[:, 0])
        concentration = classify(
            self.tensors["atoms"], self.tensors["classes"], features[spoken], self.settings["classes"]
        )[1]
        spoken[spoken] = concentration >= self.tensors["threshold"][0]
        messages = np.zeros(spoken.sum(), message_type(features.shape[1]))
        messages["end_ms"], messages["length"], messages["features"] = (
            np.rint(1000 * end_s[spoken]),
            length[spoken],
            features[spoken],
        )
        return messages.tobytes()
