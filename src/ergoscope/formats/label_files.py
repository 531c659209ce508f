"""Reading one recording's labels from a file of any format."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.data.timeline import Timeline
from ergoscope.formats import annotations
from ergoscope.formats.annotations import Recordings, Tiers
from ergoscope.formats.files import MAX_SMALL_BYTES, check_file, read_text
from ergoscope.formats.labels import MAX_CLASSES, LabelRow, as_timeline, is_label_header, read_label_table
from ergoscope.formats.tables import has_header


@dataclass(frozen=True)
class LabelChoice:
    """What the user says of a label file."""

    track: str | None = None
    """The one tier, subject or observation to use."""
    rate_hz: float | None = None
    """For labels that count frames."""


def read_labels(path: Path, recording: str, duration_s: float, choice: LabelChoice | None = None) -> Timeline:
    """A tool's tiers become one hierarchical label, in the file's order."""
    choice = choice or LabelChoice()
    check_file(path, MAX_SMALL_BYTES)
    try:
        recordings = _recordings(path, choice.track or recording, duration_s, choice.rate_hz)
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"is not a label file of its kind ({error!r:.80}). Export it again.", path) from None
    names = [name for name in recordings if name == choice.track] or [
        n for n in recordings if n.casefold() == recording.casefold()
    ]
    if not names and len(recordings) > 1:
        listed = ", ".join(list(recordings)[:12])
        raise InputError(
            f"labels several recordings ({listed}), none named {recording}. Choose one with --labels-track.", path
        )
    tiers = recordings[names[0]] if names else next(iter(recordings.values()), {})
    if choice.track in tiers:
        tiers = {str(choice.track): tiers[choice.track]}
    elif choice.track and choice.track not in recordings:
        raise InputError(
            f"has no track named {choice.track}. It has: {', '.join([*recordings, *tiers]).strip(', ')}.", path
        )
    if not any(tiers.values()):
        raise InputError("holds no labels that last any time. Label some spans, and export it again.", path)
    return as_timeline(tiers[""] if _is_plain(path) else _flattened(tiers), path, duration_s)


def _is_plain(path: Path) -> bool:
    return path.suffix.lower() not in (".anvil", ".eaf", ".boris", ".json") and not has_header(
        path, annotations.is_boris_header
    )


def _recordings(path: Path, wanted: str, duration_s: float, rate_hz: float | None) -> Recordings:
    per_line = path.suffix.lower() in (".txt", "") and _is_plain(path) and not has_header(path, is_label_header)
    if rate_hz and not per_line and path.suffix.lower() != ".json":
        raise InputError("has its own times, and --labels-rate is for labels that count frames. Leave it out.", path)
    match path.suffix.lower():
        case ".anvil":
            return annotations.read_anvil(path)
        case ".eaf":
            return annotations.read_elan(path)
        case ".boris":
            return annotations.read_boris_project(path, wanted)
        case ".json":
            return annotations.read_label_studio(path, rate_hz)
    if not _is_plain(path):
        return annotations.read_boris_table(path)
    if per_line:
        return {"": {"": _one_per_line(path, duration_s, rate_hz)}}
    recordings: Recordings = {}
    for row in read_label_table(path):
        recordings.setdefault(row.recording, {"": []})[""].append(row)
    return recordings


def _one_per_line(path: Path, duration_s: float, rate_hz: float | None) -> list[LabelRow]:
    """Without a rate, the lines are spread over the recording. An empty line is an unlabelled frame."""
    labels = np.array([line.strip() for line in read_text(path).rstrip().splitlines()] or [""], object)
    if len(labels) > 3 and len(set(labels)) > min(MAX_CLASSES, 0.9 * len(labels)):
        raise InputError("has no header with start_s, end_s and label, and is not one label per frame either.", path)
    rate_hz = rate_hz or len(labels) / duration_s
    runs = Timeline.from_frames(np.arange(len(labels), dtype=float), labels)
    return [
        LabelRow(run.start_s / rate_hz, run.end_s / rate_hz, run.label, f"line {run.start_s + 1:.0f}") for run in runs
    ]


def _flattened(tiers: Tiers) -> list[LabelRow]:
    """Cut at every edge. Labels that run at once are joined by / across tiers, and by + within one."""
    rows = [(number, row) for number, tier in enumerate(tiers.values()) for row in tier if row.end_s > row.start_s]
    waiting = sorted(rows, key=lambda pair: pair[1].start_s, reverse=True)
    running: list[tuple[int, LabelRow]] = []
    flat: list[LabelRow] = []
    for start_s, end_s in pairwise(sorted({edge for _, row in rows for edge in row[:2]})):
        while waiting and waiting[-1][1].start_s <= start_s:
            running.append(waiting.pop())
        running = [pair for pair in running if pair[1].end_s > start_s]
        parts = (
            " + ".join(dict.fromkeys(row.label for at, row in running if at == tier))
            for tier in sorted({at for at, _ in running})
        )
        if running:
            flat.append(LabelRow(start_s, end_s, " / ".join(parts), running[-1][1].place))
    return flat
