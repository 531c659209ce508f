"""Classification by sparse representation, with rejection by the sparsity concentration index."""

import numpy as np

from ergoscope.activity.sparse.lasso import lasso
from ergoscope.data.arrays import Array

PENALTY = 0.2
MOST_DIMENSIONS = 10
_SHRINKAGE = 0.2


def fisher_projection(rows: Array, truth: Array) -> Array:
    """LDA to at most ten dimensions, with shrinkage, in which a class has a spread of about one.

    `rows` are standardised.
    """
    from scipy.linalg import eigh

    labels, index = np.unique(truth, return_inverse=True)
    means = np.array([rows[index == number].mean(0) for number in range(len(labels))], float)
    within = rows - means[index]
    scatter = (1 - _SHRINKAGE) * within.T @ within / len(rows) + _SHRINKAGE * np.eye(rows.shape[1])
    kept = min(MOST_DIMENSIONS, max(1, len(labels) - 1), rows.shape[1])
    return eigh(means.T @ means, scatter)[1][:, ::-1][:, :kept].astype(np.float32)


def on_sphere(atoms: Array, rows: Array) -> list[Array]:
    """Both at unit length, after a constant is appended so that a point and its opposite stay apart."""
    offset = float(np.sqrt((atoms**2).sum(1).mean())) / 2 + 1e-6
    extended = (np.column_stack([part, np.full(len(part), offset)]) for part in (atoms, rows))
    return [part / np.linalg.norm(part, axis=1, keepdims=True) for part in extended]


def classify(atoms: Array, atom_classes: Array, rows: Array, classes: int) -> tuple[Array, Array]:
    """Each row's class, by the smallest class residual, and its concentration index, from 0 to 1."""
    residuals, index = class_residuals(atoms, atom_classes, rows, classes)
    return residuals.argmin(1), index


def class_residuals(atoms: Array, atom_classes: Array, rows: Array, classes: int) -> tuple[Array, Array]:
    """What each class's atoms leave of each row, from 0 to about 1, and the row's concentration index."""
    if len(rows) > 4096:
        pieces = np.array_split(rows, 1 + len(rows) // 4096)
        parts = [class_residuals(atoms, atom_classes, part, classes) for part in pieces]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
    atoms, rows = on_sphere(atoms, rows)
    codes = lasso(atoms, rows, PENALTY)
    members = [np.flatnonzero(atom_classes == label) for label in range(classes)]
    residuals = [np.linalg.norm(rows - codes[:, own] @ atoms[own], axis=1) for own in members]
    mass = np.column_stack([np.abs(codes[:, own]).sum(1) for own in members])
    share = mass.max(1) / (mass.sum(1) + 1e-12)
    return np.column_stack(residuals), ((classes * share - 1) / (classes - 1)).clip(0, 1)
