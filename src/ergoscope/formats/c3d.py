"""C3D marker files."""

from pathlib import Path

import ezc3d
import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.files import MAX_DATA_BYTES, check_file
from ergoscope.formats.markers import marked_people

_REMEDY = "Export it again."


def read_c3d(path: Path, hints: Hints) -> list[Capture]:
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
    return marked_people(np.arange(len(points)) / rate_hz, about["LABELS"]["value"], points, units, "z")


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
