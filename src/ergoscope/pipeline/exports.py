"""A study's report, tables or labels as one file."""

from pathlib import Path

import polars as pl

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.method import Rows
from ergoscope.assessments.registry import posture_methods
from ergoscope.assessments.tables import all_tables
from ergoscope.formats.annotations import elan_document
from ergoscope.formats.files import replacing
from ergoscope.formats.tables import write_table
from ergoscope.pipeline.outputs import VIDEO, report_page
from ergoscope.pipeline.pictures import posture_pictures
from ergoscope.report.pdf import pdf_of
from ergoscope.report.spreadsheet import write_workbook
from ergoscope.study.assessed import AssessedStudy
from ergoscope.video.source import Source

SUFFIXES = (".pdf", ".xlsx", ".html", ".csv", ".eaf")


def write_export(assessed: AssessedStudy, source: Source | None, target: Path) -> None:
    assessment, origin, kind = assessed.assessment, assessed.study.recording.origin, target.suffix.lower()
    if kind == ".csv":
        rows = [(Path(origin.name).stem, *segment[:3]) for segment in assessment.job.timeline]
        write_table(pl.DataFrame(rows, ["recording", "start_s", "end_s", "label"], orient="row"), target)
        return
    with replacing(target) as draft:
        if kind == ".eaf":
            draft.write_bytes(elan_document(assessment.job.timeline, VIDEO if origin.annotated else ""))
        elif kind == ".xlsx":
            tables = all_tables(assessment)
            tables["frames"] = tables["frames"].drop(_minor_lines())
            write_workbook(draft, assessed.report(), _overview(assessed) | dict(reversed(tables.items())))
        elif kind == ".pdf":
            draft.write_bytes(pdf_of(assessed.report(), posture_pictures(assessment, source)))
        else:
            draft.write_text(report_page(assessed, source), "utf-8")


def _minor_lines() -> pl.selectors.Selector:
    """The columns of frames.csv that would only slow a spreadsheet down."""
    names = [method.name for method in posture_methods()]
    lines = pl.selectors.starts_with(*(f"{name}_" for name in names))
    lines |= pl.selectors.by_name("sitting", "walking", "kneeling", "one_leg", require_all=False)
    return lines - pl.selectors.matches(rf"^{LEAD.name}_(min|max|inferred|trunk|neck|legs)$|_code$")


def _overview(assessed: AssessedStudy) -> dict[str, pl.DataFrame]:
    summary, headlines = assessed.summary, assessed.assessment.headlines.values()
    about = {
        **summary["job"],
        "recording": summary["source"]["name"],
        "scored_share": summary["scored_share"],
        **summary["settings"]["thresholds"],
    }
    tables: dict[str, Rows] = {
        "job": [{"item": name, "value": "" if value is None else str(value)} for name, value in about.items()],
        "scores": [
            {"method": one.label, "score": one.value, "min": one.min, "max": one.max, "level": one.level}
            | {"low": one.low, "high": one.high}
            for one in headlines
        ],
        "exposure": [
            {"method": one.label, **{key: level.get(key) for key in ("name", "minutes_per_hour", "minutes_per_day")}}
            for one in headlines
            for level in one.exposure
            if not assessed.study.recording.is_still
        ],
        "inputs": summary.get("inputs", []),
        "corrections": summary.get("corrections", []),
        "overrides": [{**row, "machine": ", ".join(map(str, row["machine"]))} for row in summary.get("overrides", [])],
        "inclination": summary["inclination"],
    }
    return {name: pl.DataFrame(rows, infer_schema_length=None) for name, rows in tables.items() if rows}
