"""Reading a skeleton file of any format."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.skeleton import JOINTS, Skeleton
from ergoscope.formats.capture import HEIGHT_UNUSED, Capture, Hints, standardise
from ergoscope.formats.hint_use import refuse_frame_rate, refuse_hints
from ergoscope.formats.movement import check_pace
from ergoscope.formats.points import Points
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
    kind, name = skeleton_format(source), str(source)
    if not kind.counts_frames:
        refuse_frame_rate(hints, name)
    found = kind.read(source, hints)
    if isinstance(found, Keypoints):
        refuse_hints(hints, "holds 2D keypoints", name, but=("height_m", "picture_size_px", "frame_rate_hz"))
        check_pace(found, name)
        return found
    refuse_hints(hints, "holds 3D joints", name, but=("height_m", "units", "up", "frame_rate_hz"))
    people = [_skeleton(one, number, hints, name) for number, one in enumerate(found, 1)]
    check_pace(people[0], name)
    return people


def _skeleton(found: Capture | Skeleton, number: int, hints: Hints, source: str) -> Skeleton:
    if isinstance(found, Capture):
        skeleton, notes = standardise(_in_our_names(found), hints, source)
        return replace(skeleton, person=number, notes=tuple(notes))
    # A data set's other files may need these hints, so they are not refused.
    unused = [HEIGHT_UNUSED] if hints.height_m else []
    if hints.units not in (None, "m") or hints.up not in (None, "z"):
        unused.append("Ergoscope wrote this file in metres with z up, so the units and axis entered are not used.")
    return replace(found, notes=(*found.notes, *unused))


def _in_our_names(capture: Capture) -> Capture:
    if {*capture.joints, *capture.confidence} <= set(JOINTS):
        return capture
    ours = Points(capture.joints, capture.confidence).capture(capture.time_s)
    notes, face = (*capture.notes, *ours.notes), ours.face | capture.face
    return replace(capture, joints=ours.joints, confidence=ours.confidence, notes=notes, face=face)
