"""From each step's class probabilities to the likeliest run of classes."""

from collections.abc import Sequence

import numpy as np

from ergoscope.activity.interface import softmax
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example

_LEAST_PRIOR_OVERLAP = 0.6
"""A recording is the whole job if this much of its time divides among the classes as the training time does."""
_MOST_BIAS, _PRIOR_WEIGHT = 1.5, 0.85
"""The largest correction to a class's log odds, well below a sure answer's lead of about 5, and the prior's weight."""


def successions(examples: Sequence[Example], classes: Sequence[str]) -> Array:
    """How often each class follows each other."""
    counts = np.zeros((len(classes), len(classes)))
    for example in examples:
        order = [classes.index(segment.label) for segment in example.labels if segment.label in classes]
        np.add.at(counts, (order[:-1], order[1:]), 1)
    np.fill_diagonal(counts, 0)
    return counts


def class_offsets(evidence: Array, shares: Array) -> Array:
    """What to add to each class's log odds over one recording, given its `shares` of the training time.

    A new person or camera shifts the odds of whole classes, so that some steps swallow their look-alikes. Doubtful
    moments are therefore tipped towards the classes that have too little time. Part of a job is left as it is.
    """
    offsets, sample = np.zeros(len(shares)), evidence[:: 1 + len(evidence) // 5000]
    if np.minimum(softmax(sample).mean(0), shares).sum() < _LEAST_PRIOR_OVERLAP:
        return offsets
    for _ in range(30):
        lacking = np.log((shares + 0.01) / (softmax(sample + offsets).mean(0) + 0.01))
        offsets = (offsets + 0.7 * (_PRIOR_WEIGHT * lacking - (1 - _PRIOR_WEIGHT) * offsets)).clip(
            -_MOST_BIAS, _MOST_BIAS
        )
    # The decoder's transitions favour long classes too, so half of the classifier's own preference is taken out.
    return offsets - np.log(shares + 1e-3) / 2


def transitions(counts: Array, mean_steps: Array, smoothing: float) -> Array:
    """Log chances between steps. `smoothing` is the share of changes that ignore the usual order."""
    usual = (counts + 1e-3) / (counts + 1e-3).sum(1, keepdims=True)
    leaving = 1 / np.maximum(mean_steps, 1.5)
    chances = ((1 - smoothing) * usual + smoothing / len(counts)) * leaving[:, None]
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
