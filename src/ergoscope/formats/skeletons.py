"""Reading a skeleton file of any format."""

import csv
from dataclasses import replace
from pathlib import Path

from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import Capture, Hints, standardise
from ergoscope.formats.files import check_file
from ergoscope.formats.kinect import is_kinect_row, read_kinect
from ergoscope.formats.markers import read_c3d, read_trc
from ergoscope.formats.skeleton_table import is_ours, read_joint_table, read_our_skeletons
from ergoscope.formats.tables import TABLE_SUFFIXES, first_lines

SKELETON_SUFFIXES = (".bvh", ".mvnx", ".trc", ".c3d", *TABLE_SUFFIXES)


def read_skeletons(path: Path, hints: Hints | None = None) -> tuple[list[Skeleton], list[str]]:
    """Everyone in the file, numbered from 1, and what was assumed in reading the first."""
    check_file(path)
    if is_ours(path):
        return read_our_skeletons(path), []
    people = [standardise(capture, hints or Hints(), path) for capture in _captures(path)]
    return [replace(skeleton, person=number) for number, (skeleton, _) in enumerate(people, 1)], people[0][1]


def _captures(path: Path) -> list[Capture]:
    # The rig readers are imported late, because SciPy's rotations take longer to load than a short file to score.
    match path.suffix.lower():
        case ".bvh":
            from ergoscope.formats.bvh import read_bvh

            return read_bvh(path)
        case ".mvnx":
            from ergoscope.formats.mvnx import read_mvnx

            return read_mvnx(path)
        case ".trc":
            return read_trc(path)
        case ".c3d":
            return read_c3d(path)
        case ".parquet":
            return read_joint_table(path)
    rows = (next(csv.reader([line], delimiter=mark), []) for line in first_lines(path)[:10] for mark in ",;\t")
    is_kinect = any(is_kinect_row([cell.strip() for cell in row]) for row in rows)
    has_header = any("time" in line.lower() and "_x" in line.lower() for line in first_lines(path))
    return read_kinect(path) if is_kinect and not has_header else read_joint_table(path)
