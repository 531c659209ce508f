"""Waiting for other threads and processes, so that Ctrl+C still works."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")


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
