"""`ergoscope.timeline_metrics`: the figures of `evaluate`, for predictions made elsewhere."""

from collections.abc import Collection, Hashable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from ergoscope.activity.evaluation import (
    BACKGROUND,
    MOST_RATE_HZ,
    background_labels,
    frames_of,
    labelled_frames,
    mean_scores,
)
from ergoscope.activity.interface import UNKNOWN
from ergoscope.activity.label_forms import check_frame_label, is_segments, refuse_ambiguous
from ergoscope.activity.results import TimelineMetrics
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.data.timeline import OTHER, Timeline
from ergoscope.formats.labels import END, LABEL, START, LabelRow, as_timeline, read_label_table, timeline_from
from ergoscope.formats.tables import column_name

MOST_FRAMES = 50_000_000


class DataFrame(Protocol):
    """Polars' or pandas'."""

    @property
    def columns(self) -> Any: ...


Labels = ArrayLike | Sequence[ArrayLike] | Sequence[tuple[float, float, str]] | Timeline | DataFrame | PathLike[str]
_Frames = tuple[list[str], list[tuple[Array, Array]]]
"""The classes, and each recording's true and found class numbers."""


@taking()
def timeline_metrics(
    truth: Labels,
    predicted: Labels,
    background: Hashable | Collection[Hashable] = BACKGROUND,
    *,
    rate_hz: float = MOST_RATE_HZ,
) -> TimelineMetrics:
    """Frame accuracy, edit score and segmental F1, as Lea et al. (2017) define them and `evaluate` reports them.

    Each recording is scored over its labelled time, and the recordings are averaged. Labelled time without a
    prediction is wrong for accuracy, but is no false segment.

    Parameters
    ----------
    truth, predicted : array, list of arrays, data frame or path
        Either a label for each frame (strings or numbers; None, NaN or "" for none), or a list of such recordings;
        or a table of segments with `start_s` and `end_s` in seconds, `label` and, if there are several, `recording`.
        One recording's segments may also be a list of (start_s, end_s, label), with strings for labels.
    background : label, list of labels or None
        Counted for accuracy, but not for edit and F1. It need not occur.
    rate_hz : float
        The frames per second at which tables are compared. `evaluate` uses the recording's rate, up to 50.

    Returns
    -------
    TimelineMetrics
        A dictionary of percentages: `accuracy`, `edit`, and `f1_10`, `f1_25` and `f1_50` at those overlaps (IoU).

    Examples
    --------
    >>> import ergoscope
    >>> scores = ergoscope.timeline_metrics([1, 1, 1, 1, 2, 2, 2, 2], [1, 1, 2, 1, 2, 2, 2, 2])
    >>> scores["accuracy"], scores["edit"], round(scores["f1_10"], 1)
    (87.5, 50.0, 66.7)
    """
    in_segments = _has_segments(truth)
    if in_segments != _has_segments(predicted) and not (in_segments and _is_empty(predicted)):
        raise InputError("Give truth and predicted in one form: both a label per frame, or both tables of segments.")
    classes, frames = _from_tables(truth, predicted, rate_hz) if in_segments else _from_frames(truth, predicted)
    pairs = [pair for one in frames if len((pair := labelled_frames(*one, classes))[0])]
    if not pairs:
        raise InputError("has no labelled frame, so there is nothing to score.", "truth")
    names: Any = background if _is_list(background) else [background]
    return cast(TimelineMetrics, mean_scores(pairs, classes, background_labels(classes, *map(_text, names))))


def _is_table(labels: object) -> bool:
    return isinstance(labels, str | PathLike) or hasattr(labels, "columns")


def _has_segments(labels: object) -> bool:
    return _is_table(labels) or is_segments(labels)


def _is_empty(labels: object) -> bool:
    return isinstance(labels, list | tuple) and not labels


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _text(label: object) -> str:
    """A label of any type, so that 1, 1.0 and "1" are the same. Empty for none."""
    if isinstance(label, float | np.floating):
        return "" if np.isnan(label) else str(label).removesuffix(".0")
    return "" if label is None or type(label).__name__ == "NAType" else str(label)


def _recordings(labels: Any, name: str) -> list[list[Any]]:
    def listed(values: Any) -> list[Any]:
        if not _is_list(values) or _is_table(values) or isinstance(values, dict | set):
            raise InputError("must be a label per frame, a list of such recordings, or a table of segments.", name)
        return values.tolist() if hasattr(values, "tolist") else list(values)

    rows = listed(labels)
    if len(rows) > 1 and getattr(labels, "shape", ())[1:] == (1,):
        raise InputError("is a column, which would be recordings of one frame each. Flatten it.", name)
    return [listed(row) for row in rows] if rows and _is_list(rows[0]) else [rows]


def _from_frames(truth: Any, predicted: Any) -> _Frames:
    refuse_ambiguous(truth, predicted)
    true, found = _recordings(truth, "truth"), _recordings(predicted, "predicted")
    if len(true) != len(found):
        raise InputError(f"truth has {len(true)} recordings, and predicted has {len(found)}. Give the same ones.")
    for number, (a, b) in enumerate(zip(true, found), 1):
        if len(a) != len(b):
            raise InputError(f"Recording {number} has {len(a)} true frames and {len(b)} predicted. Give one for each.")
    try:
        texts = {label: _text(label) for label in set().union(*true, *found)}
    except TypeError:
        raise InputError("A frame's label must be a string or a number, not a list such as probabilities.") from None
    for label in texts:
        check_frame_label(label)
    classes = sorted(set(texts.values()) - {""})
    numbers = {text: number for number, text in enumerate(classes)}
    codes = {label: numbers.get(text, UNKNOWN) for label, text in texts.items()}
    true_codes, found_codes = ([np.array([codes[x] for x in row], int) for row in rows] for rows in (true, found))
    return classes, list(zip(true_codes, found_codes))


def _rows(table: Any, name: str) -> list[LabelRow]:
    if isinstance(table, str | PathLike):
        return read_label_table(Path(table))
    if not _is_table(table):
        return [LabelRow(one.start_s, one.end_s, one.label, "a segment") for one in timeline_from(table, name=name)]
    spelling = {column_name(str(column)): column for column in table.columns}
    starts, ends, labels, recordings = (
        next((list(table[spelling[one]]) for one in names if one in spelling), None)
        for names in (START, END, LABEL, ("recording",))
    )
    if starts is None or ends is None or labels is None:
        raise InputError(f"has the columns {', '.join(spelling)}, and needs start_s, end_s and label.", name)
    try:
        times_s = np.array([starts, ends], float).T.tolist()
    except (TypeError, ValueError):
        raise InputError("needs numbers of seconds under start_s and end_s.", name) from None
    return [
        LabelRow(start_s, end_s, _text(label), f"row {row + 1}", _text(recordings[row]) if recordings else "")
        for row, ((start_s, end_s), label) in enumerate(zip(times_s, labels))
    ]


def _timelines(table: Any, name: str) -> dict[str, Timeline]:
    """By recording. As in label files, letter case and spacing do not tell names apart."""
    recordings: dict[str, list[LabelRow]] = {}
    for row in _rows(table, name):
        tidy = row._replace(label=" ".join(row.label.casefold().split()))
        recordings.setdefault(row.recording.casefold(), []).append(tidy)
    return {key: as_timeline(rows, Path(name)) for key, rows in recordings.items()} or {"": Timeline()}


def _from_tables(truth: Any, predicted: Any, rate_hz: float) -> _Frames:
    if not 0 < rate_hz <= 500:
        raise InputError(f"rate_hz cannot be {rate_hz}. Give frames per second, up to 500.")
    true, found = _timelines(truth, "truth"), _timelines(predicted, "predicted")
    if len(true) == len(found) == 1 and "" in (*true, *found):
        found = dict(zip(true, found.values()))
    if odd := sorted(set(true) ^ set(found)):
        has, lacks = ("truth", "predicted") if odd[-1] in true else ("predicted", "truth")
        raise InputError(f"{has} has the recording “{odd[-1]}”, and {lacks} does not. Give both the same recordings.")
    known, said = ({label for one in side.values() for label in one.labels} for side in (true, found))
    classes, frames = sorted(known | (said - {OTHER})), []
    for name, timeline in true.items():
        end_s = max((segment.end_s for segment in timeline), default=0)
        if end_s * rate_hz > MOST_FRAMES:
            raise InputError(f"runs to {end_s:g} s. Check that its times are seconds from the start.", "truth")
        time_s = np.arange(0, end_s, 1 / rate_hz)
        frames.append((frames_of(timeline, classes, time_s), frames_of(found[name], classes, time_s)))
    return classes, frames
