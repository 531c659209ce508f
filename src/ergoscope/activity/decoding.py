"""From each step's class probabilities to the likeliest run of classes."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.example import Example


def successions(examples: Sequence[Example], classes: Sequence[str]) -> Array:
    """How often each class follows each other."""
    counts = np.zeros((len(classes), len(classes)))
    for example in examples:
        order = [classes.index(segment.label) for segment in example.labels if segment.label in classes]
        np.add.at(counts, (order[:-1], order[1:]), 1)
    np.fill_diagonal(counts, 0)
    return counts


def transitions(counts: Array, mean_steps: Array, freedom: float) -> Array:
    """Log chances between steps. `freedom` is the share of changes that ignore the usual order."""
    usual = (counts + 1e-3) / (counts + 1e-3).sum(1, keepdims=True)
    leaving = 1 / np.maximum(mean_steps, 1.5)
    chances = ((1 - freedom) * usual + freedom / len(counts)) * leaving[:, None]
    np.fill_diagonal(chances, 1 - leaving)
    return np.log(chances)


def viterbi(log_likelihood: Array, log_transition: Array) -> tuple[Array, float]:
    """The best path, and its log score."""
    back = np.zeros(log_likelihood.shape, np.int16)
    score, into, every = (
        log_likelihood[0].astype(float),
        np.ascontiguousarray(log_transition.T),
        np.arange(len(log_transition)),
    )
    for step in range(1, len(back)):
        options = into + score
        back[step] = best = options.argmax(1)
        score = options[every, best] + log_likelihood[step]
    path = np.full(len(back), score.argmax())
    for step in range(len(back) - 1, 0, -1):
        path[step - 1] = back[step, path[step]]
    return path, float(score.max())
