"""The page of an evaluation: its figures, its confusion matrix, and truth against prediction."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ergoscope.data.blocks import Block, Card, Chart, Figures, Lines, Ribbon, Section, Table
from ergoscope.data.example import Example
from ergoscope.data.text import Text, soft
from ergoscope.data.timeline import Timeline
from ergoscope.report.pages import render

MOST_RECORDINGS, MOST_SENSORS = 24, 8
_FIGURES = {"accuracy": "Accuracy", "edit": "Edit score", **{f"f1_{iou}": f"F1 at {iou}" for iou in (10, 25, 50)}}
_FIGURES["rejected"] = "Rejected"


def evaluation_page(scores: Mapping[str, Any], outcomes: Sequence[tuple[Example, Timeline]]) -> str:
    figures: dict[str, Text] = {
        label: [f"{scores[name]:.1f}", soft(f" ± {scores['spread'][name]:.1f}" if scores["spread"][name] else "")]
        for name, label in _FIGURES.items()
    }
    below: list[Block] = [Section(title, "", [Card([_table(rows)])]) for title, rows in scores["tables"].items()]
    worst = sorted(outcomes, key=lambda outcome: _accuracy(*outcome))[:MOST_RECORDINGS]
    cards = [_recording(*outcome) for outcome in worst]
    below.append(Section("Truth against prediction", "The least accurate recordings first.", cards))
    return render("evaluation.html", e=scores, above=[Card([Figures(figures)])], below=below)


def _table(rows: Sequence[Mapping[str, object]]) -> Table:
    return Table([name.replace("_", " ") for name in rows[0]], [list(map(str, row.values())) for row in rows])


def _accuracy(example: Example, found: Timeline) -> float:
    time_s = np.linspace(*example.span_s, 500, endpoint=False)
    truth = example.labels.label_at(time_s)
    return 100 * float(((truth == found.label_at(time_s)) & (truth != "")).sum() / max(1, (truth != "").sum()))


def _recording(example: Example, found: Timeline) -> Card:
    lanes: list[Ribbon | Lines] = [Ribbon("Truth", example.labels), Ribbon("Prediction", found)]
    if imu := example.imu:
        names = [imu.of(sensor)[0] for sensor in imu.sensors[:MOST_SENSORS]]
        lanes += [Lines("", imu.time_s, {name: imu.columns([name])[:, 0]}, height=44) for name in names]
    start_s, end_s = example.span_s
    return Card([Chart(end_s - start_s, lanes, start_s)], f"{example.name} · {_accuracy(example, found):.0f}% right")
