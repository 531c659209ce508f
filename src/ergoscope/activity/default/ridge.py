"""Ridge classifiers over blocks of features, one block for each sensor, with calibrated probabilities."""

import itertools
from collections.abc import Sequence

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.activity.interface import softmax
from ergoscope.data.arrays import Array

_PENALTY = 0.1
"""For rows of unit length."""
_INVERSE_TEMPERATURES = np.geomspace(1, 60, 16)
_FOLDS = 3


def fit_ridge(blocks: Sequence[Array], truth: Array, groups: Array, classes: int) -> dict[str, Array]:
    """A classifier for all the blocks together and, if there are several, one for each alone."""
    features = np.hstack(blocks)
    mean, deviation = mean_and_deviation(features)
    deviation *= np.float32(np.sqrt(features.shape[1]))
    rows = _scaled(features, mean, deviation)
    targets = np.eye(classes, dtype=np.float32)[truth] - np.float32(1 / classes)
    edges = np.cumsum([0, *(block.shape[1] for block in blocks)])
    fold = np.unique(groups, return_inverse=True)[1] % _FOLDS
    tensors = {"mean": mean, "deviation": deviation, "edges": edges, "joint": _calibrated(rows, targets, fold)}
    if len(blocks) > 1:
        tensors["alone"] = np.vstack([_calibrated(rows[:, a:b], targets, fold) for a, b in itertools.pairwise(edges)])
        # The blocks' own votes steady the joint one on new people. The two are not independent, hence the root.
        tensors["joint"] = (tensors["joint"] + tensors["alone"] / len(blocks)) / np.float32(np.sqrt(2))
    return tensors


def _scaled(features: Array, mean: Array, deviation: Array) -> Array:
    root = np.float32(np.sqrt(features.shape[1]))
    return standardised(features, mean, deviation / root) / root


def _calibrated(rows: Array, targets: Array, fold: Array) -> Array:
    """Weights, scaled by the temperature that best fits people whom the classifier has not seen."""
    dual = len(rows) < rows.shape[1]
    gram = rows @ rows.T if dual else rows.T @ rows
    gram[np.diag_indices_from(gram)] += _PENALTY
    weights = rows.T @ _solve(gram, targets) if dual else _solve(gram, rows.T @ targets)
    if not fold.any():
        return 6 * weights
    held, kept = fold == fold.max(), fold != fold.max()
    if dual:
        unseen = gram[held][:, kept] @ _solve(gram[kept][:, kept], targets[kept])
    else:
        part = rows[held]
        unseen = part @ _solve(gram - part.T @ part, rows[kept].T @ targets[kept])
    seen_class = targets[held] @ (targets[kept].max(0) > 0) > 0
    truth = (targets[held] > 0) & seen_class[:, None]
    losses = [-np.log(softmax(scale * unseen)[truth] + 1e-3).sum() for scale in _INVERSE_TEMPERATURES]
    return np.float32(_INVERSE_TEMPERATURES[np.argmin(losses)] if truth.any() else 6) * weights


def _solve(gram: Array, targets: Array) -> Array:
    from scipy.linalg import cho_factor, cho_solve

    return cho_solve(cho_factor(gram.T, check_finite=False), targets, check_finite=False)


def ridge_logits(tensors: dict[str, Array], blocks: Sequence[Array]) -> Array:
    """Where a sensor is missing, the others vote, each by its own classifier. NaN where all are missing."""
    present = np.column_stack([np.isfinite(block[:, 0]) for block in blocks])
    rows = _scaled(np.hstack(blocks), tensors["mean"], tensors["deviation"])
    logits = rows @ tensors["joint"]
    partial = ~present.all(1)
    if "alone" in tensors and partial.any():
        logits[partial] = rows[partial] @ tensors["alone"] / np.sqrt(present[partial].sum(1, keepdims=True).clip(1))
    logits[~present.any(1)] = np.nan
    return logits
