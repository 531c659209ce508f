"""One method's scores over one person's frames. Which postures count is decided here and nowhere else.

A posture counts once it lasts 0.15 s and three frames. A briefer peak takes the whole worksheet of the frame beside it,
so that every output shows scores that count, and each score still has a worksheet that gives it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ergoscope.assessments.posture.bounds import ASSUMED, Sheet
from ergoscope.data.arrays import Array
from ergoscope.data.series import cover, gap_after, runs
from ergoscope.risk.posture import lasts

APART_S = 1.0
"""A posture that comes back within this time is the same occurrence."""


@dataclass(frozen=True, repr=False)
class Counting:
    """The scored frames, over which a brief loss of the worker does not break a posture."""

    scored: Array
    time_s: Array
    duration_s: Array
    chosen: Array
    """Frames that count however brief they are."""

    @cached_property
    def frames(self) -> Array:
        return np.flatnonzero(self.scored)

    @cached_property
    def _sums(self) -> tuple[Array, Array, Array]:
        """Before each scored frame: the time that has passed and the chosen frames; and whether a gap follows it."""
        elapsed_s, chosen = (np.r_[0, np.cumsum(values[self.frames])] for values in (self.duration_s, self.chosen))
        return elapsed_s, chosen, gap_after(self.time_s[self.frames])

    def _episodes(self, reached: Array) -> tuple[Array, Array]:
        """The runs of scored frames that count. So does one that fills all the time between two gaps."""
        elapsed_s, chosen, gaps = self._sums
        starts, stops = runs(reached, self.time_s, gaps)
        kept = lasts(stops - starts, elapsed_s[stops] - elapsed_s[starts]) | (chosen[stops] > chosen[starts])
        kept |= gaps[starts - 1] & gaps[stops - 1]
        return starts[kept], stops[kept]

    def cleaned(self, score: Array) -> Array:
        """Without the peaks that are too brief; 0 where there is no score."""
        own, result = score[self.frames], np.zeros_like(score)
        lowered = np.zeros_like(own)
        for level in np.flatnonzero(np.bincount(own)).tolist():
            lowered[cover(*self._episodes(own >= level), len(own))] = level
        result[self.frames] = lowered
        return result

    def highest(self, score: Array) -> int:
        """The same as `cleaned(score).max()`."""
        own = score[self.frames]
        return next((level for level in range(own.max(initial=0), 0, -1) if len(self._episodes(own >= level)[0])), 0)


class Occurrence(NamedTuple):
    times: int
    seconds: float


@dataclass(frozen=True, repr=False)
class Scores:
    name: str
    """The line that holds the result."""
    measured: Sheet
    """Every line of the worksheet in every frame, whether it counts or not."""
    counting: Counting

    @cached_property
    def total(self) -> Array:
        return self.counting.cleaned(self.measured[self.name][ASSUMED])

    @cached_property
    def _replaced(self) -> tuple[Array, Array]:
        """The frames that are too brief to count, and the frame whose worksheet each takes."""
        is_brief = self.counting.scored & (self.measured[self.name][ASSUMED] != self.total)
        brief, others = np.flatnonzero(is_brief), np.flatnonzero(self.counting.scored & ~is_brief)
        place = np.searchsorted(others, brief)
        before, after = others[np.maximum(place - 1, 0)], others[np.minimum(place, len(others) - 1)]
        fits_before, fits_after = (self.total[side] == self.total[brief] for side in (before, after))
        nearer_before = np.abs(brief - before) <= np.abs(after - brief)
        return brief, np.where(fits_before & (nearer_before | ~fits_after), before, after)

    def source(self, frames: Array) -> Array:
        """The frame whose worksheet stands for each of these."""
        brief, sources = self._replaced
        place = np.searchsorted(brief, frames)
        return np.where(np.r_[brief, -1][place] == frames, np.r_[sources, -1][place], frames)

    def line(self, key: str, bound: int = ASSUMED) -> Array:
        """One line per frame; 0 where there is no score."""
        values, (brief, sources) = self.measured[key][bound] * self.counting.scored, self._replaced
        values[brief] = values[sources]
        return values

    @property
    def job_score(self) -> int:
        return int(self.total.max())

    @cached_property
    def worst(self) -> Occurrence:
        """How often the job's score is reached."""
        frames = np.flatnonzero(self.total == self.job_score)
        count = 1 + int((np.diff(self.counting.time_s[frames]) > APART_S + self.counting.duration_s[frames[:-1]]).sum())
        return Occurrence(count, float(self.counting.duration_s[frames].sum()))
