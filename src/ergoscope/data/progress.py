"""Reporting the progress of long work to whoever started it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]
"""Called with the stage's name and the share of it that is done."""
_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report(stage: str, share: float) -> None:
    if listener := _listener.get():
        listener(stage, share)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
