"""One REBA score for each action, in the two ways of Parsa et al. (2019), and that paper's three classes."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array

RULES = ("median", "max-of-means")
RISK_CLASSES = ("safe", "monitor", "attention")


def risk_class(reba: float) -> int:
    """Under 3 is safe, 3 to 7 is to be monitored, and over 7 needs attention."""
    return int(reba >= 3) + int(reba > 7)


def action_risk(recordings: Sequence[tuple[Array, Array]], rule: str) -> dict[str, float]:
    """From each recording's labels and scores per frame, where a score of 0 and an empty label are unknown.

    `median` is the median over the recordings of each one's median. `max-of-means` is the highest of their means, after
    each recording is cut down to 100 evenly spaced frames; an action that this misses everywhere takes its median.
    """
    each: dict[str, list[float]] = {}
    for labels, scores in recordings:
        frames = np.arange(len(scores)) if rule == "median" else np.arange(100) * len(scores) // 100
        frames = frames[(scores[frames] > 0) & (labels[frames] != "")]
        for label in set(labels[frames]):
            own = scores[frames[labels[frames] == label]]
            each.setdefault(label, []).append(float(np.median(own) if rule == "median" else own.mean()))
    found = {
        label: round(float(np.median(own) if rule == "median" else max(own)), 1) for label, own in sorted(each.items())
    }
    return found if rule == "median" else action_risk(recordings, "median") | found
