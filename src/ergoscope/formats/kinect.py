"""Kinect v2 joints without a header: 100 ns ticks, then x, y, z and a tracking state for each of 25 joints."""

from pathlib import Path

import numpy as np
import polars as pl

from ergoscope.data.errors import InputError
from ergoscope.data.skeleton import SEEN, SIDES
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.clock import in_order
from ergoscope.formats.tables import has_header, read_table

_COLUMNS = 1 + 25 * 4
_INDEX = {"neck": 2, "head": 3} | {
    f"{side}_{part}": first + 4 * SIDES.index(side) + step
    for first, parts in ((4, ("shoulder", "elbow", "wrist", "hand")), (12, ("hip", "knee", "ankle", "toe")))
    for step, part in enumerate(parts)
    for side in SIDES
}
_NOTE = "Kinect's up is the sensor's own: if it was tilted, trunk angles are off by as much."


def is_kinect_table(path: Path) -> bool:
    return has_header(path, is_kinect_row)


def is_kinect_row(cells: list[str]) -> bool:
    return len(cells) in (_COLUMNS, _COLUMNS + 1) and all(cell in ("0", "1", "2") for cell in cells[4::4])


def read_kinect(path: Path, hints: Hints) -> list[Capture]:
    table = read_table(path, is_kinect_row, "Kinect joints", headless=True)
    values = table.numbers(table.names[:_COLUMNS], pl.Float64)
    broken = np.isnan(values[:, [0, -1]]).any(1)
    if broken.any():
        raise InputError(f"row {table.lines()[broken][0]} is cut short. Remove it, or copy the file again.", path)
    values = values[in_order(values[:, 0])]
    joints = values[:, 1:].reshape(len(values), -1, 4)
    # States: 0 not tracked, 1 inferred, 2 tracked. Hips are inferred even in plain view, and the trunk needs them.
    confidence = {
        name: np.interp(joints[:, index, 3], [0, 1, 2], [0, 0.6 if name.endswith(("hip", "shoulder")) else 0.3, 1])
        for name, index in _INDEX.items()
    }
    # A joint outside the sensor's view is still called tracked now and then, somewhere absurd.
    confidence = {name: values * (np.mean(values >= SEEN) >= 0.25) for name, values in confidence.items()}
    places = {name: joints[:, index, :3] for name, index in _INDEX.items()}
    return [Capture((values[:, 0] - values[0, 0]) / 1e7, places, confidence, "m", "y", (_NOTE,))]
