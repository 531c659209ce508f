"""Scoring predictions against labels, over the labelled time only."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ergoscope.activity.interface import UNKNOWN, classes_at, sample_step_s
from ergoscope.activity.metrics import matches, segment_scores
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.timeline import Timeline

Scores = dict[str, Any]
"""Figures by name, on their way to one of the types in `results`."""
BACKGROUND, MOST_RATE_HZ = "background", 50


class Outcome(NamedTuple):
    example: Example
    found: Timeline

    def frames(self, classes: Sequence[str]) -> tuple[Array, Array]:
        """True and found classes at the recording's rate, up to 50 Hz.

        A rejection and `other` are the class after the last.
        """
        time_s = np.arange(*self.example.span_s, max(1 / MOST_RATE_HZ, sample_step_s([self.example])))
        truth, found = (frames_of(one, classes, time_s) for one in (self.example.labels, self.found))
        return labelled_frames(truth, found, classes)


def frames_of(timeline: Timeline, classes: Sequence[str], time_s: Array) -> Array:
    """The class of the frames that start at `time_s`."""
    return classes_at(Example("", labels=timeline), classes, time_s + 1e-3)


def labelled_frames(truth: Array, found: Array, classes: Sequence[str]) -> tuple[Array, Array]:
    """Only the frames that have a true class. One for which nothing was found gets the class after the last."""
    return truth[truth != UNKNOWN], np.where(found == UNKNOWN, len(classes), found)[truth != UNKNOWN]


def mean_scores(pairs: Sequence[tuple[Array, Array]], classes: Sequence[str], background: Sequence[str]) -> Scores:
    """The timeline metrics of each recording's `labelled_frames`, averaged."""
    # Saying nothing is wrong for accuracy, but it is not a false segment.
    skipped = [len(classes), *(classes.index(label) for label in background)]
    each = [segment_scores(truth, found, skipped) for truth, found in pairs]
    return {name: float(np.mean([one[name] for one in each])) for name in each[0]}


def background_labels(classes: Sequence[str], *names: str) -> list[str]:
    return [label for label in classes if label.casefold() in map(str.casefold, names)]


def score(outcomes: Sequence[Outcome], classes: Sequence[str], background: Sequence[str] = ()) -> Scores:
    """Means over recordings, in percent; then precision, recall and F over all frames, averaged over the classes."""
    pairs = [pair for outcome in outcomes if len((pair := outcome.frames(classes))[0])]
    size = len(classes) + 1
    truth, found = map(np.concatenate, zip(*pairs))
    confusion = np.bincount(truth * size + found, minlength=size**2).reshape(size, size)[:-1]
    segments = np.sum([[np.bincount(kind, minlength=size) for kind in matches(*pair, 0.25)] for pair in pairs], axis=0)
    return mean_scores(pairs, classes, background) | class_scores(confusion, segments, classes)


def class_scores(confusion: Array, segments: Array, classes: Sequence[str]) -> Scores:
    """`segments` counts, for each class, the true segments, the found ones, and the hits at an IoU of 0.25."""
    hits, present = np.diag(confusion), confusion.sum(1) > 0
    precision, recall = (100 * hits / total.clip(1) for total in (confusion.sum(0)[:-1], confusion.sum(1)))
    columns = {
        "precision": precision,
        "recall": recall,
        "f_score": 2 * precision * recall / (precision + recall).clip(1e-9),
    }
    averages = {name: float(values[present].mean()) for name, values in columns.items()}
    columns |= {
        "segment_precision": 100 * segments[2] / segments[1].clip(1),
        "segment_recall": 100 * segments[2] / segments[0].clip(1),
    }
    per_class = {
        label: {name: round(float(values[i]), 2) for name, values in columns.items()}
        for i, label in enumerate(classes)
        if present[i]
    }
    rejected = 100 * float(confusion[:, -1].sum() / confusion.sum())
    return averages | {
        "rejected": rejected,
        "per_class": per_class,
        "confusion": confusion.tolist(),
        "segments": segments.tolist(),
    }


def over_folds(folds: Sequence[Scores], classes: Sequence[str]) -> Scores:
    """The mean and standard deviation of each figure, with the classes' figures from all folds together."""
    figures = [name for name, value in folds[0].items() if isinstance(value, float)]
    confusion, segments = (np.sum([fold[name] for fold in folds], axis=0) for name in ("confusion", "segments"))
    pooled = class_scores(confusion, segments, classes)
    return {
        **{name: round(float(np.mean([fold[name] for fold in folds])), 2) for name in figures},
        "spread": {name: round(float(np.std([fold[name] for fold in folds])), 2) for name in figures},
        "folds": [{"name": fold["name"]} | {name: round(fold[name], 2) for name in figures} for fold in folds],
        "classes": list(classes),
        **{name: pooled[name] for name in ("per_class", "confusion", "segments")},
    }


def mean_and_spread(scores: list[Scores], classes: Sequence[str], figures: Sequence[str]) -> Scores:
    total = over_folds(scores, classes)
    return {name: f"{total[name]:.1f} ± {total['spread'][name]:.1f}" for name in figures}
