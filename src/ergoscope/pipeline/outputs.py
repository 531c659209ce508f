"""Writing everything that follows from a study."""

from dataclasses import replace
from pathlib import Path

from ergoscope.assessments.tables import all_tables
from ergoscope.data import progress
from ergoscope.formats.tables import write_table
from ergoscope.pipeline.pictures import find_source, posture_pictures, write_annotated
from ergoscope.report.pages import page_of
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.study.partial import building
from ergoscope.study.store import SUMMARY, load_study, write_json
from ergoscope.video.source import Source

REPORT, VIDEO = "report.html", "annotated.mp4"


def report_page(assessed: AssessedStudy, source: Source | None) -> str:
    return page_of(assessed.report(), posture_pictures(assessed.assessment, source))


def write_outputs(assessed: AssessedStudy, source: Source | None, folder: Path) -> Summary:
    progress.report("Scoring", 0)
    for name, table in all_tables(assessed.assessment).items():
        write_table(table, folder / f"{name}.csv")
    if source and assessed.study.recording.origin.annotated:
        write_annotated(assessed.assessment.job, source, folder / VIDEO)
    progress.report("Writing the report", 0)
    write_json(folder / SUMMARY, assessed.summary)
    (folder / REPORT).write_text(report_page(assessed, source), "utf-8")
    return assessed.summary


def rewrite_outputs(folder: Path) -> Summary:
    """From the study as it is stored, without estimating poses again."""
    study = load_study(folder)
    origin = study.recording.origin
    source = find_source(origin, folder)
    if study.recording.footage and source is None:
        note = "The recording has moved or changed, so postures are drawn, and any annotated video shows older scores."
        noted = origin.model_copy(update={"notes": [*origin.notes, note]})
        study = replace(study, recording=replace(study.recording, origin=noted))
    with building(folder) as space:
        return write_outputs(AssessedStudy(study), source, space.staged)
