"""`ergoscope export`."""

from pathlib import Path

import polars as pl

from ergoscope.formats.annotations import elan_document
from ergoscope.formats.files import replacing
from ergoscope.formats.tables import write_table
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.outputs import VIDEO
from ergoscope.pipeline.pictures import find_source, posture_pictures
from ergoscope.report.pdf import study_pdf
from ergoscope.report.spreadsheet import write_workbook
from ergoscope.report.study_page import study_page
from ergoscope.risk.levels import METHODS
from ergoscope.study.results import Results
from ergoscope.study.store import load_study
from ergoscope.study.summary import Summary, summarise
from ergoscope.study.tables import all_tables
from ergoscope.video.source import Source

SUFFIXES = (".pdf", ".xlsx", ".html", ".csv", ".eaf")
_FRAME_COLUMNS = r"^(time_s|person|activity|.*_deg|reba_(min|max|inferred|trunk|neck|legs)|reba|rula|owas|owas_code)$"


def export(study: PathName, output: PathName, *, overwrite: bool = False) -> Path:
    """By the name's ending: the report as PDF or HTML, every table as XLSX, or the labels as CSV or ELAN."""
    target, loaded = options.new_file(output, SUFFIXES, overwrite), load_study(Path(study))
    write_export(Results(loaded), find_source(loaded.origin, Path(study)), target)
    return target


def write_export(results: Results, source: Source | None, target: Path) -> None:
    origin, kind = results.study.origin, target.suffix.lower()
    if kind == ".csv":
        rows = [(Path(origin.name).stem, *segment[:3]) for segment in results.timeline]
        write_table(pl.DataFrame(rows, ["recording", "start_s", "end_s", "label"], orient="row"), target)
        return
    with replacing(target) as draft:
        if kind == ".eaf":
            draft.write_bytes(elan_document(results.timeline, VIDEO if origin.annotated else ""))
            return
        summary = summarise(results)
        if kind == ".xlsx":
            tables = all_tables(results, summary)
            tables["frames"] = tables["frames"].select(pl.col(_FRAME_COLUMNS))
            write_workbook(draft, _overview(summary) | dict(reversed(tables.items())))
            return
        pictures = posture_pictures(results, [posture["frame"] for posture in summary.get("postures", [])], source)
        draft.write_bytes(
            study_pdf(results, summary, pictures) if kind == ".pdf" else study_page(results, summary, pictures).encode()
        )


def _overview(summary: Summary) -> dict[str, pl.DataFrame]:
    methods = [method for method in METHODS if method in summary]
    about = {
        **summary["job"],
        "recording": summary["source"]["name"],
        "scored_share": summary["scored_share"],
        **summary["settings"]["thresholds"],
    }
    tables = {
        "job": [{"item": name, "value": "" if value is None else str(value)} for name, value in about.items()],
        "scores": [
            {
                "method": m.upper(),
                **{k: summary[m][k] for k in ("score", "min", "max")},
                "level": summary[m]["level"]["name"],
            }
            for m in methods
        ],
        "exposure": [
            {"method": m.upper(), **{k: level[k] for k in ("name", "minutes_per_hour", "minutes_per_day")}}
            for m in methods
            for level in summary[m]["exposure"]
        ],
        "inputs": summary.get("inputs"),
        "corrections": summary.get("corrections"),
        "overrides": [row | {"machine": ", ".join(map(str, row["machine"]))} for row in summary.get("overrides", [])],
        "inclination": summary["inclination"],
    }
    return {name: pl.DataFrame(rows) for name, rows in tables.items() if rows}
