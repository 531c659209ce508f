"""The base station. It sees only messages, and classifies with whichever nodes spoke."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ergoscope.activity.interface import UNKNOWN, Prediction, Trained
from ergoscope.activity.sparse.classifier import classify
from ergoscope.activity.sparse.node import message_type
from ergoscope.data.arrays import Array
from ergoscope.data.series import window_mean

_SMOOTHING = 1.1
"""Votes are averaged over this many of the shortest segments either way, so that one stray cut makes no action."""
_QUORUM = 0.18
"""The share of the segments over a moment that must be accepted, and agree, for it to get a label."""


@dataclass(frozen=True)
class BaseStation:
    trained: Trained

    def read(self, sensor: str, data: bytes) -> Array:
        """A node's messages. A torn or senseless one is dropped."""
        kind = message_type(self.trained.tensors[f"node {sensor}/atoms"].shape[1])
        messages = np.frombuffer(data, kind, len(data) // kind.itemsize)
        return messages[
            np.isfinite(messages["features"]).all(1) & (messages["length"] <= len(self.trained.settings["lengths_s"]))
        ]

    def judge(self, heard: Mapping[str, bytes]) -> tuple[Array, Array, Array, Array]:
        """The end, the length's number, the class and the concentration index of each accepted segment."""
        settings, tensors = self.trained.settings, self.trained.tensors
        messages = {sensor: self.read(sensor, data) for sensor, data in heard.items() if sensor in settings["nodes"]}
        keys = {sensor: own["end_ms"].astype(np.int64) * 256 + own["length"] for sensor, own in messages.items()}
        segments = np.unique(np.concatenate([np.zeros(0, np.int64), *keys.values()]))
        row = np.full((len(segments), len(messages)), -1)
        for column, own in enumerate(keys.values()):
            row[np.searchsorted(segments, own), column] = np.arange(len(own))
        found, index = np.zeros(len(segments), int), np.zeros(len(segments))
        patterns, kind = np.unique(row >= 0, axis=0, return_inverse=True) if len(segments) else ((), row)
        for number, spoke in enumerate(patterns):
            these, active = (
                kind.ravel() == number,
                [(column, sensor) for column, sensor in enumerate(messages) if spoke[column]],
            )
            atoms = np.hstack([tensors[f"node {sensor}/atoms"] for _, sensor in active])
            rows = np.hstack(
                [messages[sensor]["features"][row[these, column]] for column, sensor in active], dtype=float
            )
            found[these], concentration = classify(atoms, tensors["classes"], rows, settings["classes"])
            index[these] = np.where(concentration >= tensors["thresholds"][len(active) - 1], concentration, 0)
        accepted = index > 0
        return segments[accepted] // 256 / 1000, segments[accepted] % 256, found[accepted], index[accepted]

    def timeline(self, heard: Mapping[str, bytes], start_s: float, end_s: float) -> Prediction:
        """Overlapping segments vote with their concentration. A moment without enough votes stays unlabelled."""
        settings = self.trained.settings
        ends_s, length, found, index = self.judge(heard)
        count = 1 if end_s - start_s <= settings["whole_s"] else max(1, round((end_s - start_s) / settings["hop_s"]))
        edges_s = np.linspace(start_s, end_s, count + 1)
        middles_s, lengths_s = (edges_s[1:] + edges_s[:-1]) / 2, np.array([*settings["lengths_s"], end_s - start_s])
        # A one-off action lies in the middle of its segment, so the segment speaks for its middle half only.
        margin_s = lengths_s[length] / 4 * (count > 1 and len(lengths_s) > 2)
        first, stop = np.searchsorted(middles_s, [ends_s - lengths_s[length] + margin_s, ends_s - margin_s])
        votes = np.zeros((count + 1, settings["classes"]))
        np.add.at(votes, (first, found), index)
        np.add.at(votes, (stop, found), -index)
        votes = np.cumsum(votes, 0)[:-1]
        smoothing_s = _SMOOTHING * lengths_s[0] * (len(lengths_s) > 2)
        votes = window_mean(votes, middles_s, smoothing_s, smoothing_s)
        expected = 1 if count == 1 else lengths_s[:-1].sum() / settings["hop_s"] / (2 if len(lengths_s) > 2 else 1)
        support = (votes.max(1) / expected).clip(0, 1)
        return Prediction(
            edges_s, np.where(support > (0 if count == 1 else _QUORUM), votes.argmax(1), UNKNOWN), support
        )
