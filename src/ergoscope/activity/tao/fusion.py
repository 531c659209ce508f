"""The four rules that join several classifiers' probabilities."""

import numpy as np

from ergoscope.data.arrays import Array, known_mean

RULES = ("average", "maximum", "weighted-average", "weighted-maximum")
TOP_K = 3


def informativity(probabilities: Array) -> Array:
    """0 when the top candidates are equally likely, and 1 when one is certain. They are renormalised first."""
    from scipy.special import entr

    top = np.sort(probabilities)[..., -TOP_K:] + 1e-12
    top = top / top.sum(-1, keepdims=True)
    return 1 - entr(top).sum(-1, keepdims=True) / np.log(top.shape[-1])


def fuse(probabilities: Array, rule: str) -> Array:
    """(modalities, windows, classes) to (windows, classes). A modality that is NaN has no say."""
    weighted = probabilities * informativity(probabilities) if rule.startswith("weighted") else probabilities
    return np.fmax.reduce(weighted) if rule.endswith("maximum") else known_mean(weighted, 0)
