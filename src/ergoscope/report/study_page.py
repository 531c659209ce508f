"""report.html: one file that needs no network, and prints."""

from datetime import date
from typing import Any

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES
from ergoscope.report.charts import WIDTH, TimeAxis, label_colours
from ergoscope.report.pages import render
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import LEAST, MOST
from ergoscope.risk.levels import LEVELS, level_of
from ergoscope.risk.thresholds import MEANINGS
from ergoscope.study.results import Results
from ergoscope.study.summary import Summary

_ANGLE_CHARTS = (
    ("Trunk", {"flexion": "trunk_flexion", "twist": "trunk_twist"}, (0, 20, 60)),
    ("Neck", {"flexion": "neck_flexion", "twist": "neck_twist"}, (0, 20)),
    ("Upper arms", {side: f"{side}_upper_arm_flexion" for side in SIDES}, (0, 45, 90)),
    ("Elbows", {side: f"{side}_elbow_flexion" for side in SIDES}, (0, 60, 100)),
    ("Knees", {side: f"{side}_knee_flexion" for side in SIDES}, (0, 30, 60)),
)


def study_page(results: Results, summary: Summary, pictures: list[bytes]) -> str:
    """`pictures` are JPEG, one for each of the summary's postures."""
    return render("study.html", s=summary, pictures=pictures, meanings=MEANINGS, today=date.today(), **charts(results))


def charts(results: Results) -> dict[str, Any]:
    axis, assessment = TimeAxis(results.study.origin.duration_s), results.assessment
    return {
        "axis": axis,
        "ribbon": axis.ribbon(results.timeline),
        "label_colours": label_colours(results.timeline.labels),
        "risk_charts": {method: risk_chart(axis, assessment, method) for method in LEVELS} if assessment else {},
        "angle_charts": _angle_charts(axis, results),
        "inferred_chart": _inferred_chart(axis, results),
    }


def _inferred_chart(axis: TimeAxis, results: Results) -> dict[str, Any]:
    time_s = np.linspace(0, axis.duration_s, 20 * WIDTH, endpoint=False)
    bars = axis.bars(time_s, np.ceil(results.inferred(time_s))) if results.study.action_risk else []
    return {
        "bars": [(*bar, level_of("reba", bar[2]).severity) for bar in bars],
        "range": "",
        "top": 15,
        "guides": [4, 8, 11],
    }


def risk_chart(axis: TimeAxis, assessment: Assessment, method: str) -> dict[str, Any]:
    def known(score: Array) -> Array:
        return np.where(assessment.scored, score, np.nan)

    bars = axis.bars(assessment.time_s, known(assessment.score(method)))
    return {
        "bars": [(*bar, level_of(method, bar[2]).severity) for bar in bars],
        "range": axis.band(assessment.time_s, *(known(assessment.score(method, bound)) for bound in (LEAST, MOST))),
        "top": LEVELS[method][-1].last,
        "guides": [level.first for level in LEVELS[method][2:]],
    }


def _angle_charts(axis: TimeAxis, results: Results) -> list[dict[str, Any]]:
    wanted: list[tuple[str, Array, dict[str, Array], tuple[int, ...]]] = []
    if found := results.assessment:
        angle = found.findings.posture.angle
        wanted += [
            (title, found.time_s, {k: angle[v] for k, v in names.items()}, guides)
            for title, names, guides in _ANGLE_CHARTS
        ]
    if table := results.study.tables.get("inclination"):
        wanted += [
            (name.replace("_", " ").capitalize(), table.time_s, {"inclination": values}, (0, 20, 60))
            for name, values in zip(table.names, table.values.T)
        ]
    drawn = []
    for title, time_s, series, guides in wanted:
        values = list(series.values())
        if np.isfinite(values).any():
            low, high = min(np.nanmin(values), 0) - 8, max(np.nanmax(values), guides[-1]) + 8
            lines = {label: axis.line(time_s, own) for label, own in series.items()}
            drawn.append({"title": title, "lines": lines, "guides": guides, "low": round(low), "high": round(high)})
    return drawn
