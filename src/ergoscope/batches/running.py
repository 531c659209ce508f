"""`ergoscope batch`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

import polars as pl

from ergoscope.assessments.method import Rows
from ergoscope.batches.manifest import Item, list_batch
from ergoscope.batches.page import ranking_page
from ergoscope.batches.ranking import JobRow, JobTotals, RecordingRow, ranked, recording_row
from ergoscope.batches.workers import analyse_all, is_done
from ergoscope.data.keywords import taking
from ergoscope.formats.files import replacing, write_text
from ergoscope.pipeline.options import PathName
from ergoscope.report.pages import page_of
from ergoscope.report.spreadsheet import write_workbook
from ergoscope.study.partial import check_target
from ergoscope.study.store import stored_summary, write_json

MARK = "batch.json"
RESULTS = ("index.html", "jobs.xlsx")


class Batch(TypedDict):
    jobs: list[JobRow]
    recordings: list[RecordingRow]


@taking()
def batch(
    folder: PathName,
    output: PathName,
    *,
    manifest: PathName | None = None,
    cluster: str | None = None,
    workers: int | None = None,
    video: bool = True,
) -> Batch:
    """Make a study of every recording, and rank the jobs. A second run does only what is new, changed or unfinished.

    Parameters
    ----------
    folder
        Of recordings, also in subfolders.
    output
        The folder for the studies, index.html and jobs.xlsx.
    manifest
        A table that gives files their job, task file, model, load and hours a day. The default is manifest.csv in
        `folder`, if there is one.
    cluster
        The address of a Dask scheduler. The default is this computer.
    workers
        How many local processes to use.
    video
        Whether to write the annotated videos.

    Examples
    --------
    >>> _ = ergoscope.demo("demo"), ergoscope.convert("demo/skeleton.parquet", "recordings/packing.csv")
    >>> [(job["rank"], job["job"]) for job in ergoscope.batch("recordings", "plant")["jobs"]]
    [(1, 'packing.csv')]
    """
    out = Path(output).resolve()
    items = list_batch(Path(folder), Path(manifest) if manifest else None, out)
    check_target(out, MARK, "batch", overwrite=True)
    out.mkdir(parents=True, exist_ok=True)
    write_json(out / MARK, {"finished": False})
    for name in RESULTS:
        (out / name).unlink(missing_ok=True)
    waiting = sorted(
        (item for item in items if not is_done(item, out, video)), key=lambda item: -item.path.stat().st_size
    )
    filmed = any(item.is_footage for item in waiting)
    if filmed:
        from ergoscope.pipeline.networks import models

        models()
    # One video already keeps about four cores busy.
    count = workers or max(1, (os.cpu_count() or 1) // (4 if filmed else 1))
    problems = analyse_all(waiting, out, video, cluster, count) if waiting else {}
    return _rank(items, problems, out)


def _rank(items: Sequence[Item], problems: dict[Item, str], out: Path) -> Batch:
    summaries = {item: own for item in items if not problems.get(item) and (own := stored_summary(out / item.study))}
    jobs: dict[str, list[Item]] = {}
    for item in items:
        jobs.setdefault(item.job, []).append(item)
    totals = ranked(
        JobTotals.of(job, own[0].hours_per_day, [summaries.get(item) for item in own]) for job, own in jobs.items()
    )
    recordings = [recording_row(item, summaries.get(item), problems.get(item, "")) for item in items]
    result = Batch(jobs=[job.row() for job in totals], recordings=recordings)
    page = ranking_page(out.name, totals, recordings)
    tables: dict[str, Rows] = {"jobs": result["jobs"], "recordings": recordings}
    with replacing(out / "jobs.xlsx") as draft:
        write_workbook(
            draft, page, {name: pl.DataFrame(rows, infer_schema_length=None) for name, rows in tables.items()}
        )
    write_text(out / "index.html", page_of(page))
    write_json(out / MARK, {"finished": True, **result})
    for lock in out.glob(".*.lock"):
        lock.unlink(missing_ok=True)
    return result
