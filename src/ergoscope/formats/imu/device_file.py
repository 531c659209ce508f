"""One exported file, as signals in standard units on the device's own clock."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ergoscope.data.arrays import Array, known_median, norm
from ergoscope.data.errors import InputError
from ergoscope.data.signals import AXES, GRAVITY
from ergoscope.formats.imu.columns import Column, kind_of_file, parse_column, unit_factor
from ergoscope.formats.imu.device_clock import clock_column, is_mt_manager, read_clock
from ergoscope.formats.tables import ROW, Table, TableSource, column_name, read_table

_EXPECTED = "a time and sensor axes such as acc_x, acc_y, acc_z"
_DEGREE = np.pi / 180


class Series(NamedTuple):
    sensor: str
    kind: str
    """One of `AXES`, or `gravity`."""
    time_s: Array
    values: Array


def _columns(names: list[str], path: TableSource) -> dict[str, Column]:
    file_kind = kind_of_file(path.stem)
    return {name: column for name in names if (column := parse_column(name, file_kind))}


def is_sensor_header(names: list[str], path: TableSource) -> bool:
    return clock_column(names) is not None and len(_columns(names, path)) >= 2


def read_device_file(path: TableSource) -> list[Series]:
    table = read_table(path, lambda names: is_sensor_header(names, path), _EXPECTED)
    columns = _columns(table.names, path)
    if any(name.endswith("_cal") for name in columns):
        table, columns = _with_units_row(table, columns)
    rows, time_s = read_clock(table)
    values = table.numbers(list(columns))[rows]
    # Shimmer has two accelerometers. The wide-range one, which does not saturate, comes later and so wins.
    found: dict[tuple[str, str], dict[str, Array]] = {}
    for (name, column), channel in zip(columns.items(), values.T):
        factor = unit_factor(column.unit) or _device_factor(table, name, column.kind)
        found.setdefault((column.sensor, column.kind), {})[column.axis] = channel * np.float32(factor)

    is_watch = "rotationratex" in table.spelling
    series = []
    for (sensor, kind), axes in found.items():
        if kind in ("euler", "matrix"):
            if (sensor, "quat") not in found and len(axes) == (3 if kind == "euler" else 9):
                series.append(Series(sensor, "quat", time_s, _quaternions(kind, axes)))
        elif set(axes) >= set(AXES.get(kind, "xyz")) or (kind == "gyro" and len(axes) == 2):
            stacked = np.column_stack(
                [axes.get(axis, np.full(len(rows), np.nan, np.float32)) for axis in AXES.get(kind, "xyz")]
            )
            if is_watch and kind in ("acc", "gravity"):
                kind, stacked = "linear_acc" if kind == "acc" else kind, -stacked
            elif kind == "acc" and "seconds_elapsed" in table.spelling and "total" not in path.stem.lower():
                kind = "linear_acc"
            series.append(Series(sensor, kind, time_s, stacked))
    _check_gravity(series, columns, table.path)
    return series


def _with_units_row(table: Table, columns: dict[str, Column]) -> tuple[Table, dict[str, Column]]:
    """Shimmer gives the units in the row below the names."""
    first = replace(table, rows=table.rows.head(1))
    columns = (
        {name: column._replace(unit=column_name(first.text(name)[0])) for name, column in columns.items()}
        if len(first.lines())
        else {}
    )
    return replace(table, rows=table.rows.filter(pl.col(ROW) > first.lines().max(initial=0))), columns


def _device_factor(table: Table, name: str, kind: str) -> float:
    """For a column that names no unit."""
    is_myo = table.names[0] == "timestamp" and name in ("x", "y", "z", "roll", "pitch", "yaw")
    is_dot = "sampletimefine" in table.spelling and not is_mt_manager(table)
    if kind in ("acc", "gravity"):
        return GRAVITY if is_myo or "rotationratex" in table.spelling else 1.0
    if kind == "euler":
        return 1.0 if is_myo or "seconds_elapsed" in table.spelling else _DEGREE
    return _DEGREE if kind == "gyro" and (is_myo or is_dot) else 1.0


def _quaternions(kind: str, axes: dict[str, Array]) -> Array:
    from scipy.spatial.transform import Rotation

    values = np.column_stack([axes[axis] for axis in sorted(axes)]).astype(float)
    known = np.isfinite(values).all(1)
    if kind == "matrix":
        known[known] = np.linalg.det(values[known].reshape(-1, 3, 3)) > 0.5
    quaternions = np.full((len(values), 4), np.nan, np.float32)
    if known.any():
        turns = (
            Rotation.from_euler("xyz", values[known])
            if kind == "euler"
            else Rotation.from_matrix(values[known].reshape(-1, 3, 3))
        )
        quaternions[known] = turns.as_quat()[:, [3, 0, 1, 2]]
    return quaternions


def _check_gravity(series: list[Series], columns: dict[str, Column], path: Path) -> None:
    """An acceleration with no unit that stays at 1 is in g, and would be read as a tenth of what it is."""
    bare = any(re.search(r"(^|\.)acc_x$", name) for name in columns)
    for one in series:
        size = norm(one.values)
        if bare and one.kind == "acc" and abs(known_median(size) - 1) < 0.15 and known_median(np.abs(size - 1)) < 0.2:
            raise InputError(
                "has accelerations near 1, so they seem to be in g. Name those columns like acc_x_g.", path
            )
