"""`sparse-network`: training its nodes and base station, and running them on a recording.

Differences from the slides: features are statistics that also suit repetitive motion, unless `raw` is chosen; the ℓ1
problem is the lasso, which allows for noise; a constant is appended before scaling to unit length; the dictionary has
at most 80 segments a class. The slides omit the segmentation and the thresholds, which are our reconstruction.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.activity.interface import Options, Prediction, Trained, are_clips, by_sensor, layout
from ergoscope.activity.sparse.base_station import BaseStation
from ergoscope.activity.sparse.classifier import classify, fisher_projection
from ergoscope.activity.sparse.node import Node, describe
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example

ATOMS_PER_CLASS, SEGMENTS_PER_CLASS = 80, 300
ONE_OFF_S, BOUT_WINDOW_S = 8.0, 5.0
HIGHEST_THRESHOLD = 0.8
_STRETCH, _SHIFT = (0.85, 1.15), 0.08
"""How a brief label varies in training: the range of its length, and the spread of its end as a share of that."""
NODE_LOSS, BASE_LOSS = 0.003, 0.04
"""The shares of rightly classified training segments that the nodes' and the base station's thresholds give up."""


def _plan(examples: Sequence[Example]) -> dict[str, Any]:
    durations = np.array([s.end_s - s.start_s for example in examples for s in example.labels])
    brief = durations[durations <= ONE_OFF_S]
    if len(brief) < 0.05 * len(durations):
        return {"lengths_s": [BOUT_WINDOW_S], "hop_s": BOUT_WINDOW_S / 2, "whole_s": 1.3 * BOUT_WINDOW_S}
    lengths_s = np.percentile(brief, [10, 50, 90]).round(2).clip(0.3).tolist()
    return {
        "lengths_s": lengths_s,
        "hop_s": round(lengths_s[0] / 5, 2),
        "whole_s": float(durations.max()) * 1.5 if are_clips(examples) else lengths_s[1],
    }


def _segments(
    examples: Sequence[Example], classes: Sequence[str], settings: dict[str, Any], rng: np.random.Generator
) -> Array:
    """Rows of example, class, end and length: brief labels whole, with their edges moved a little, and windows of long
    ones.
    """
    rows = []
    for number, label in enumerate(classes):
        own = np.array(
            [(n, *s[:2]) for n, example in enumerate(examples) for s in example.labels if s.label == label]
        ).reshape(-1, 3)
        lasts_s = own[:, 2] - own[:, 1]
        if len(own):
            example, start_s, end_s = own[rng.choice(len(own), SEGMENTS_PER_CLASS, p=lasts_s / lasts_s.sum())].T
            brief = end_s - start_s <= (ONE_OFF_S if len(settings["lengths_s"]) > 1 else BOUT_WINDOW_S)
            length_s = np.where(
                brief,
                (end_s - start_s) * rng.uniform(*_STRETCH, len(brief)),
                rng.choice(settings["lengths_s"], len(brief)),
            )
            slack_s = np.where(
                brief,
                rng.normal(0, _SHIFT, len(brief)) * length_s,
                rng.random(len(brief)) * (end_s - start_s - length_s),
            )
            rows.append(np.column_stack([example, np.full(len(brief), number), end_s - slack_s, length_s]))
    return np.vstack(rows)


def fit_nodes(rows: dict[str, Array], truth: Array, settings: dict[str, Any]) -> Trained:
    atoms = np.concatenate([np.flatnonzero(truth == label)[:ATOMS_PER_CLASS] for label in np.unique(truth)])
    trained = Trained(settings, {"classes": truth[atoms]})
    for sensor, own in rows.items():
        mean, deviation = mean_and_deviation(own)
        scaled, known = standardised(own, mean, deviation), np.isfinite(own[:, 0])
        projection = fisher_projection(scaled[known], truth[known])
        trained.put(
            f"node {sensor}",
            {"mean": mean, "deviation": deviation, "projection": projection, "atoms": scaled[atoms] @ projection},
        )
    return trained


def fit(examples: Sequence[Example], classes: Sequence[str], options: Options) -> Trained:
    examples, rng = [example.only("imu") for example in examples if example.imu], np.random.default_rng(options.seed)
    if not examples:
        raise InputError("sparse-network needs an imu stream, which the data set lacks.")
    inputs = layout(examples)
    settings: dict[str, Any] = _plan(examples) | {
        "inputs": inputs,
        "nodes": by_sensor(inputs["imu"]),
        "classes": len(classes),
        "node_features": options.node_features,
    }
    segments = _segments(examples, classes, settings, rng)
    owner, truth = segments[:, :2].astype(int).T
    back = np.argsort(np.argsort(owner, kind="stable"))
    rows = {
        sensor: np.vstack(
            [
                describe(one.imu, names, segments[owner == n, 2], segments[owner == n, 3], settings)
                for n, one in enumerate(examples)
                if one.imu and n in owner
            ]
        )[back]
        for sensor, names in settings["nodes"].items()
    }
    rows = {sensor: own for sensor, own in rows.items() if np.isfinite(own).any()}
    if not rows:
        raise InputError("The sensors are silent in all the labelled time. Check the labels' times.")
    settings["nodes"] = {sensor: settings["nodes"][sensor] for sensor in rows}
    trained = fit_nodes(rows, truth, settings)

    # Thresholds are set on a third of the people, by a model of the others; with one person, on a third of the
    # segments.
    subject = np.unique([example.subject for example in examples], return_inverse=True)[1][owner]
    held = (subject if subject.any() else np.arange(len(truth))) % 3 == 1
    trial = fit_nodes(
        {sensor: np.where(np.isfinite(own[~held]).any(), own[~held], 0) for sensor, own in rows.items()},
        truth[~held],
        settings,
    )
    sample = rng.permutation(np.flatnonzero(held))[:600]
    features = {sensor: Node.of(trial, sensor).project(own[sample]) for sensor, own in rows.items()}

    def threshold(sensors: Sequence[str], loss: float) -> float:
        atoms = np.hstack([trial.tensors[f"node {sensor}/atoms"] for sensor in sensors])
        found, index = classify(
            atoms, trial.tensors["classes"], np.hstack([features[sensor] for sensor in sensors]), len(classes)
        )
        return min(HIGHEST_THRESHOLD, float(np.quantile(np.r_[index[found == truth[sample]], 1], loss)))

    for sensor in rows:
        trained.put(f"node {sensor}", {"threshold": np.array([threshold([sensor], NODE_LOSS)])})
    trained.tensors["thresholds"] = np.array(
        [threshold(rng.permutation(list(rows))[: n + 1].tolist(), BASE_LOSS) for n in range(len(rows))]
    )
    return trained


def transmissions(trained: Trained, example: Example) -> dict[str, bytes]:
    """What each node that is present sends over a recording."""
    signals = example.imu
    present = [sensor for sensor in trained.settings["nodes"] if signals and sensor in signals.sensors]
    return {
        sensor: Node.of(trained, sensor).listen(signals.only(signals.of(sensor)), example.span_s)
        for sensor in present
        if signals
    }


def predict(trained: Trained, example: Example) -> Prediction:
    return BaseStation(trained).timeline(transmissions(trained, example), *example.span_s)
