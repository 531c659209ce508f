"""Reading a skeleton file of any format."""

from dataclasses import replace
from pathlib import Path

from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import Capture, Hints, standardise
from ergoscope.formats.files import check_file
from ergoscope.formats.kinect import is_kinect_row, read_kinect
from ergoscope.formats.markers import read_c3d, read_trc
from ergoscope.formats.skeleton_table import is_joint_header, is_ours, read_joint_table, read_our_skeletons
from ergoscope.formats.tables import TABLE_SUFFIXES, has_header

SKELETON_SUFFIXES = (".bvh", ".mvnx", ".trc", ".c3d", *TABLE_SUFFIXES)


def is_skeleton_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and has_header(path, is_joint_header)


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
    is_kinect = not has_header(path, is_joint_header) and has_header(path, is_kinect_row)
    return read_kinect(path) if is_kinect else read_joint_table(path)
