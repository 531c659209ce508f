"""Risk and time by action, by tier of a hierarchical label, and by cycle."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

import numpy as np

from ergoscope.assessments.job import Job
from ergoscope.assessments.method import LevelRow
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.methods.reba.action_risk import RISK_CLASSES, risk_class
from ergoscope.data.arrays import Array
from ergoscope.data.timeline import OTHER, Segment, tiers
from ergoscope.risk.work_cycles import Cycle


class Times(TypedDict):
    count: int
    min_s: float | None
    q1_s: float | None
    median_s: float | None
    q3_s: float | None
    max_s: float | None


Risk = TypedDict(
    "Risk",
    {
        "reba": float | None,
        "risk_source": str | None,
        "reba_median": NotRequired[float],
        "medium_or_worse": NotRequired[float],
        "high_or_worse": NotRequired[float],
        "level": NotRequired[LevelRow],
        "class": NotRequired[str],
    },
)


class ActionRow(Times, Risk):
    label: str
    minutes_per_hour: float


class CycleRow(TypedDict):
    start_s: float
    end_s: float
    status: str
    duration_s: float
    reba: NotRequired[float | None]
    medium_or_worse: NotRequired[float | None]


class CycleFigures(Times):
    list: list[CycleRow]


def _times(seconds: Sequence[float], count: int) -> Times:
    low, q1, median, q3, high = np.percentile(seconds, range(0, 101, 25)).round(2).tolist() if seconds else [None] * 5
    return Times(count=count, min_s=low, q1_s=q1, median_s=median, q3_s=q3, max_s=high)


def _frames(time_s: Array, spans: Sequence[Segment | Cycle]) -> Array:
    edges = np.searchsorted(time_s, np.array([span[:2] for span in spans]) - 1e-6)
    return np.concatenate([np.arange(a, b) for a, b in edges])


def _observed_s(job: Job) -> float:
    """The time that steps' minutes an hour are shares of: all of it, less what is neither labelled nor scored."""
    if (found := job.findings) is None:
        return job.duration_s
    unlabelled_s = found.duration_s[found.scored & (job.timeline.index_at(found.time_s) < 0)].sum()
    return float(sum(one.end_s - one.start_s for one in job.timeline) + unlabelled_s)


def _span_risk(job: Job, spans: Sequence[Segment | Cycle], share: float, labels: Sequence[str] = ()) -> Risk:
    """Measured where the posture is; else inferred from the `labels`, if the model knows their risk.

    `share` is the spans' minutes an hour. Their unscored time is taken to be like their scored time.
    """
    if found := job.findings:
        frames = _frames(found.time_s, spans)
        frames = frames[found.scored[frames]]
        if len(frames):
            score, seconds = REBA.scores(found).total[frames], found.duration_s[frames]
            worst, median = int(score.max()), int(np.quantile(score, 0.5, method="higher"))
            medium, high = (round(share * float(np.average(score >= least, weights=seconds)), 2) for least in (4, 8))
            return {
                "reba": worst,
                "reba_median": median,
                "medium_or_worse": medium,
                "high_or_worse": high,
                "risk_source": "measured",
                "level": REBA.level(worst).row(),
                "class": RISK_CLASSES[risk_class(median)],
            }
    known = [job.recording.action_risk[label] for label in labels if label in job.recording.action_risk]
    if not known:
        return {"reba": None, "risk_source": None}
    reba = max(known)
    return {
        "reba": reba,
        "reba_median": reba,
        "risk_source": "inferred",
        "class": RISK_CLASSES[risk_class(reba)],
        "medium_or_worse": round(share * (reba > 3), 2),
        "high_or_worse": round(share * (reba > 7), 2),
        "level": REBA.level(reba).row(),
    }


def _ranked(job: Job, groups: dict[str, list[Segment]]) -> list[ActionRow]:
    """Segments that touch an end of the recording may be cut short, so they stay out of the times if others exist."""
    rows: list[ActionRow] = []
    observed_s = _observed_s(job)
    for label, own in groups.items():
        whole = [s for s in own if s.start_s > 0.05 and s.end_s < job.duration_s - 0.05] or own
        share = 60 * sum(s.end_s - s.start_s for s in own) / observed_s
        rows.append(
            {
                "label": label,
                **_times([s.end_s - s.start_s for s in whole], len(own)),
                "minutes_per_hour": round(share, 2),
                **_span_risk(job, own, share, [s.label for s in own]),
            }
        )

    def harm(row: ActionRow) -> tuple[float, ...]:
        return row.get("high_or_worse", 0), row.get("medium_or_worse", 0), row["reba"] or 0, row["minutes_per_hour"]

    return sorted(rows, key=harm, reverse=True)


def action_rows(job: Job) -> list[ActionRow]:
    """Ranked by minutes an hour at high risk or worse, then at medium or worse."""
    groups: dict[str, list[Segment]] = {}
    for segment in job.timeline:
        groups.setdefault(segment.label, []).append(segment)
    return _ranked(job, groups)


def tier_rows(job: Job) -> list[list[ActionRow]]:
    """For each tier of labels like `box / bend / place`, or like `box_bend_place` if all have as many parts."""
    labels, risks = [label for label in job.timeline.labels if label != OTHER], job.recording.action_risk
    by_underscore = len({label.count("_") for label in labels}) == 1 and all(
        label.count("_") > 1 and "/" not in label for label in labels
    )
    parts = {label: label.split("_") if by_underscore else tiers(label) for label in labels}
    depth, found = max(map(len, parts.values()), default=0), []
    for tier in range(min(depth, 6) if depth > 1 else 0):
        groups: dict[str, list[Segment]] = {}
        for segment in job.timeline:
            for name in parts.get(segment.label, [])[tier : tier + 1]:
                own = groups.setdefault(name, [])
                if own and own[-1].end_s >= segment.start_s - 1e-6:
                    riskier = max(own[-1].label, segment.label, key=lambda label: risks.get(label, 0))
                    own[-1] = Segment(own[-1].start_s, segment.end_s, riskier)
                else:
                    own.append(segment)
        found.append(_ranked(job, groups))
    return found


def cycle_figures(job: Job) -> CycleFigures:
    rows = [CycleRow(start_s=a, end_s=b, status=status, duration_s=round(b - a, 2)) for a, b, status in job.cycles]
    for row, cycle in zip(rows, job.cycles if job.findings else ()):
        risk = _span_risk(job, [cycle], 60)
        row["reba"], row["medium_or_worse"] = risk["reba"], risk.get("medium_or_worse")
    complete = [row["duration_s"] for row in rows if row["status"] == "complete"]
    return {**_times(complete, len(complete)), "list": rows}
