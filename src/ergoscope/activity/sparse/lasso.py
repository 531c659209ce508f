"""Many small ℓ1 problems over one dictionary, solved together and exactly.

This is Lawson and Hanson's active-set method with signs, run in step over the batch. A solution has at most as many
atoms as there are dimensions, so each round costs one matrix product and one small solve a problem.
"""

import numpy as np

from ergoscope.data.arrays import Array

_BATCH, _RIDGE = 256, 1e-10


def lasso(atoms: Array, targets: Array, penalty: float) -> Array:
    """For each target y, the x that minimises ½‖y − xA‖² + penalty·‖x‖₁. `atoms` is A, one to a row."""
    signed = np.vstack([atoms, -atoms, np.zeros_like(atoms[:1])]).astype(float)
    codes = np.zeros((len(targets), len(atoms) + 1))
    for at in range(0, len(targets), _BATCH):
        _solve(signed, targets[at : at + _BATCH].astype(float), penalty, codes[at : at + _BATCH])
    return codes[:, :-1]


def _solve(signed: Array, targets: Array, penalty: float, codes: Array) -> None:
    empty, count = len(signed) - 1, len(signed) // 2
    kind = np.float32 if penalty > 1e-3 else float
    columns = np.ascontiguousarray(signed[:count].T, kind)
    open_rows = np.arange(len(targets))
    active, weights = np.full((len(targets), 1), empty), np.zeros((len(targets), 1))
    residual, settled = targets, np.ones(len(targets), bool)
    for rounds_left in range(20 * signed.shape[1] + 50, -1, -1):
        rows = np.arange(len(open_rows))
        correlation = residual.astype(kind) @ columns
        high, low = correlation.argmax(1), correlation.argmin(1)
        best = np.where(correlation[rows, high] >= -correlation[rows, low], high, low + count)
        done = (settled & (np.abs(correlation[rows, best % count]) <= penalty * (1 + 1e-3))) | (rounds_left == 0)
        if done.any():
            where = np.where(active[done] == empty, count, active[done] % count)
            codes[open_rows[done, None], where] = np.where(active[done] < count, weights[done], -weights[done])
            open_rows, active, weights, targets, settled, best = (
                part[~done] for part in (open_rows, active, weights, targets, settled, best)
            )
            if not len(open_rows):
                return
            rows = rows[: len(open_rows)]
        if not (active[settled] == empty).any(1).all():
            active, weights = (
                np.column_stack([active, np.full(len(rows), empty)]),
                np.column_stack([weights, np.zeros(len(rows))]),
            )
        active[rows[settled], (active[settled] == empty).argmax(1)] = best[settled]

        chosen, used = signed[active], active != empty
        gram = chosen @ chosen.transpose(0, 2, 1)
        gram.reshape(len(rows), -1)[:, :: active.shape[1] + 1] += np.where(used, _RIDGE, 1)
        optimum = np.linalg.solve(gram, chosen @ targets[..., None] - penalty * used[..., None])[..., 0]
        # Move towards the optimum until a weight reaches zero, and drop that atom.
        reach = np.where(used & (optimum <= 0), weights / np.maximum(weights - optimum, 1e-300), np.inf)
        first, settled = reach.argmin(1), np.isinf(reach.min(1))
        weights += np.minimum(reach.min(1, keepdims=True), 1) * (optimum - weights)
        active[rows[~settled], first[~settled]], weights[rows[~settled], first[~settled]] = empty, 0
        residual = targets - (weights[:, None] @ chosen)[:, 0]
