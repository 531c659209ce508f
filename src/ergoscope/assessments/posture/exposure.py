"""From a score per frame to a job's score. The rule is defined here and nowhere else.

A job's score is that of its worst posture held for a second or recurring each cycle.
Scores here are whole numbers, and 0 where a frame has none.
"""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import cover, durations_s, gap_after, runs, window_sum
from ergoscope.risk.cycles import period_s

HELD_S = 1.0
GLIMPSE_S = 0.15
"""A recurring posture must last this long each time, so that a one-frame fault never counts."""
LONGEST_CYCLE_S = 300.0


def counted(score: Array, time_s: Array, cycles: Array) -> Array:
    """For each frame, the highest score that it helps to hold for a second, or to reach in three cycles in a row."""
    elapsed = np.r_[0, np.cumsum(durations_s(time_s))]
    gaps = gap_after(time_s)
    starts, stops = runs(score > 0, time_s, gaps)
    held_s = min(HELD_S, (elapsed[stops] - elapsed[starts]).max(initial=0))
    edges = cycles[period_s(cycles, time_s) <= LONGEST_CYCLE_S][:, ::2].T
    result = np.zeros_like(score)
    for level in range(1, int(score.max()) + 1):
        starts, stops = runs(score >= level, time_s, gaps)
        lasts_s = elapsed[stops] - elapsed[starts] + 1e-6
        held, seen = lasts_s >= held_s, (lasts_s >= GLIMPSE_S) & (stops - starts > 1)
        # Each cycle needs an episode of its own, whose middle lies within it.
        if (seen & ~held).any():
            before = np.searchsorted((starts + stops)[seen] // 2, edges)
            recurs = before[:, (np.diff(before, axis=0) > 0).all(0)]
            held[seen] |= cover(recurs[0], recurs[-1], int(seen.sum()))
        result[cover(starts[held], stops[held], len(score))] = level
    return result


def worst_frames(score: Array, sustained: Array, time_s: Array, kind: Array, count: int) -> list[int]:
    """The middle frames of the worst sustained episodes, worst first. `sustained` comes from `counted`.

    Each `kind` of posture is shown once, so that one lift does not fill the list with its repeats.
    """
    free = sustained > 0
    chosen: list[int] = []
    while free.any() and len(chosen) < count:
        top = sustained[free].max()
        starts, stops = runs(free & (sustained == top), time_s)
        longest = (stops - starts).argmax()
        episode = np.arange(starts[longest], stops[longest])
        typical = episode[score[episode] == score[episode].min()]
        chosen.append(int(typical[np.abs(typical - episode.mean()).argmin()]))
        # The slopes into and out of such a posture belong to it.
        alike = kind == kind[chosen[-1]]
        free &= window_sum(alike & (sustained >= top - 1), time_s, HELD_S, HELD_S) == 0
        free &= ~alike & (sustained > 1)
    return chosen
