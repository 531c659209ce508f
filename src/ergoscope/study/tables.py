"""A study's results as tables."""

import numpy as np
import polars as pl

from ergoscope.data.signals import resample
from ergoscope.data.timeline import Timeline
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST
from ergoscope.risk.levels import METHODS, level_of
from ergoscope.risk.owas import DIGITS
from ergoscope.study.results import Results
from ergoscope.study.summary import Summary

_STANCES = ("sitting", "walking", "kneeling", "one_leg")
_SEGMENT_COLUMNS = {"person": pl.Int32, "start_s": pl.Float64, "end_s": pl.Float64, "label": pl.String}
_SEGMENT_COLUMNS |= {"confidence": pl.Float64, "scored_share": pl.Float64, "risk_source": pl.String}
_SEGMENT_COLUMNS |= dict.fromkeys(("reba", "reba_min", "reba_max", "reba_median", "rula", "owas"), pl.Int8)
_SEGMENT_COLUMNS |= {"reba_level": pl.String}
_LIFT_COLUMNS = ("start_s", "end_s", "kind", "load", "weight_limit", "lifting_index", "limiting")
_UNMEASURED_RATE_HZ = 10


def all_tables(results: Results, summary: Summary) -> dict[str, pl.DataFrame]:
    """By the name of their CSV file."""

    def listed(rows: list[Summary], columns: tuple[str, ...], *dropped: str) -> pl.DataFrame:
        flat = [{name: value for name, value in row.items() if name not in dropped} for row in rows]
        return (
            pl.DataFrame(flat, infer_schema_length=None)
            if flat
            else pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        )

    return {
        "frames": _frames_table(results),
        "segments": _segments_table(results),
        "actions": listed(summary["actions"], ("label",), "level"),
        "cycles": listed(summary["cycles"]["list"], ("start_s", "end_s", "status", "duration_s")),
        "lifts": listed(summary.get("lifting", {}).get("lifts", []), _LIFT_COLUMNS, "severity"),
    }


def _identity(person: int, time_s: np.ndarray, timeline: Timeline) -> list[pl.Series]:
    labels = pl.Series("activity", [segment.label for segment in timeline] + [None], dtype=pl.String)
    return [
        pl.Series("time_s", time_s.round(6)),
        pl.repeat(person, len(time_s), dtype=pl.Int32, eager=True).alias("person"),
        labels.gather(timeline.index_at(time_s)),
    ]


def _frames_table(results: Results) -> pl.DataFrame:
    origin = results.study.origin
    if results.people:
        table = pl.concat([_frames(person, *scores) for person, scores in results.people.items()])
    else:
        time_s = np.arange(0, origin.duration_s, 1 / min(origin.rate_hz, _UNMEASURED_RATE_HZ))
        table = pl.DataFrame(_identity(origin.person, time_s, results.timeline)).with_columns(
            reba=pl.lit(None, pl.Int16)
        )
    time_s, unmeasured = table["time_s"].to_numpy(), pl.col("reba").is_null() & (pl.col("person") == origin.person)
    if results.study.action_risk:
        table = table.with_columns(
            reba_inferred=pl.when(unmeasured).then(pl.Series(results.inferred(time_s), nan_to_null=True))
        )
    if leaning := results.study.tables.get("inclination"):
        angles = resample(leaning.values, leaning.time_s, time_s).round(1).T
        table = table.with_columns(
            pl.Series(f"{name}_inclination_deg", values, nan_to_null=True)
            for name, values in zip(leaning.names, angles)
        )
    return table


def _frames(person: int, assessment: Assessment, timeline: Timeline) -> pl.DataFrame:
    posture, sheet = assessment.findings.posture, assessment.sheet
    scores = {
        f"{m}{end}": sheet[m][row] for m in METHODS for end, row in (("", ASSUMED), ("_min", LEAST), ("_max", MOST))
    }
    scores["owas_code"] = sum(
        sheet[f"owas_{name}"][0] * np.int16(10 ** (3 - place)) for place, name in enumerate(DIGITS)
    )
    scores |= {name: values[ASSUMED] for name, values in sheet.items() if name not in scores}
    return pl.DataFrame(scores).select(
        *_identity(person, posture.time_s, timeline),
        *(pl.Series(f"{name}_deg", values, pl.Float32, nan_to_null=True) for name, values in posture.angle.items()),
        *(pl.Series(name, posture.sign[name], nan_to_null=True).cast(pl.Int8) for name in _STANCES),
        pl.when(pl.Series(assessment.scored)).then(pl.all().cast(pl.Int16)).name.keep(),
    )


def _segments_table(results: Results) -> pl.DataFrame:
    """A segment's risk is that of its worst sustained posture, as a job's is."""
    worker, rows = results.study.origin.person, []
    for person, (assessment, timeline) in results.people.items():
        rows += _measured_segments(person, assessment, timeline)
    rows = rows or [{"person": worker, **segment._asdict(), "scored_share": 0.0} for segment in results.timeline]
    for row in rows:
        if "reba" not in row and row["person"] == worker and row["label"] in results.study.action_risk:
            row |= {"reba": int(np.ceil(results.study.action_risk[row["label"]])), "risk_source": "inferred"}
        if "reba" in row:
            row["reba_level"] = level_of("reba", row["reba"]).name
    return pl.DataFrame(rows, _SEGMENT_COLUMNS).with_columns(pl.col(pl.Float64).round(4))


def _measured_segments(person: int, assessment: Assessment, timeline: Timeline) -> list[Summary]:
    sustained = {method: assessment.sustained[method] for method in METHODS}
    sustained |= {"reba_min": assessment.bounds["reba"][0], "reba_max": assessment.bounds["reba"][1]}
    score, seen_s, rows = assessment.score("reba"), assessment.duration_s * assessment.scored, []
    for segment in timeline:
        frames = slice(*np.searchsorted(assessment.time_s, np.array(segment[:2]) - 1e-6))
        share = min(1.0, float(seen_s[frames].sum()) / (segment.end_s - segment.start_s))
        rows.append({"person": person, **segment._asdict(), "scored_share": share})
        if sustained["reba"][frames].any():
            known = np.sort(score[frames][score[frames] > 0])
            rows[-1] |= {name: int(values[frames].max()) for name, values in sustained.items()}
            rows[-1] |= {"reba_median": int(known[len(known) // 2]), "risk_source": "measured"}
    return rows
