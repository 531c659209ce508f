"""Notes on joints that a source seems to have meant, and names otherwise or gives only in part."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher

from ergoscope.data.skeleton import SIDES, both_sides
from ergoscope.formats.joint_names import match, match_face, parse

_JOINTS = ("nose", "neck", "head", *both_sides("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel"))


def misspellings(names: Collection[str], recognised: Mapping[str, str]) -> Iterator[str]:
    """`recognised` has the source's name for each of our joints that it has."""
    for joint, name in recognised.items():
        if name.lower().startswith(SIDES) and 0.9 < _likeness(name, joint) < 1:
            yield f"“{name}” is taken as {joint}."
    lacking = [joint for joint in _JOINTS if joint not in recognised]
    for name in names:
        if name and lacking and name not in recognised.values() and not parse(name)[0]:
            likeness, joint = max((_likeness(name, joint), joint) for joint in lacking)
            if likeness >= 0.79:
                yield f"“{name}” is not a known joint, and is left out. Did you mean {joint}?"


def lacking_axes(columns: Mapping[str, Collection[str]], axes: str) -> Iterator[str]:
    """`columns` has the axes for which each point has a column."""
    for name in (match(columns, rig=False) | match_face(columns)).values():
        if lacking := [axis for axis in axes if axis not in columns[name]]:
            yield f"{name} has no column for {' or '.join(lacking)}, and is left out."


def _likeness(name: str, joint: str) -> float:
    """From 0 to 1, with the joint's side in full or as a letter, first or last."""
    side, _, part = joint.rpartition("_")
    letters = re.sub(r"[\W_]", "", name.lower())
    spellings = {spelling for mark in (side, side[:1]) for spelling in (mark + part, part + mark)}
    return max(SequenceMatcher(None, letters, spelling).ratio() for spelling in spellings)
