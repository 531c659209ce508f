"""The page of an evaluation: its figures, its confusion matrix, and truth against prediction."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.data.example import Example
from ergoscope.data.timeline import Timeline
from ergoscope.report.charts import TimeAxis, label_colours
from ergoscope.report.pages import render

MOST_RECORDINGS = 24


def evaluation_page(scores: dict[str, Any], outcomes: Sequence[tuple[Example, Timeline]]) -> str:
    def accuracy(outcome: tuple[Example, Timeline]) -> float:
        time_s = np.linspace(*outcome[0].span_s, 500, endpoint=False)
        truth, found = outcome[0].labels.label_at(time_s), outcome[1].label_at(time_s)
        return 100 * float(((truth == found) & (truth != "")).sum() / max(1, (truth != "").sum()))

    recordings = [
        _recording(*outcome) | {"accuracy": accuracy(outcome)}
        for outcome in sorted(outcomes, key=accuracy)[:MOST_RECORDINGS]
    ]
    return render("evaluation.html", e=scores, recordings=recordings, label_colours=label_colours(scores["classes"]))


def _recording(example: Example, found: Timeline) -> dict[str, Any]:
    start_s, end_s = example.span_s
    axis, signals = TimeAxis(end_s - start_s, start_s), {}
    for sensor in example.imu.sensors[:8] if example.imu else ():
        assert example.imu is not None
        name = example.imu.of(sensor)[0]
        values = example.imu.columns([name])[:, 0]
        if np.isfinite(values).any():
            signals[name] = {
                "path": axis.line(example.imu.time_s, values),
                "low": np.nanmin(values) - 1,
                "high": np.nanmax(values) + 1,
            }
    truth, predicted = (axis.ribbon(timeline) for timeline in (example.labels, found))
    return {"name": example.name, "axis": axis, "truth": truth, "found": predicted, "signals": signals}
