"""Classifying each step from those around it. It suits the steps of a job, which follow each other within seconds."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.activity.default.network import forward
from ergoscope.activity.interface import UNKNOWN, Trained, classes_at, steps
from ergoscope.activity.step_features import step_blocks
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.series import window_mean

_MOST_COLUMNS = 256
"""Wider feature tables are reduced to their main components."""
MEMBERS = 2
"""Two small networks label new people better than one large one, and train in less time."""
UPDATES = (400, 1080)
"""The least and the most, between which training grows with the labelled time."""


def _local_statistics(rows: Array, time_s: Array) -> Array:
    """Over two seconds: their mean, and how much changes within them."""
    change = np.abs(np.diff(rows, axis=0, prepend=rows[:1] if len(rows) < 2 else rows[1:2]))
    return window_mean(np.hstack([rows, np.log(change + 0.01)]), time_s, 1, 1).astype(np.float32)


def fit(
    examples: Sequence[Example], classes: Sequence[str], name: str, settings: dict[str, Any], rng: np.random.Generator
) -> tuple[Trained, Array, Array]:
    """The network, and the rows and groups from which to learn what is novel."""
    from ergoscope.activity.default.network_training import BATCH_STEPS, train_networks

    clocks = [steps(example, settings["hop_s"])[1] for example in examples]
    blocks = [step_blocks(example, name, settings, time_s) for example, time_s in zip(examples, clocks)]
    raw = np.vstack([np.hstack(parts) for parts in blocks])
    truth = np.concatenate([classes_at(example, classes, time_s + 1e-3) for example, time_s in zip(examples, clocks)])
    truth[np.isnan(raw).all(1)] = UNKNOWN
    tensors = dict(zip(("mean", "deviation"), mean_and_deviation(raw)))
    if name != "imu" and raw.shape[1] > _MOST_COLUMNS:
        sample = standardised(raw[:: 1 + len(raw) // 4000], tensors["mean"], tensors["deviation"])
        _, strengths, directions = np.linalg.svd(sample, full_matrices=False)
        tensors["components"] = directions[:128].T / np.sqrt(strengths[:128] / np.sqrt(len(sample)) + 1).astype(
            np.float32
        )
    rows = _prepared(raw, tensors)

    edges = np.cumsum([0, *(block.shape[1] for block in blocks[0])])
    optional = [slice(a, b) for a, b in itertools.pairwise(edges)][name != "imu" :] if len(edges) > 2 else []
    updates = int(np.clip(90 * (truth != UNKNOWN).sum() / BATCH_STEPS, *UPDATES))
    if settings["epochs"]:
        updates = max(1, settings["epochs"] * len(rows) // BATCH_STEPS)
    trained = Trained(tensors=tensors)
    for number, weights in enumerate(train_networks(rows, truth, optional, len(classes), updates, rng.spawn(MEMBERS))):
        trained.put(f"network{number}", weights)
    parts = np.split(
        np.where(np.isnan(raw), np.nan, rows) if raw.shape == rows.shape else rows,
        np.cumsum([len(c) for c in clocks])[:-1],
    )
    summaries = np.vstack([_local_statistics(part, time_s) for part, time_s in zip(parts, clocks)])
    subjects = np.repeat([example.subject for example in examples], [len(time_s) for time_s in clocks])
    return trained, summaries[truth != UNKNOWN], subjects[truth != UNKNOWN]


def _prepared(raw: Array, tensors: dict[str, Array]) -> Array:
    rows = standardised(raw, tensors["mean"], tensors["deviation"])
    return rows @ tensors["components"] if "components" in tensors else rows


def logits(
    trained: Trained, example: Example, name: str, settings: dict[str, Any], edges_s: Array
) -> tuple[Array, Array]:
    """Each step's logits, NaN where the input is missing, and its local statistics."""
    time_s = steps(example, settings["hop_s"])[1]
    raw = np.hstack(step_blocks(example, name, settings, time_s))
    rows = _prepared(raw, trained.tensors)
    found = np.mean([forward(trained.get(f"network{number}"), rows) for number in range(MEMBERS)], axis=0)
    found[np.isnan(raw).all(1)] = np.nan
    return found, _local_statistics(np.where(np.isnan(raw), np.nan, rows) if raw.shape == rows.shape else rows, time_s)
