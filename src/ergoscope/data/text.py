"""Text for people: runs with a style, and numbers rounded for display. It is never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

UNKNOWN = -1
"""The severity of what has no score. The others run from 0 to 4, and are comparable between methods."""


@dataclass(frozen=True)
class Run:
    text: str
    style: Literal["plain", "strong", "soft", "note", "chip", "tag", "dot", "link", "bar"] = "plain"
    severity: int = UNKNOWN
    """Colours a chip or a dot."""
    target: str = ""
    """A link's address, or the step whose colour a dot has."""
    shares: tuple[tuple[int, float], ...] = ()
    """A bar's parts, each as a severity and a share of the width."""


Text: TypeAlias = "str | Run | Sequence[Text]"


def strong(text: str) -> Run:
    return Run(text, "strong")


def soft(text: str) -> Run:
    return Run(text, "soft")


def note(text: str) -> Run:
    """A small line of its own."""
    return Run(text, "note")


def chip(text: str, severity: int) -> Run:
    return Run(text, "chip", severity)


def tag(status: str) -> Run:
    """Where a value came from, such as `measured`, `entered` or `assumed`."""
    return Run(status, "tag")


def dot(severity: int = UNKNOWN, step: str = "") -> Run:
    return Run("", "dot", severity, step)


def link(text: str, address: str) -> Run:
    return Run(text, "link", target=address)


def bar(shares: Iterable[tuple[int, float]]) -> Run:
    return Run("", "bar", shares=tuple(shares))


def runs_of(text: Text) -> list[Run]:
    """Flat, and without those that show nothing."""
    if isinstance(text, str):
        text = Run(text)
    if isinstance(text, Run):
        return [text] if text.text or text.style in ("dot", "bar") else []
    return [run for part in text for run in runs_of(part)]


def plain(text: Text) -> str:
    return "".join(f" {run.text} " if run.style == "note" else run.text for run in runs_of(text)).strip()


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def minutes(value: float) -> str:
    return "0" if not value else "<0.1" if value < 0.05 else f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


def between(least: float | None, most: float | None, digits: int = 0) -> str:
    """Such as `3–7`; empty if the two read the same."""
    ends = dict.fromkeys(f"{end:.{digits}f}" for end in (least, most) if end is not None)
    return "–".join(ends) if len(ends) == 2 else ""
