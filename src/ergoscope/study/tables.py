"""A study's scores as tables: a row per frame, and a row per segment."""

import numpy as np
import polars as pl

from ergoscope.data.timeline import Timeline
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST
from ergoscope.risk.levels import METHODS, level_of
from ergoscope.risk.owas import DIGITS
from ergoscope.study.results import Results

_STANCES = ("sitting", "walking", "kneeling", "one_leg")
_SEGMENT_COLUMNS = {"person": pl.Int32, "start_s": pl.Float64, "end_s": pl.Float64, "label": pl.String}
_SEGMENT_COLUMNS |= {"confidence": pl.Float64, "scored_share": pl.Float64, "risk_source": pl.String}
_SEGMENT_COLUMNS |= dict.fromkeys(("reba", "reba_min", "reba_max", "reba_median", "rula", "owas"), pl.Int8)
_SEGMENT_COLUMNS |= {"reba_level": pl.String}


def frames_table(results: Results) -> pl.DataFrame:
    return pl.concat([_frames(person, *scores) for person, scores in results.people.items()])


def _frames(person: int, assessment: Assessment, timeline: Timeline) -> pl.DataFrame:
    posture, sheet = assessment.findings.posture, assessment.sheet
    labels = pl.Series([segment.label for segment in timeline] + [None], dtype=pl.String)
    scores = {
        f"{m}{end}": sheet[m][row] for m in METHODS for end, row in (("", ASSUMED), ("_min", LEAST), ("_max", MOST))
    }
    scores["owas_code"] = sum(
        sheet[f"owas_{name}"][0] * np.int16(10 ** (3 - place)) for place, name in enumerate(DIGITS)
    )
    scores |= {name: values[ASSUMED] for name, values in sheet.items() if name not in scores}
    return pl.DataFrame(scores).select(
        pl.Series("time_s", posture.time_s.round(6)),
        pl.lit(person, pl.Int32).alias("person"),
        labels.gather(timeline.index_at(posture.time_s)).alias("activity"),
        *(pl.Series(f"{name}_deg", values, pl.Float32, nan_to_null=True) for name, values in posture.angle.items()),
        *(pl.Series(name, posture.sign[name], nan_to_null=True).cast(pl.Int8) for name in _STANCES),
        pl.when(pl.Series(assessment.scored)).then(pl.all().cast(pl.Int16)).name.keep(),
    )


def segments_table(results: Results) -> pl.DataFrame:
    """A segment's risk is that of its worst sustained posture, as a job's is."""
    rows = []
    for person, (assessment, timeline) in results.people.items():
        sustained = {method: assessment.sustained[method] for method in METHODS}
        sustained |= {"reba_min": assessment.bounds["reba"][0], "reba_max": assessment.bounds["reba"][1]}
        score, seen_s = assessment.score("reba"), assessment.duration_s * assessment.scored
        for segment in timeline:
            frames = slice(*np.searchsorted(assessment.time_s, np.array(segment[:2]) - 1e-6))
            share = min(1.0, float(seen_s[frames].sum()) / (segment.end_s - segment.start_s))
            row = {"person": person, **segment._asdict(), "scored_share": share}
            if sustained["reba"][frames].any():
                row |= {name: int(values[frames].max()) for name, values in sustained.items()}
                median = np.quantile(score[frames][score[frames] > 0], 0.5, method="higher")
                row |= {"reba_median": int(median), "risk_source": "measured"}
                row["reba_level"] = level_of("reba", row["reba"]).name
            rows.append(row)
    return pl.DataFrame(rows, _SEGMENT_COLUMNS).with_columns(pl.col(pl.Float64).round(4))
