"""Plain tables of joints: `time_s`, then `<joint>_<x|y|z>`, with optional `person` and `<joint>_confidence`."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ergoscope.data.keypoints import Keypoints
from ergoscope.data.skeleton import ANGLES, JOINTS, Skeleton
from ergoscope.formats.capture import UNITS_M, Capture, Hints
from ergoscope.formats.clock import TIME_COLUMNS, rows_by_person, time_column
from ergoscope.formats.joint_names import match, match_face
from ergoscope.formats.landmark_table import read_landmark_table
from ergoscope.formats.misspelling import lacking_axes
from ergoscope.formats.points import Points, blank_missing
from ergoscope.formats.tables import TableSource, has_header, read_table, write_table

_OURS = {"ergoscope": "skeleton"}
_AXIS = re.compile(rf"(.+?)[_.]?([xyz])(?:_({'|'.join(UNITS_M)}))?")
_EXPECTED = "time_s and joints such as left_shoulder_x, left_shoulder_y, left_shoulder_z"


def is_joint_table(source: TableSource) -> bool:
    return has_header(source, is_joint_header)


def is_joint_header(names: list[str]) -> bool:
    return any(name in TIME_COLUMNS for name in names) and bool(match(_points(names), rig=False))


def _axes(names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Each point's columns, by axis."""
    axes: dict[str, dict[str, str]] = {}
    for found in filter(None, map(_AXIS.fullmatch, names)):
        axes.setdefault(found[1], {})[found[2]] = found[0]
    return axes


def _points(names: Sequence[str]) -> dict[str, list[str]]:
    """The x, y and z columns of each point that has all three."""
    return {point: [columns[axis] for axis in "xyz"] for point, columns in _axes(names).items() if len(columns) == 3}


def read_joint_table(source: TableSource, hints: Hints) -> list[Capture] | Keypoints:
    table = read_table(source, is_joint_header, _EXPECTED)
    time_s, columns = time_column(table), _points(table.names)
    values = table.numbers([name for names in columns.values() for name in names]).reshape(len(time_s), -1, 3)
    known = match(columns, rig=False) | match_face(columns)
    rated = [name for name in known.values() if f"{name}_confidence" in table.spelling]
    confidence = table.numbers([f"{name}_confidence" for name in rated]).clip(0, 1).T if rated else np.empty(0)
    places, left_out = blank_missing(values).swapaxes(0, 1), tuple(lacking_axes(_axes(table.names), "xyz"))
    points = Points(dict(zip(columns, places)), dict(zip(rated, confidence)), left_out=left_out)
    if points.is_picture:
        return read_landmark_table(source, hints)
    return [points.take(rows).capture(time_s[rows] - time_s.min()) for rows in rows_by_person(table, time_s)]


def write_skeletons(path: Path, skeletons: Sequence[Skeleton]) -> None:
    parts = []
    for skeleton in skeletons:
        columns = {"time_s": skeleton.time_s, "person": np.full(len(skeleton), skeleton.person, np.int32)}
        for index, joint in enumerate(JOINTS):
            if (
                joint.endswith(("shoulder", "elbow", "wrist", "hip", "knee", "ankle"))
                or np.isfinite(skeleton.joint(joint)).any()
            ):
                columns |= {f"{joint}_{axis}": values for axis, values in zip("xyz", skeleton.joint(joint).T)}
                columns[f"{joint}_confidence"] = skeleton.confidence[:, index]
        if skeleton.angle_error_deg is not None:
            columns |= {f"{name}_error_deg": values for name, values in zip(ANGLES, skeleton.angle_error_deg.T)}
        parts.append(pl.DataFrame(columns))
    write_table(pl.concat(parts, how="diagonal"), path, _OURS)


def is_ours(path: Path) -> bool:
    """Whether `write_skeletons` wrote this file, so that nothing about it needs judging."""
    try:
        return _OURS.items() <= pl.read_parquet_metadata(path).items()
    except (pl.exceptions.PolarsError, OSError):
        return False


def read_our_skeletons(path: Path, hints: Hints | None = None) -> list[Skeleton]:
    skeletons = []
    for rows in pl.read_parquet(path, glob=False).partition_by("person"):
        names = [name for name in JOINTS if f"{name}_x" in rows.columns]
        joints = {name: rows.select(f"{name}_{axis}" for axis in "xyz").to_numpy() for name in names}
        bare = Skeleton.from_joints(
            rows["time_s"].to_numpy(), joints, {name: rows[f"{name}_confidence"].to_numpy() for name in names}
        )
        error_names = [f"{name}_error_deg" for name in ANGLES]
        errors = rows.select(error_names).to_numpy() if error_names[0] in rows.columns else None
        skeletons.append(Skeleton(bare.time_s, bare.position_m, bare.confidence, errors, rows["person"][0]))
    return skeletons
