"""Analysing a batch's files in other processes or on other computers, each once."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any

from filelock import FileLock

from ergoscope.batches.manifest import Item
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.extras import needs
from ergoscope.data.waiting import completed
from ergoscope.formats.files import write_text
from ergoscope.pipeline.analysis import make_study
from ergoscope.pipeline.entries import with_entries
from ergoscope.pipeline.outputs import rewrite_outputs
from ergoscope.pipeline.reading import reading
from ergoscope.pipeline.recordings import prepare_recording
from ergoscope.study.store import TASK, read_task_text, stored_summary

STAMP = ".batch"


def _stamp(item: Item, video: bool) -> str:
    files = [item.path, item.task, item.model and item.model / "model.json"]
    return repr(
        [(path.stat().st_size, path.stat().st_mtime_ns) for path in files if path and path.exists()]
        + [item.load, video, *filter(None, (item.picture_size, item.frame_rate))]
        + [f"lift {item.lift_load}"] * bool(item.lift_load)
    )


def is_done(item: Item, out: Path, video: bool) -> bool:
    return _is_analysed(item, out, video) and _is_current(item, out)


def _is_current(item: Item, out: Path) -> bool:
    summary = stored_summary(out / item.study)
    return summary is not None and item.hours_per_day in (None, summary["job"]["hours_per_day"])


def _is_analysed(item: Item, out: Path, video: bool) -> bool:
    stamp = out / item.study / STAMP
    return stamp.is_file() and stamp.read_text("utf-8") == _stamp(item, video)


def _analyse(item: Item, out: Path, video: bool) -> str:
    """In a worker. Returns the problem, if there is one."""
    hours = {"hours_per_day": item.hours_per_day}
    try:
        with FileLock(out / f".{item.study}.lock"):
            if not _is_analysed(item, out, video):
                how = reading(video, model=item.model, picture_size=item.picture_size, frame_rate=item.frame_rate)
                read = partial(prepare_recording, item.path, how)
                entries = {"load": item.load, "lift_load": item.lift_load, **hours}
                make_study(read, out / item.study, item.task, entries, overwrite=True)
                write_text(out / item.study / STAMP, _stamp(item, video))
            elif not _is_current(item, out):
                if item.hours_per_day:
                    write_text(task := out / item.study / TASK, with_entries(read_task_text(task), hours))
                rewrite_outputs(out / item.study)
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


def analyse_all(items: Sequence[Item], out: Path, video: bool, cluster: str | None, count: int) -> dict[Item, str]:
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
        problems |= analyse_all(half, out, video, cluster, count)
    return problems
