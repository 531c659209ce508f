"""The geometry of the charts over time. However long the recording, a chart has few points and keeps its peaks."""

from dataclasses import dataclass

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.quantities import clock
from ergoscope.data.series import durations_s
from ergoscope.data.timeline import Timeline

WIDTH = 1000
_TICK_STEPS_S = (0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)


@dataclass(frozen=True)
class TimeAxis:
    """`duration_s` from `start_s` on, over `WIDTH` columns."""

    duration_s: float
    start_s: float = 0.0

    def x(self, time_s: float) -> float:
        return round(WIDTH * (time_s - self.start_s) / self.duration_s, 1)

    def ticks(self) -> list[tuple[float, str]]:
        step = next(step for step in _TICK_STEPS_S if self.duration_s / step <= 9)
        return [
            (self.x(at), clock(at).removesuffix(".0"))
            for at in np.arange(np.ceil(self.start_s / step) * step, self.start_s + 0.98 * self.duration_s, step)
        ]

    def extremes(self, time_s: Array, values: Array) -> tuple[Array, Array]:
        """The least and the most in each column; NaN where nothing was measured."""
        edges = np.linspace(0, self.duration_s, WIDTH + 1)[:-1]
        shown = slice(max(1, np.searchsorted(time_s, self.start_s + self.duration_s)))
        time_s, values = time_s[shown] - self.start_s, values[shown]
        first = (np.searchsorted(time_s, edges, "right") - 1).clip(0)
        covered = (edges + edges[1] > time_s[first]) & (edges < (time_s + durations_s(time_s))[first] + 1e-6)
        covered |= np.diff(first, append=len(time_s) - 1) > 0
        low, high = (np.where(covered, extreme.reduceat(values, first), np.nan) for extreme in (np.fmin, np.fmax))
        return low, high

    def band(self, time_s: Array, low: Array, high: Array) -> str:
        """An SVG path that fills from `low` to `high`, in a y axis that points up."""
        bottom, top = self.extremes(time_s, low)[0], self.extremes(time_s, high)[1]
        return "".join(
            f"M{x} {-b:.4g}H{x + n}V{-t:.4g}H{x}z" for x, n, (b, t) in _steps(np.column_stack([bottom, top]))
        )

    def bars(self, time_s: Array, values: Array) -> list[tuple[int, int, int]]:
        """The x, width and height of bars that show the most in each column."""
        return [(x, count, int(row[0])) for x, count, row in _steps(self.extremes(time_s, values)[1][:, None])]

    def line(self, time_s: Array, values: Array) -> str:
        """An SVG path through the values, broken where they are unknown."""
        low, high = self.extremes(time_s, values)
        parts, end = [], -1
        for x, count, (bottom, top) in _steps(np.column_stack([low, high]).round(1)):
            parts.append(
                f"{'L' if x == end else 'M'}{x} {-bottom:.4g}V{-top:.4g}" + (f"h{count - 1}" if count > 1 else "")
            )
            end = x + count
        return "".join(parts)

    def ribbon(self, timeline: Timeline) -> list[tuple[int, int, str]]:
        """The x, width and label of each stretch of columns."""
        labels = [*timeline.labels]
        code = np.array([labels.index(segment.label) for segment in timeline] + [np.nan])
        middles = self.start_s + (np.arange(WIDTH) + 0.5) * self.duration_s / WIDTH
        return [(x, count, labels[int(row[0])]) for x, count, row in _steps(code[timeline.index_at(middles), None])]


def _steps(rows: Array) -> list[tuple[int, int, list[float]]]:
    """Runs of equal rows without NaN: where each starts, its length and its row."""
    starts = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(1)])
    runs = zip(starts.tolist(), np.diff(starts, append=len(rows)).tolist(), rows[starts].tolist())
    return [run for run in runs if not np.isnan(run[2]).any()]
