"""What commands print: progress on standard error, results on standard output."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ergoscope.data.progress import listening

if TYPE_CHECKING:
    from ergoscope.data.blocks import Block
    from ergoscope.study.assessed import Summary

_QUIET_S = 0.7
"""Work that is over sooner shows no progress."""


class _Display:
    """A line that rewrites itself in a terminal, and a line every few seconds in a log."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self.next_s = time.monotonic() + (_QUIET_S if self.live else 5)
        self.stage, self.since, self.shown = "", (0.0, 0.0), False

    def __call__(self, stage: str, share: float) -> None:
        now_s = time.monotonic()
        if stage != self.stage:
            self.stage, self.since = stage, (now_s, share)
        if now_s >= self.next_s or stage.startswith("Downloading"):
            self.next_s, self.shown = now_s + (0.2 if self.live else 5), True
            rate = (share - self.since[1]) / (now_s - self.since[0] + 1e-9)
            text = f"{stage}: {share:.0%}, {(1 - share) / rate:.0f} s left" if rate > 0 else f"{stage}..."
            print(f"\r{text:<70}" if self.live else text, end="" if self.live else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.live and self.shown:
            print(f"\r{'':<70}\r", end="", file=sys.stderr, flush=True)


_display = _Display()


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with listening(_display):
            yield
    finally:
        _display.clear()


def say(*lines: object) -> None:
    _display.clear()
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(map(str, lines)).encode(encoding, "replace").decode(encoding), flush=True)


def say_blocks(blocks: Sequence["Block"]) -> None:
    from ergoscope.report.lines import lines_of

    say(*("  ".join(filter(None, line.cells)) for line in lines_of(blocks)))


def say_summary(summary: "Summary", folder: Path) -> None:
    from ergoscope.assessments.summary import headlines_in

    for notice in summary["notices"]:
        say(f"{notice['title']} {notice['text']}")
    for _, one in headlines_in(summary):
        bounds = f" (likely {one.low}-{one.high})" if one.range_text else ""
        share = one.covers_s / summary["source"]["duration_s"]
        inferred = f"Inferred from the actions, for {share:.0%} of the time: " if one.inferred else ""
        say(f"{inferred}{one.label} {one.text}{bounds}: {one.level}. {one.action and one.action + '.'}".strip())
    if top := summary["verdict"]:
        say(f"What governs: {top['label']} {top['value']}. {top['level']}.")
    if "load_statement" in summary:
        say(f"{summary['scored_share']:.0%} of the time is scored.", summary["load_statement"])
        for asked in summary["questions"][:2]:
            say(f"For {summary['headlines'][0]['label']}: {asked['question']} {asked['effect']}")
    if summary["cycles"]["count"]:
        say(f"The cycle takes {summary['cycles']['median_s']:.1f} s, the median of {summary['cycles']['count']}.")
    say(f"Report: {folder / 'report.html'}")


def say_table(title: str, rows: Sequence[Mapping[str, Any]]) -> None:
    cells = [
        list(rows[0]),
        *([f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row.values()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells)]
    say("", title, *("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in cells))
