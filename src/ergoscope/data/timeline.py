"""Labelled spans of time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import durations_s, gap_after

OTHER = "other"
"""The label of time that is unlike any trained step."""


class Segment(NamedTuple):
    start_s: float
    end_s: float
    label: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Timeline:
    """Half-open segments in order, which do not overlap. Time between them is unlabelled."""

    segments: tuple[Segment, ...] = ()

    def __post_init__(self) -> None:
        edges = [edge for segment in self.segments for edge in segment[:2]]
        if (np.diff(edges) < -1e-9).any():
            raise ValueError("segments must be in order and must not overlap")

    @classmethod
    def of(cls, segments: Iterable[Segment]) -> "Timeline":
        return cls(tuple(sorted(segments)))

    @classmethod
    def from_frames(cls, time_s: Array, labels: Array, confidence: Array | None = None) -> "Timeline":
        """Join frames with the same label. An empty label is unlabelled."""
        stops = np.flatnonzero(gap_after(time_s) | (labels != np.roll(labels, -1))) + 1
        starts = np.r_[0, stops[:-1]]
        end_s = np.where(gap_after(time_s), time_s + durations_s(time_s), np.roll(time_s, -1))
        sure = np.ones(len(starts)) if confidence is None else np.add.reduceat(confidence, starts) / (stops - starts)
        rows = zip(time_s[starts].tolist(), end_s[stops - 1].tolist(), labels[starts].tolist(), sure.tolist())
        return cls(tuple(Segment(*row) for row in rows if row[2]))

    def __iter__(self) -> Iterator[Segment]:
        return iter(self.segments)

    def __len__(self) -> int:
        return len(self.segments)

    @property
    def labels(self) -> list[str]:
        """Each label once, in order of first appearance."""
        return list(dict.fromkeys(segment.label for segment in self))

    def index_at(self, time_s: Array) -> Array:
        """The segment at each time; -1 where there is none."""
        starts, ends = np.array([segment[:2] for segment in self] + [(np.inf, -np.inf)]).T
        index = np.searchsorted(starts, time_s + 1e-6, "right") - 1
        return np.where(time_s + 1e-6 < ends[index], index, -1)

    def label_at(self, time_s: Array) -> Array:
        """The label at each time, as objects; empty where there is none."""
        return np.array([segment.label for segment in self] + [""], object)[self.index_at(time_s)]

    def painted(self, start_s: float, end_s: float, label: str) -> "Timeline":
        """This timeline with one span given a new label, or cleared by an empty one."""
        before = [old._replace(end_s=min(old.end_s, start_s)) for old in self if old.start_s < start_s]
        after = [old._replace(start_s=max(old.start_s, end_s)) for old in self if old.end_s > end_s]
        return Timeline((*before, *([Segment(start_s, end_s, label)] if label else []), *after))


def tiers(label: str) -> list[str]:
    """`box / bend / place` as its three parts."""
    return [part.strip() for part in label.split("/")]


def is_part_of(label: str, group: str) -> bool:
    """Whether `label` is `group` or lies below it, in any letter case."""
    wanted = tiers(group.casefold())
    return tiers(label.casefold())[: len(wanted)] == wanted
