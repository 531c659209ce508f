"""Labels as plain tables, and the checks that labels of every format pass."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ergoscope.data.errors import InputError
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.data_frames import DataFrame, MemoryTable, is_data_frame, memory_table
from ergoscope.formats.tables import Table, TableSource, read_table

START = ("start_s", "start", "start_time", "start_time_s", "begin", "begin_time_ss.msec", "from")
END = ("end_s", "end", "end_time", "end_time_s", "stop_s", "stop", "end_time_ss.msec", "to")
LABEL = ("label", "action", "activity", "step", "behavior")
MAX_LABEL_LENGTH, MAX_CLASSES = 200, 500
OVERLAP_S = 0.011
"""Rounding may make labels overlap by this much."""
Labels = DataFrame | Timeline | Sequence[tuple[float, float, str]]
"""Labels in memory."""


class LabelRow(NamedTuple):
    start_s: float
    end_s: float
    label: str
    place: str
    """For messages, such as `row 12`."""
    recording: str = ""
    subject: str = ""


def is_label_header(names: list[str]) -> bool:
    return all(set(names) & set(group) for group in (START, END, LABEL))


def read_label_table(path: TableSource) -> list[LabelRow]:
    return label_rows(read_table(path, is_label_header, "start_s, end_s and label"))


def label_rows(table: Table) -> list[LabelRow]:
    start, end, label = (str(table.find(*group)) for group in (START, END, LABEL))
    places = [f"row {line}" for line in table.lines()]
    recordings, subjects = (
        table.text(name) if (name := table.find(*names)) else [""] * len(places)
        for names in (("recording", "observation_id"), ("subject",))
    )
    columns = (
        table.seconds(start).tolist(),
        table.seconds(end).tolist(),
        table.text(label),
        places,
        recordings,
        subjects,
    )
    return with_one_spelling([LabelRow(*cells) for cells in zip(*columns)])


def with_one_spelling(rows: Sequence[LabelRow]) -> list[LabelRow]:
    """`Lift box` and `lift  box` are one label, spelled as it first appears."""
    first: dict[str, str] = {}
    tidy = [" ".join(row.label.split()) for row in rows]
    return [row._replace(label=first.setdefault(label.casefold(), label)) for row, label in zip(rows, tidy)]


def as_timeline(rows: Iterable[LabelRow], path: Path, duration_s: float = np.inf) -> Timeline:
    """One recording's rows. A label may run a little past the end, and is cut there."""
    rows = list(rows)
    for row in rows:
        if not row.label or len(row.label) > MAX_LABEL_LENGTH:
            raise InputError(f"{row.place} needs a label of 1 to {MAX_LABEL_LENGTH} characters.", path)
        if np.isnan(row.start_s + row.end_s):
            raise InputError(f"{row.place} lacks its start or its end. Fill it in.", path)
        if not 0 <= row.start_s < row.end_s:
            raise InputError(
                f"{row.place} runs from {row.start_s:g} to {row.end_s:g} s. It must end after it starts.", path
            )
        if row.start_s >= duration_s + 1 or row.end_s > duration_s + max(5, 0.05 * duration_s):
            found = f"{row.place} ends at {row.end_s:g} s, but the recording lasts {duration_s:.1f} s"
            raise InputError(f"{found}. Check that times are seconds, and that the labels belong to it.", path)
    if len({row.label for row in rows}) > MAX_CLASSES:
        raise InputError(f"has over {MAX_CLASSES} different labels, which is the limit.", path)
    rows.sort()
    segments = []
    for row, following in zip(rows, [*rows[1:], None]):
        if following and following.start_s < row.end_s - OVERLAP_S:
            found = f"{following.place} starts at {following.start_s:g} s, before {row.place} ends at {row.end_s:g} s"
            raise InputError(f"{found}. Labels must not overlap.", path)
        segments.append(
            Segment(row.start_s, min(row.end_s, following.start_s if following else duration_s, duration_s), row.label)
        )
    return Timeline(tuple(segment for segment in segments if segment.end_s > segment.start_s))


def timeline_from(given: Labels, duration_s: float = np.inf, name: str = "labels") -> Timeline:
    """Labels in memory, with the checks of a file: a data frame, a list of (start_s, end_s, label), or a timeline.

    `name` is what messages call them.
    """
    rows = read_label_table(memory_table(given, name) if is_data_frame(given) else _listed(given, name))
    if len(recordings := {row.recording for row in rows}) > 1:
        raise InputError(f"belong to {len(recordings)} recordings. Keep the rows of one.", name)
    return as_timeline(rows, Path(name), duration_s)


def _listed(given: object, name: str) -> MemoryTable:
    remedy = "Give a data frame with start_s, end_s and label, a list of (start_s, end_s, label), or a Timeline."
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | dict):
        raise InputError(f"cannot be of type {type(given).__name__}. {remedy}", name)
    rows = []
    for number, row in enumerate(given, 1):
        cells = row[:3] if isinstance(row, Segment) else row
        if not isinstance(cells, tuple | list | np.ndarray) or len(cells) != 3:
            raise InputError(f"row {number} is {row!r:.60}. {remedy}", name)
        rows.append([None if cell is None or str(cell) == "nan" else str(cell) for cell in cells])
    return MemoryTable(pl.DataFrame(rows, dict.fromkeys((START[0], END[0], LABEL[0]), pl.String), orient="row"), name)
