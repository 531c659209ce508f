"""Marker files: TRC and C3D."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.formats.capture import Capture
from ergoscope.formats.clock import in_order, time_column
from ergoscope.formats.files import MAX_DATA_BYTES, check_file, read_text
from ergoscope.formats.joint_names import joints_from_points
from ergoscope.formats.tables import ROW, Table

_REMEDY = "Export it again."


def read_trc(path: Path) -> list[Capture]:
    text = read_text(path, MAX_DATA_BYTES)
    header = re.search(r"(?im)^(DataRate.*)\n+(.*)\n+Frame#?\s+Time\s+(.*)\n+\s*X1?\s.*\n", text[:1_000_000])
    if header is None:
        raise InputError(f"is not a TRC file: it lacks the DataRate and Frame# rows. {_REMEDY}", path)
    stated = dict(zip(header[1].lower().split(), header[2].split()))
    labels = [label.strip() for label in header[3].split("\t" if "\t" in header[3] else None) if label.strip()]
    names = ["frame", "time", *(f"{axis}{index + 1}" for index in range(len(labels)) for axis in "XYZ")]
    body = text[header.end() :]
    rows = pl.scan_csv(
        io.BytesIO((body if "\t" in body[:10_000] else re.sub(r" +", "\t", body)).encode()),
        has_header=False,
        separator="\t",
        schema=dict.fromkeys(names, pl.String),
        row_index_name=ROW,
        row_index_offset=header.string.count("\n", 0, header.end()) + 1,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )
    table = Table(path, rows.filter(pl.col("time").str.strip_chars() != ""), dict(zip(names, names)))
    time_s = time_column(table)
    if stated.get("numframes", "").isdecimal() and len(time_s) < int(stated["numframes"]) - 1:
        raise InputError(f"is cut short: it has {len(time_s)} of {stated['numframes']} frames. {_REMEDY}", path)
    order = in_order(time_s)
    points = table.numbers(names[2:])[order].reshape(len(order), -1, 3)
    return _people(time_s[order] - time_s.min(), labels, points, stated.get("units"), "y")


def read_c3d(path: Path) -> list[Capture]:
    import ezc3d

    check_file(path, MAX_DATA_BYTES)
    _check_c3d_size(path)
    try:
        file = ezc3d.c3d(str(path))
    except (OSError, ValueError, RuntimeError, IndexError) as error:
        raise InputError(f"is not a readable C3D file ({error}). {_REMEDY}", path) from None
    about, rate_hz = file["parameters"]["POINT"], file["header"]["points"]["frame_rate"]
    points = file["data"]["points"][:3].transpose(2, 1, 0)
    if not points.size or not rate_hz > 0:
        raise InputError("holds no marker trajectories. Reconstruct and label the markers, then export it.", path)
    units = next(iter(about["UNITS"]["value"]), None)
    return _people(np.arange(len(points)) / rate_hz, about["LABELS"]["value"], points, units, "z")


def _check_c3d_size(path: Path) -> None:
    """The C3D library fills a file that is cut short with made-up frames, so compare its size with its header."""
    head = np.fromfile(path, np.uint8, 512)
    if len(head) < 512 or head[1] != 0x50 or head[0] == 0:
        raise InputError(f"is not a C3D file. {_REMEDY}", path)
    processor = np.fromfile(path, np.uint8, 1, offset=min(path.stat().st_size, 512 * (int(head[0]) - 1) + 3))
    words = head.view(">u2" if processor.tolist() == [86] else "<u2").astype(int)
    points, analog, first, last, start = words[[1, 2, 3, 4, 8]]
    value_bytes = 4 if words[7 if processor.tolist() == [84] else 6] >= 0x8000 else 2
    if path.stat().st_size < 512 * (start - 1) + (last - first) * (4 * points + analog) * value_bytes:
        raise InputError(f"is cut short: its header promises {last - first + 1} frames. {_REMEDY}", path)


def _people(time_s: Array, labels: Sequence[str], points: Array, units: str | None, up: str) -> list[Capture]:
    """Labels such as `Anna:LSHO` name their subject. A marker at the exact origin was not seen."""
    points = np.where((points == 0).all(-1, keepdims=True), np.nan, points)
    subjects: dict[str, dict[str, Array]] = {}
    for label, values in zip(labels, points.swapaxes(0, 1)):
        subjects.setdefault(label.rpartition(":")[0], {})[label] = values
    people = sorted((joints_from_points(markers) for markers in subjects.values()), key=len, reverse=True) or [{}]
    return [Capture(time_s, joints, {}, units, up) for joints in people if len(joints) >= min(8, len(people[0]))]
