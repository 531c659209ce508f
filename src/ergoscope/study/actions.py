"""Risk and time by action, by tier of a hierarchical label, and by cycle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.timeline import Segment, tiers
from ergoscope.risk.action_risk import RISK_CLASSES, risk_class
from ergoscope.risk.exposure import minutes_per_hour
from ergoscope.risk.levels import level_of
from ergoscope.study.results import Results
from ergoscope.study.time_study import time_statistics

Row = dict[str, Any]


def _frames(time_s: Array, spans: Sequence[tuple[Any, ...]]) -> Array:
    edges = np.searchsorted(time_s, np.array([span[:2] for span in spans]) - 1e-6)
    return np.concatenate([np.arange(a, b) for a, b in edges])


def span_risk(results: Results, spans: Sequence[tuple[Any, ...]], labels: Sequence[str] = ()) -> Row:
    """Measured where the posture is; else inferred from the `labels`, if the model knows their risk."""
    if assessment := results.assessment:
        frames = _frames(assessment.time_s, spans)
        if worst := int(assessment.sustained["reba"][frames].max(initial=0)):
            score, seconds = results.reba[frames], assessment.duration_s[frames]
            median = int(np.quantile(score[score > 0], 0.5, method="higher"))
            minutes = [round(60 * float(seconds[score >= least].sum()) / results.scored_s, 2) for least in (4, 8)]
            risk = {"reba": worst, "reba_median": median, "medium_or_worse": minutes[0], "high_or_worse": minutes[1]}
            return risk | {
                "risk_source": "measured",
                "level": level_of("reba", worst)._asdict(),
                "class": RISK_CLASSES[risk_class(median)],
            }
    known = [results.study.action_risk[label] for label in labels if label in results.study.action_risk]
    if not known:
        return {"reba": None, "risk_source": None}
    share = 60 * sum(span[1] - span[0] for span in spans) / results.study.origin.duration_s
    reba = max(known)
    inferred: Row = {
        "reba": reba,
        "reba_median": reba,
        "risk_source": "inferred",
        "class": RISK_CLASSES[risk_class(reba)],
    }
    inferred |= {"medium_or_worse": round(share * (reba > 3), 2), "high_or_worse": round(share * (reba > 7), 2)}
    return inferred | {"level": level_of("reba", reba)._asdict()}


def _ranked(results: Results, groups: dict[str, list[Segment]]) -> list[Row]:
    """Segments that touch an end of the recording may be cut short, so they stay out of the times if others exist."""
    duration_s, rows = results.study.origin.duration_s, []
    for label, own in groups.items():
        whole = [s for s in own if s.start_s > 0.05 and s.end_s < duration_s - 0.05] or own
        times = time_statistics([s.end_s - s.start_s for s in whole]) | {"count": len(own)}
        share = round(60 * sum(s.end_s - s.start_s for s in own) / duration_s, 2)
        rows.append(
            {"label": label, **times, "minutes_per_hour": share, **span_risk(results, own, [s.label for s in own])}
        )
    return sorted(
        rows,
        key=lambda row: [
            -(row.get(key) or 0) for key in ("high_or_worse", "medium_or_worse", "reba", "minutes_per_hour")
        ],
    )


def action_rows(results: Results) -> list[Row]:
    """Ranked by minutes an hour at high risk or worse, then at medium or worse."""
    groups: dict[str, list[Segment]] = {}
    for segment in results.timeline:
        groups.setdefault(segment.label, []).append(segment)
    return _ranked(results, groups)


def tier_rows(results: Results) -> list[list[Row]]:
    """For each tier of labels like `box / bend / place`, or like `box_bend_place` if all have as many parts."""
    labels = [label for label in results.timeline.labels if label != "other"]
    by_underscore = len({label.count("_") for label in labels}) == 1 and all(
        label.count("_") > 1 and "/" not in label for label in labels
    )
    parts = {label: label.split("_") if by_underscore else tiers(label) for label in labels}
    depth, found = max(map(len, parts.values()), default=0), []
    for tier in range(min(depth, 6) if depth > 1 else 0):
        groups: dict[str, list[Segment]] = {}
        for segment in results.timeline:
            for name in parts.get(segment.label, [])[tier : tier + 1]:
                own = groups.setdefault(name, [])
                if own and own[-1].end_s >= segment.start_s - 1e-6:
                    riskier = max(
                        own[-1].label, segment.label, key=lambda label: results.study.action_risk.get(label, 0)
                    )
                    own[-1] = Segment(own[-1].start_s, segment.end_s, riskier)
                else:
                    own.append(segment)
        found.append(_ranked(results, groups))
    return found


def cycle_summary(results: Results) -> Row:
    rows = [cycle._asdict() | {"duration_s": round(cycle.end_s - cycle.start_s, 2)} for cycle in results.cycles]
    if assessment := results.assessment:
        for row, cycle in zip(rows, results.cycles):
            risk, frames = span_risk(results, [cycle]), _frames(assessment.time_s, [cycle])
            minutes = minutes_per_hour("reba", results.reba[frames], assessment.duration_s[frames])
            row |= {
                "reba": risk["reba"],
                "medium_or_worse": round(float(minutes[2:].sum()), 2) if risk["reba"] else None,
            }
    return time_statistics([row["duration_s"] for row in rows if row["status"] == "complete"]) | {"list": rows}
