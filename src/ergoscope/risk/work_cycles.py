"""A job's cycles, from its labels or from where its motion recurs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.timeline import OTHER, Timeline

_USUAL = (0.55, 1.7)
"""A cycle outside these multiples of the median was cut short or interrupted."""
_IDLE = 0.2


class Cycle(NamedTuple):
    start_s: float
    end_s: float
    status: str
    """`complete`, `interrupted`, or `partial` at an end of the recording."""


def _time_by_label(timeline: Timeline, edges_s: Array, labels: list[str]) -> Array:
    """(cycles, labels) seconds. Edges fall on the starts of segments."""
    starts, ends = np.array([segment[:2] for segment in timeline]).T
    seconds = np.zeros((len(edges_s) + 1, len(labels)))
    cycle = np.array(np.searchsorted(edges_s, starts, "right"))
    np.add.at(seconds, (cycle, np.array([labels.index(s.label) for s in timeline])), ends - starts)
    return seconds[1:-1]


def cycles_from_labels(timeline: Timeline, duration_s: float) -> list[Cycle]:
    """Cut at the step that gives cycles with the most alike contents, and of near ties the one that comes first."""
    labels, scores = timeline.labels, {}
    for label in set(labels) - {OTHER}:
        starts_s = np.array([segment.start_s for segment in timeline if segment.label == label])
        if len(starts_s) >= 3 and len(labels) > 1:
            seconds = _time_by_label(timeline, starts_s, labels)
            usual = np.median(seconds, 0)
            scores[label] = float(np.minimum(seconds, usual).sum() / np.maximum(seconds, usual).sum()) * min(
                1, (np.ptp(starts_s) + 2 * usual.sum()) / duration_s
            )
    best = max(scores.values(), default=0)
    if best < 0.45:
        return []
    anchor = next(label for label in labels if scores.get(label, 0) >= 0.85 * best)
    starts_s = np.array([segment.start_s for segment in timeline if segment.label == anchor])
    seconds = _time_by_label(timeline, np.r_[starts_s, np.inf], labels)
    usual = np.median(seconds[:-1], 0)
    working_s = seconds[:, [label != OTHER for label in labels]].sum(1)
    edges_s = np.r_[starts_s, timeline.segments[-1].end_s]
    idle_s = np.diff(edges_s) - working_s
    # A cycle at either end is whole if the recording did not cut its outer step short. The last needs every usual step.
    last = labels.index(timeline.segments[-1].label)
    ends_whole = bool(seconds[-1, usual > 0].all() and seconds[-1, last] >= 0.7 * usual[last])
    first = labels.index(anchor)
    cut = int(starts_s[0] < 0.05 and seconds[0, first] < 0.7 * usual[first])
    return _cycles((edges_s if ends_whole else starts_s)[cut:], duration_s, (idle_s - np.median(idle_s))[cut:])


def cycles_from_starts(starts_s: Sequence[float], duration_s: float) -> list[Cycle]:
    return _cycles(np.array(starts_s), duration_s, np.zeros(len(starts_s))) if len(starts_s) > 2 else []


def _cycles(edges_s: Array, duration_s: float, idle_s: Array) -> list[Cycle]:
    median_s = np.median(np.diff(edges_s))
    cycles = [
        Cycle(
            a,
            b,
            "complete" if _USUAL[0] <= (b - a) / median_s <= _USUAL[1] and idle <= _IDLE * median_s else "interrupted",
        )
        for a, b, idle in zip(edges_s[:-1].tolist(), edges_s[1:].tolist(), idle_s)
    ]
    head, tail = Cycle(0.0, cycles[0].start_s, "partial"), Cycle(cycles[-1].end_s, round(duration_s, 2), "partial")
    return [
        cycle
        for cycle in (head, *cycles, tail)
        if cycle.status != "partial" or cycle.end_s - cycle.start_s > 0.05 * median_s
    ]
