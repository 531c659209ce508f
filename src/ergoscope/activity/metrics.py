"""Segmentation metrics, as Lea et al. (2017) define them. Each compares two rows of class numbers, one per frame."""

from collections.abc import Collection

import numpy as np
from rapidfuzz.distance import Levenshtein

from ergoscope.data.arrays import Array

OVERLAPS = (10, 25, 50)


def segments_of(frames: Array, background: Collection[int] = ()) -> tuple[Array, Array, Array]:
    """The class, first frame and past-the-last frame of each run that is not background."""
    starts = np.flatnonzero(np.r_[True, frames[1:] != frames[:-1]])
    kept = ~np.isin(frames[starts], list(background))
    return frames[starts][kept], starts[kept], np.r_[starts[1:], len(frames)][kept]


def edit_score(truth: Array, found: Array, background: Collection[int] = ()) -> float:
    return 100 * Levenshtein.normalized_similarity(
        *(segments_of(row, background)[0].tolist() for row in (truth, found))
    )


def matches(truth: Array, found: Array, overlap: float, background: Collection[int] = ()) -> tuple[Array, Array, Array]:
    """The classes of the true segments, of the found ones, and of the found ones that hit.

    A found segment hits the true one of its class that it overlaps most, by IoU, unless another has hit that already.
    """
    true_class, true_start, true_stop = segments_of(truth, background)
    found_class, starts, stops = segments_of(found, background)
    hit = np.zeros(len(true_class), bool)
    for label, start, stop in zip(found_class, starts, stops):
        near = np.arange(np.searchsorted(true_stop, start, "right"), np.searchsorted(true_start, stop))
        near = near[true_class[near] == label]
        common = np.minimum(true_stop[near], stop) - np.maximum(true_start[near], start)
        iou = common / (np.maximum(true_stop[near], stop) - np.minimum(true_start[near], start))
        if iou.max(initial=0) >= overlap:
            hit[near[iou.argmax()]] = True
    return true_class, found_class, true_class[hit]


def segment_scores(truth: Array, found: Array, background: Collection[int] = ()) -> dict[str, float]:
    """Accuracy, edit score and F1 at each overlap, in percent. `background` counts for accuracy only."""
    scores = {"accuracy": 100 * float(np.mean(truth == found)), "edit": edit_score(truth, found, background)}
    for overlap in OVERLAPS:
        true, predicted, hits = map(len, matches(truth, found, overlap / 100, background))
        scores[f"f1_{overlap}"] = 200 * hits / (true + predicted) if true + predicted else 100.0
    return scores
