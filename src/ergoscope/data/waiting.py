"""Waiting for other threads and processes, so that Ctrl+C still works."""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")
Checkpoint = Callable[[], None]


def completed(futures: Collection[Future[Result]]) -> Iterator[Future[Result]]:
    """Like `as_completed`, whose endless wait misses Ctrl+C on Windows, and everywhere once Polars is imported."""
    done: SimpleQueue[Future[Result]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield done.get(timeout=0.2)
            left -= 1


def results(futures: Sequence[Future[Result]]) -> list[Result]:
    """In their order. The first failure is raised at once."""
    for future in completed(futures):
        future.result()
    return [future.result() for future in futures]


def side_by_side(work: Callable[[int, Checkpoint], Result], count: int, at_once: int) -> list[Result]:
    """`work` for each number below `count`, in threads. After a failure or Ctrl+C, its checkpoint ends it."""
    stop = threading.Event()

    def checkpoint() -> None:
        if stop.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(at_once)
    try:
        return results([pool.submit(copy_context().run, work, number, checkpoint) for number in range(count)])
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
