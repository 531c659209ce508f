"""Noticing time that is unlike anything in training, by its distance from the nearest training moment."""

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.data.arrays import Array

_PROTOTYPES, _COLUMNS = 600, 400
_MARGIN, _MARGIN_FOR_ONE_PERSON = 1.25, 1.6


def fit_novelty(rows: Array, subjects: Array, rng: np.random.Generator) -> dict[str, Array]:
    """The limit is a margin beyond nearly every distance from one person's moments to the others'."""
    columns = np.sort(rng.permutation(rows.shape[1])[:_COLUMNS])
    chosen = np.sort(rng.permutation(len(rows))[: 4 * _PROTOTYPES])
    rows, alone = rows[chosen][:, columns], len(set(subjects)) == 1
    groups = np.arange(len(rows)) * 8 // len(rows) if alone else subjects[chosen]
    tensors = {"columns": columns} | dict(zip(("mean", "deviation"), mean_and_deviation(rows)))
    every = max(1, len(rows) // _PROTOTYPES)
    # Saved models hold the prototypes under this key, from landmark methods for nearest neighbours.
    tensors["landmarks"] = standardised(rows[::every], tensors["mean"], tensors["deviation"])
    apart = np.where(groups[:, None] == groups[::every], np.inf, _distances(tensors, rows)).min(1)
    usual = np.quantile(apart[np.isfinite(apart)], 0.99) if np.isfinite(apart).any() else np.inf
    return tensors | {"limit": np.array([usual * (_MARGIN_FOR_ONE_PERSON if alone else _MARGIN) + 1e-3])}


def _distances(tensors: dict[str, Array], rows: Array) -> Array:
    """Root mean square over the known columns."""
    known, prototypes = np.isfinite(rows).astype(np.float32), tensors["landmarks"]
    scaled = standardised(rows, tensors["mean"], tensors["deviation"])
    squared = (scaled**2).sum(1, keepdims=True) - 2 * scaled @ prototypes.T + known @ (prototypes**2).T
    return np.sqrt(squared.clip(0) / known.sum(1, keepdims=True).clip(1))


def novelty_scores(tensors: dict[str, Array], rows: Array) -> Array:
    """Over 1 where a row is unlike training."""
    parts = np.array_split(rows[:, tensors["columns"]], 1 + len(rows) // 8000)
    return np.concatenate([_distances(tensors, part).min(1) for part in parts]) / tensors["limit"][0]
