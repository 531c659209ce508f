"""Writing everything that follows from a study, and `ergoscope rescore`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ergoscope.data import progress
from ergoscope.formats.tables import write_table
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.pictures import find_source, posture_pictures, write_annotated
from ergoscope.report.study_page import study_page
from ergoscope.study.partial import building
from ergoscope.study.results import Results
from ergoscope.study.store import SUMMARY, load_study, write_json
from ergoscope.study.summary import Summary, summarise
from ergoscope.study.tables import all_tables

if TYPE_CHECKING:
    from ergoscope.video.source import Source

REPORT, VIDEO = "report.html", "annotated.mp4"


def write_outputs(results: Results, source: "Source | None", folder: Path) -> Summary:
    progress.report("Scoring", 0)
    origin = results.study.origin
    summary = summarise(results)
    for name, table in all_tables(results, summary).items():
        write_table(table, folder / f"{name}.csv")
    if source and origin.annotated:
        write_annotated(results, source, folder / VIDEO)
    progress.report("Writing the report", 0)
    pictures = posture_pictures(results, [posture["frame"] for posture in summary.get("postures", [])], source)
    write_json(folder / SUMMARY, summary)
    (folder / REPORT).write_text(study_page(results, summary, pictures), "utf-8")
    return summary


def rescore(study: PathName) -> Summary:
    """Score a study again after its task file has changed, without estimating poses again."""
    folder = Path(study)
    loaded = load_study(folder)
    source = find_source(loaded.origin, folder)
    if loaded.footage and source is None:
        note = "The recording has moved or changed, so postures are drawn, and any annotated video shows older scores."
        loaded = replace(loaded, origin=loaded.origin.model_copy(update={"notes": [*loaded.origin.notes, note]}))
    with building(folder) as space:
        return write_outputs(Results(loaded), source, space.staged)
