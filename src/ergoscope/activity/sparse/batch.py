"""`sparse-network` on windows that are cut already. No radio is to be spared, so every node that has data speaks."""

from functools import partial

import numpy as np

from ergoscope.activity.interface import Options, Trained, softmax
from ergoscope.activity.sensor_windows import SensorWindows
from ergoscope.activity.sparse.classifier import class_residuals
from ergoscope.activity.sparse.method import SEGMENTS_PER_CLASS, fit_nodes
from ergoscope.activity.sparse.node import SAMPLES, Node, segment_features
from ergoscope.activity.window_features import in_blocks
from ergoscope.data.arrays import Array

_SHARPNESS = 6.0
"""From residuals to logits. The method has no probabilities of its own."""


def _rows(windows: SensorWindows, kind: str) -> dict[str, Array]:
    features = partial(segment_features, kind, windows.aligned)
    return {
        str(number): in_blocks(features, windows.channels(block, SAMPLES[kind], kind != "raw"))
        for number, block in enumerate(windows.blocks)
    }


def fit(windows: SensorWindows, truth: Array, groups: Array, options: Options) -> Trained:
    order = np.random.default_rng(options.seed).permutation(len(truth))
    kept = np.concatenate([order[truth[order] == label][:SEGMENTS_PER_CLASS] for label in np.unique(truth)])
    rows = {
        node: own for node, own in _rows(windows.take(kept), options.node_features).items() if np.isfinite(own).any()
    }
    nodes = {node: windows.blocks[int(node)].names for node in rows}
    return fit_nodes(rows, truth[kept], {"nodes": nodes, "node_features": options.node_features})


def probabilities(trained: Trained, windows: SensorWindows) -> Array:
    rows, classes = _rows(windows, trained.settings["node_features"]), trained.tensors["classes"]
    nodes = [(Node.of(trained, name), rows[name]) for name in trained.settings["nodes"]]
    heard = np.column_stack([np.isfinite(own[:, 0]) for _, own in nodes])
    residuals = np.full((len(windows), classes.max() + 1), np.nan)
    for pattern in np.unique(heard[heard.any(1)], axis=0):
        these, active = (heard == pattern).all(1), [node for node, spoke in zip(nodes, pattern) if spoke]
        atoms = np.hstack([node.tensors["atoms"] for node, _ in active])
        features = np.hstack([node.project(own[these]) for node, own in active])
        residuals[these] = class_residuals(atoms, classes, features, residuals.shape[1])[0]
    return softmax(-_SHARPNESS * residuals)
