"""Reading a skeleton file of any format."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import Capture, Hints, standardise
from ergoscope.formats.registry import skeleton_format
from ergoscope.formats.tables import TableSource


def read_skeletons(path: str | PathLike[str], hints: Hints | None = None) -> tuple[list[Skeleton], list[str]]:
    """Everyone in a file of 3D joints, numbered from 1, and what was assumed in reading the first."""
    found = read_poses(Path(path), hints or Hints())
    if isinstance(found, Keypoints):
        raise InputError("holds 2D keypoints. Make a skeleton file of them with ergoscope convert.", path)
    return found, list(found[0].notes)


def read_poses(source: TableSource, hints: Hints) -> list[Skeleton] | Keypoints:
    """Skeletons in metres with z up, or the 2D keypoints to estimate them from."""
    found = skeleton_format(source).read(source, hints)
    if isinstance(found, Keypoints) or not isinstance(found[0], Capture):
        return found
    people = (standardise(capture, hints, str(source)) for capture in found)
    return [replace(one, person=number, notes=tuple(notes)) for number, (one, notes) in enumerate(people, 1)]
