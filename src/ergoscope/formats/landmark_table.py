"""Tables of landmarks as scripts around MediaPipe write them: by number or by name, a row a frame or a row a landmark.

They hold 2D keypoints, with or without MediaPipe's z, or its world landmarks, which are 3D.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import KEYPOINTS, Keypoints
from ergoscope.data.series import usual_step_s
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.clock import TIME_COLUMNS, rows_by_person, time_column
from ergoscope.formats.hint_use import refuse_frame_rate
from ergoscope.formats.joint_names import match
from ergoscope.formats.keypoints import as_keypoints, frame_times_s, require_options
from ergoscope.formats.misspelling import lacking_axes
from ergoscope.formats.points import TRUNK, Points, blank_missing
from ergoscope.formats.tables import ROW, Table, TableSource, column_name, has_header, read_table

_FIELDS = {"x": "x", "y": "y", "z": "z"} | dict.fromkeys(("visibility", "vis", "v"), "visibility")
_FIELDS |= dict.fromkeys(("confidence", "conf", "score"), "score")
_FIELD = "|".join(_FIELDS)
_SPELLINGS = [
    re.compile(rf"(?P<point>.+?)[_.]?(?P<field>{_FIELD})(?:_px|_norm)?"),
    re.compile(rf"(?P<field>{_FIELD})(?:[_.]|(?=\d))(?P<point>.+)"),
]
_PREFIX = re.compile(r"^(?:pose_?landmarks?|landmarks?|pose|lm|world)[_.](?=\D)")
_TIMES = TIME_COLUMNS | {"timestamp_ms": 1e-3, "timestamp_sec": 1}
_FRAMES = ("frame", "frame_number", "frame_num", "frame_no", "frame_id", "frame_idx", "frame_index")
_WHICH = ("landmark", "landmark_id", "landmark_index", "landmark_idx", "landmark_name", "keypoint", "joint")
_WORLD_NOTE = "Up is the camera's own: if it was tilted, trunk angles are off by as much."


def is_landmark_table(source: TableSource) -> bool:
    return has_header(source, _is_header)


def _is_header(names: list[str]) -> bool:
    return _is_long(names) or bool(_columns(names))


def _is_long(names: Sequence[str]) -> bool:
    return {"x", "y"} <= set(names) and all(set(names) & set(group) for group in (_WHICH, (*_TIMES, *_FRAMES)))


def _columns(names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Each landmark's columns, by field. Some may lack an axis."""
    points: dict[str, dict[str, str]] = {}
    for name in names:
        for found in filter(None, (spelling.fullmatch(name) for spelling in _SPELLINGS)):
            points.setdefault(found["point"], {})[_FIELDS[found["field"]]] = name
    placed = [point for point, fields in points.items() if {"x", "y"} & set(fields)]
    columns = {name: points[point] for name, point in _landmarks(placed).items()}
    whole = [name for name, fields in columns.items() if {"x", "y"} <= set(fields)]
    return columns if _landmarks(whole) else {}


def _landmarks(points: Sequence[str]) -> dict[str, str]:
    """Names that say which joint each is. Numbers count from 0 or 1, and only MediaPipe has 33 of them."""
    series: dict[str, dict[int, str]] = {}
    for found in filter(None, (re.fullmatch(r"(\D*)(\d{1,3})", point) for point in points)):
        series.setdefault(found[1], {})[int(found[2])] = found[0]
    for numbered in series.values():
        if len(numbered) == len(KEYPOINTS) == max(numbered) - min(numbered) + 1:
            return dict(zip(KEYPOINTS, (numbered[number] for number in sorted(numbered))))
    named = {_PREFIX.sub("", point): point for point in points}
    return named if set(TRUNK) <= set(match(named, rig=False)) else {}


def read_landmark_table(source: TableSource, hints: Hints) -> list[Capture] | Keypoints:
    table = read_table(source, _is_header, "a frame or a time, and landmarks such as left_shoulder_x, left_shoulder_y")
    table = _widened(table) if _is_long(table.names) else table
    points, clock = _points(table), table.find(*_TIMES)
    if clock:
        refuse_frame_rate(hints, str(source))
        ticks = time_column(table, _TIMES)
        if clock == "time" and usual_step_s(np.unique(ticks)) > 4:
            remedy = "Name the column time_s or time_ms, by its unit."
            raise InputError(
                f"has times under {table.spelling[clock]} that do not look like seconds. {remedy}", table.path
            )
    elif table.find(*_FRAMES):
        ticks = time_column(table, dict.fromkeys(_FRAMES, 1), check=False)
    elif not len(ticks := np.arange(len(table.lines()))):
        raise InputError("has a header and no rows. Export it again.", table.path)
    require_options(hints, str(source), points.is_picture, counts_frames=not clock and np.ptp(ticks) > 0)
    time_s = ticks - ticks.min() if clock else frame_times_s(ticks, hints, str(source))
    people = rows_by_person(table, time_s)
    if not points.is_picture:
        captures = [points.take(rows).capture(time_s[rows]) for rows in people]
        is_world = points.direction[1] < -0.4
        return [replace(one, usual_up="-y", notes=(*one.notes, _WORLD_NOTE)) if is_world else one for one in captures]
    assert hints.picture_size_px
    person = np.repeat(1 + np.arange(len(people)), [len(rows) for rows in people])
    rows = np.concatenate(people)
    times_s, frame = np.unique(time_s[rows], return_inverse=True)
    order = np.argsort(frame, kind="stable")
    return as_keypoints(
        points.take(rows[order]), times_s, frame[order], hints.picture_size_px, str(source), person[order]
    )


def _points(table: Table) -> Points:
    columns = _columns(table.names)
    axes = "xyz" if 2 * sum("z" in fields for fields in columns.values()) > len(columns) else "xy"
    left_out = tuple(lacking_axes(columns, axes))
    columns = {name: fields for name, fields in columns.items() if set(axes) <= set(fields)}
    values = table.numbers([fields[axis] for fields in columns.values() for axis in axes])
    values = blank_missing(values.reshape(len(values), len(columns), len(axes)))
    kind = "visibility" if any("visibility" in fields for fields in columns.values()) else "score"
    rated = {name: fields[kind] for name, fields in columns.items() if kind in fields}
    confidence: Array = table.numbers(list(rated.values())).clip(0, 1).T if rated else np.empty(0)
    return Points(
        dict(zip(columns, values.swapaxes(0, 1))), dict(zip(rated, confidence)), kind == "visibility", left_out
    )


def _widened(table: Table) -> Table:
    """A row for each landmark, as a row for each frame."""
    keys = [name for name in (table.find(*_TIMES), table.find(*_FRAMES), table.find("person")) if name]
    fields = [name for name in table.names if name in _FIELDS]
    points = [column_name(cell) for cell in table.text(str(table.find(*_WHICH)))]
    if len(set(points)) > 1000 or not _landmarks(list(set(points))):
        remedy = "Give MediaPipe's 33 by number, or names such as left_shoulder and left_hip."
        raise InputError(
            f"has {len(set(points))} landmarks, without both shoulders and both hips. {remedy}", table.path
        )
    rows = table.collect(ROW, *keys).hstack(pl.from_numpy(table.numbers(fields), fields, orient="row"))
    rows = rows.with_columns(point=pl.Series(points))
    for (line,) in rows.filter(~pl.struct(*keys, "point").is_first_distinct()).select(ROW).head(1).rows():
        raise InputError(f"row {line} repeats a landmark. Tell people apart in a column named person.", table.path)
    wide = rows.with_columns(pl.col(ROW).min().over(keys)).pivot("point", index=[ROW, *keys], values=fields)
    return replace(table, rows=wide.lazy(), spelling={name: name for name in wide.columns if name != ROW})
