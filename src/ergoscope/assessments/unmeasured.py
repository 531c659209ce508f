"""What can be said where posture is not measured: the risk of each step as a model knows it, and inclinations."""

from typing import TypedDict

import numpy as np

from ergoscope.assessments.job import Job
from ergoscope.assessments.method import ExposureRow, LevelRow
from ergoscope.assessments.methods.reba import REBA
from ergoscope.data.arrays import Array
from ergoscope.data.series import GAP_S, nearest


class InferredRisk(TypedDict):
    score: int
    level: LevelRow
    share: float
    exposure: list[ExposureRow]


class InclinationRow(TypedDict):
    part: str
    p10_deg: float
    p50_deg: float
    p90_deg: float
    share_over_20_deg: float
    share_over_60_deg: float


def inferred_scores(job: Job, time_s: Array) -> Array:
    """The model's REBA for the action at each time; NaN where it has none."""
    scores = [job.recording.action_risk.get(segment.label, np.nan) for segment in job.timeline]
    return np.array([*scores, np.nan])[job.timeline.index_at(time_s)]


def inferred_risk(job: Job) -> InferredRisk | None:
    if not job.recording.action_risk:
        return None
    time_s = np.arange(0.05, job.duration_s, 0.1)
    score = np.ceil(np.nan_to_num(inferred_scores(job, time_s))).astype(int)
    if found := job.findings:
        frame = nearest(found.time_s, time_s)
        score[found.posture.scored[frame] & (np.abs(found.time_s[frame] - time_s) < GAP_S)] = 0
    if not score.any():
        return None
    return InferredRisk(
        score=int(score.max()),
        level=REBA.level(score.max()).row(),
        share=round(float(np.mean(score > 0)), 3),
        exposure=REBA.exposure(score, np.ones(len(score)), job.hours_per_day),
    )


def inclination_rows(job: Job) -> list[InclinationRow]:
    rows, table = [], job.recording.tables.get("inclination")
    for part, values in zip(table.names, table.values.T) if table else ():
        known = values[np.isfinite(values)]
        low, median, high = (round(float(np.percentile(known, share)), 1) for share in (10, 50, 90))
        over_20, over_60 = (round(float(np.mean(known > limit)), 4) for limit in (20, 60))
        rows.append(
            InclinationRow(
                part=part,
                p10_deg=low,
                p50_deg=median,
                p90_deg=high,
                share_over_20_deg=over_20,
                share_over_60_deg=over_60,
            )
        )
    return rows
