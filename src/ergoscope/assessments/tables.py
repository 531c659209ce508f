"""An assessment as tables, by the names of their CSV files."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.job import Job
from ergoscope.assessments.method import Rows
from ergoscope.assessments.posture.bounds import ASSUMED, HIGH, LEAST, LOW, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.registry import methods, posture_methods
from ergoscope.assessments.unmeasured import inferred_scores
from ergoscope.data.arrays import Array
from ergoscope.data.signals import resample
from ergoscope.data.timeline import Timeline

_STANCES = ("sitting", "walking", "kneeling", "one_leg")
_ENDS = {"": ASSUMED, "_min": LEAST, "_max": MOST, "_low": LOW, "_high": HIGH}
_ESTIMATED = {
    "neck": "neck_flexion",
    "left_arm": "left_elbow_flexion",
    "right_arm": "right_elbow_flexion",
    "legs": "legs",
}
_UNMEASURED_RATE_HZ = 10


def all_tables(assessment: Assessment) -> dict[str, pl.DataFrame]:
    own = {name: _listed([], columns) for method in methods() for name, columns in method.tables.items()}
    for outcome in assessment.outcomes.values():
        own |= {name: _listed(rows, []) for name, rows in outcome.tables.items() if rows}
    actions = [{name: value for name, value in row.items() if name != "level"} for row in assessment.actions]
    return {
        "frames": frames_table(assessment),
        "segments": _segments_table(assessment.job),
        "actions": _listed(actions, ["label"]),
        "cycles": _listed(assessment.cycles["list"], ["start_s", "end_s", "status", "duration_s"]),
        **own,
    }


def _listed(rows: Rows, columns_if_empty: Sequence[str]) -> pl.DataFrame:
    if not rows:
        return pl.DataFrame(schema=dict.fromkeys(columns_if_empty, pl.String))
    return pl.DataFrame(rows, infer_schema_length=None)


def _identity(person: int, time_s: Array, timeline: Timeline) -> list[pl.Series]:
    labels = pl.Series("activity", [segment.label for segment in timeline] + [None], dtype=pl.String)
    return [
        pl.Series("time_s", time_s.round(6)),
        pl.repeat(person, len(time_s), dtype=pl.Int32, eager=True).alias("person"),
        labels.gather(timeline.index_at(time_s)),
    ]


def frames_table(assessment: Assessment) -> pl.DataFrame:
    job, origin = assessment.job, assessment.job.recording.origin
    if job.people:
        worker, *others = (_frames(person, *own) for person, own in job.people.items())
        added = [column for outcome in assessment.outcomes.values() for column in outcome.frames.items()]
        worker = worker.with_columns(pl.Series(name, values, nan_to_null=True) for name, values in added)
        table = pl.concat([worker, *others], how="diagonal")
    else:
        time_s = np.arange(0, origin.duration_s, 1 / min(origin.rate_hz, _UNMEASURED_RATE_HZ))
        table = pl.DataFrame(_identity(origin.person, time_s, job.timeline))
        table = table.with_columns(pl.lit(None, pl.Int16).alias(LEAD.name))
    time_s, unmeasured = table["time_s"].to_numpy(), pl.col(LEAD.name).is_null() & (pl.col("person") == origin.person)
    if job.recording.action_risk:
        inferred = pl.Series(inferred_scores(job, time_s), nan_to_null=True)
        table = table.with_columns(pl.when(unmeasured).then(inferred).alias(f"{LEAD.name}_inferred"))
    if leaning := job.recording.tables.get("inclination"):
        angles = resample(leaning.values, leaning.time_s, time_s).round(1).T
        table = table.with_columns(
            pl.Series(f"{name}_inclination_deg", values, nan_to_null=True)
            for name, values in zip(leaning.names, angles)
        )
    return table


def _frames(person: int, found: Findings, timeline: Timeline) -> pl.DataFrame:
    posture, each = found.posture, {method: method.scores(found) for method in posture_methods()}
    scores: dict[str, Array] = {}
    for method, own in each.items():
        scores |= {method.name + end: own.line(method.name, row) for end, row in _ENDS.items()} | method.code_columns(
            own
        )
    scores |= {key: own.line(key) for own in each.values() for key in own.measured if key not in scores}
    scores |= {f"{part}_estimated": posture.estimated[name] for part, name in _ESTIMATED.items()}
    return pl.DataFrame(scores).select(
        *_identity(person, posture.time_s, timeline),
        *(pl.Series(f"{name}_deg", values, pl.Float32, nan_to_null=True) for name, values in posture.angle.items()),
        *(pl.Series(name, posture.sign[name], nan_to_null=True).cast(pl.Int8) for name in _STANCES),
        pl.when(pl.Series(found.scored)).then(pl.all().cast(pl.Int16)).name.keep(),
    )


def _segments_table(job: Job) -> pl.DataFrame:
    """A segment's risk is that of its worst posture, as a job's is."""
    worker, risks, lead = job.recording.origin.person, job.recording.action_risk, LEAD.name
    rows = [row for person, own in job.people.items() for row in _measured_segments(person, *own)]
    rows = rows or [{"person": worker, **segment._asdict(), "scored_share": 0.0} for segment in job.timeline]
    for row in rows:
        if lead not in row and row["person"] == worker and row["label"] in risks:
            row |= {lead: int(np.ceil(risks[str(row["label"])])), "risk_source": "inferred"}
        if isinstance(score := row.get(lead), int):
            row[f"{lead}_level"] = LEAD.level(score).name
    scores = [lead, f"{lead}_min", f"{lead}_max", f"{lead}_median", *(method.name for method in posture_methods())]
    columns = {"person": pl.Int32, "start_s": pl.Float64, "end_s": pl.Float64, "label": pl.String}
    columns |= {"confidence": pl.Float64, "scored_share": pl.Float64, "risk_source": pl.String}
    columns |= (
        dict.fromkeys(scores, pl.Int8)
        | {f"{lead}_level": pl.String}
        | dict.fromkeys((f"{lead}_low", f"{lead}_high"), pl.Int8)
    )
    return pl.DataFrame(rows, columns).with_columns(pl.col(pl.Float64).round(4))


def _measured_segments(person: int, found: Findings, timeline: Timeline) -> list[dict[str, object]]:
    lead, seen_s = LEAD.scores(found), found.duration_s * found.scored
    worst = {method.name: method.scores(found).total for method in posture_methods()}
    worst |= {lead.name + end: lead.line(lead.name, row) for end, row in _ENDS.items()}
    rows: list[dict[str, object]] = []
    for segment in timeline:
        frames = slice(*np.searchsorted(found.time_s, np.array(segment[:2]) - 1e-6))
        share = min(1.0, float(seen_s[frames].sum()) / (segment.end_s - segment.start_s))
        rows.append({"person": person, **segment._asdict(), "scored_share": share})
        if lead.total[frames].any():
            known = np.sort(lead.total[frames][lead.total[frames] > 0])
            rows[-1] |= {name: int(values[frames].max()) for name, values in worst.items()}
            rows[-1] |= {f"{lead.name}_median": int(known[len(known) // 2]), "risk_source": "measured"}
    return rows
