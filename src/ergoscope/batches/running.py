"""`ergoscope batch`."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from ergoscope.batches.manifest import FOOTAGE_SUFFIXES, Item, list_batch
from ergoscope.batches.ranking import job_row, ranked
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.extras import needs
from ergoscope.data.waiting import completed
from ergoscope.formats.files import replacing, write_text
from ergoscope.pipeline.options import PathName
from ergoscope.report.pages import render
from ergoscope.report.spreadsheet import write_workbook
from ergoscope.risk.levels import level_of
from ergoscope.study.partial import check_target
from ergoscope.study.store import read_summary, write_json

MARK, STAMP = "batch.json", ".batch"
RESULTS = ("index.html", "jobs.xlsx")


def batch(
    folder: PathName,
    output: PathName,
    *,
    manifest: PathName | None = None,
    cluster: str | None = None,
    workers: int | None = None,
    video: bool = True,
) -> dict[str, Any]:
    """Make a study of every recording, and rank the jobs. A second run does only what is new, changed or unfinished."""
    out = Path(output).resolve()
    items = list_batch(Path(folder), Path(manifest) if manifest else None, out)
    check_target(out, MARK, "batch", overwrite=True)
    out.mkdir(parents=True, exist_ok=True)
    write_json(out / MARK, {"finished": False})
    for name in RESULTS:
        (out / name).unlink(missing_ok=True)
    waiting = sorted(
        (item for item in items if not _is_done(item, out, video)), key=lambda item: -item.path.stat().st_size
    )
    filmed = any(item.path.suffix.lower() in FOOTAGE_SUFFIXES for item in waiting)
    if filmed:
        from ergoscope.pipeline.networks import models

        models()
    # One video already keeps about four cores busy.
    count = workers or max(1, (os.cpu_count() or 1) // (4 if filmed else 1))
    problems = _run(waiting, out, video, cluster, count) if waiting else {}
    return _rank(items, problems, out)


def _stamp(item: Item, video: bool) -> str:
    files = [item.path, item.task, item.model and item.model / "model.json"]
    return repr(
        [(path.stat().st_size, path.stat().st_mtime_ns) for path in files if path and path.exists()]
        + [item.load, video]
    )


def _is_done(item: Item, out: Path, video: bool) -> bool:
    stamp = out / item.study / STAMP
    return stamp.is_file() and stamp.read_text("utf-8") == _stamp(item, video)


def _analyse(item: Item, out: Path, video: bool) -> str:
    """In a worker. Returns the problem, if there is one."""
    from ergoscope.api.analysis import analyze

    try:
        with FileLock(out / f".{item.study}.lock"):
            if not _is_done(item, out, video):
                analyze(
                    item.path,
                    out / item.study,
                    task=item.task,
                    model=item.model,
                    load=item.load,
                    video=video,
                    overwrite=True,
                )
                write_text(out / item.study / STAMP, _stamp(item, video))
    except Exception as error:
        return (
            str(error).removeprefix(f"{item.path}: ")
            if isinstance(error, InputError | OSError)
            else f"could not be analysed ({error!r})"
        )
    return ""


def _die_with_parent(lifeline: Any) -> None:
    """Nothing is sent on the pipe, so it becomes readable only when the parent has gone."""

    def watch() -> None:
        wait([lifeline])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _executor(cluster: str | None, count: int) -> Iterator[Executor]:
    if cluster:
        try:
            client = needs("distributed", "cluster").Client(cluster, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {cluster} ({error}). Check the address.") from None
        with client:
            yield client.get_executor(pure=False)
    else:
        from loky import ProcessPoolExecutor

        lifeline, held = Pipe(duplex=False)
        pool = ProcessPoolExecutor(
            count, initializer=_die_with_parent, initargs=(lifeline,), env={"OPENBLAS_THREAD_TIMEOUT": "4"}
        )
        with lifeline, held:
            try:
                yield pool
            finally:
                pool.shutdown(kill_workers=True)


def _run(items: Sequence[Item], out: Path, video: bool, cluster: str | None, count: int) -> dict[Item, str]:
    problems: dict[Item, str] = {}
    with _executor(cluster, min(count, len(items))) as pool:
        futures = {pool.submit(_analyse, item, out, video): item for item in items}
        for future in completed(futures):
            if not (isinstance(future.exception(), BrokenExecutor) and len(items) > 1):
                problems[futures[future]] = (
                    "stopped its worker, perhaps for lack of memory" if future.exception() else future.result()
                )
            progress.report("Analysing", len(problems) / len(items))
    # A crash takes the whole local pool with it, so the rest are tried in halves until the file to blame is alone.
    rest = [item for item in items if item not in problems]
    for half in filter(None, (rest[::2], rest[1::2])):
        problems |= _run(half, out, video, cluster, count)
    return problems


def _rank(items: Sequence[Item], problems: dict[Item, str], out: Path) -> dict[str, Any]:
    jobs: dict[str, list[Item]] = {}
    for item in items:
        jobs.setdefault(item.job, []).append(item)
    summaries = {item: read_summary(out / item.study) for item in items if not problems.get(item)}
    rows = [
        job_row(
            job,
            own[0].hours_per_day,
            [summaries[item] for item in own if item in summaries],
            sum(item not in summaries for item in own),
        )
        for job, own in jobs.items()
    ]
    recordings = [
        {
            "job": item.job,
            "file": item.path.name,
            "study": item.study if item in summaries else None,
            "reba": summaries.get(item, {}).get("reba", {}).get("score"),
            "problem": problems.get(item, ""),
        }
        for item in items
    ]
    result = {"jobs": ranked(rows), "recordings": recordings}
    with replacing(out / "jobs.xlsx") as draft:
        write_workbook(draft, {name: pl.DataFrame(table, infer_schema_length=None) for name, table in result.items()})
    write_text(out / "index.html", render("batch.html", name=out.name, level_of=level_of, **result))
    write_json(out / MARK, {"finished": True} | result)
    for lock in out.glob(".*.lock"):
        lock.unlink(missing_ok=True)
    return result
