"""TRC marker files."""

import io
import re
from pathlib import Path

import polars as pl

from ergoscope.data.errors import InputError
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.clock import in_order, time_column
from ergoscope.formats.files import MAX_DATA_BYTES, read_text
from ergoscope.formats.markers import marked_people
from ergoscope.formats.tables import ROW, Table

_REMEDY = "Export it again."


def read_trc(path: Path, hints: Hints) -> list[Capture]:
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
    return marked_people(time_s[order] - time_s.min(), labels, points, stated.get("units"), "y")
