"""Skeletons from 3D joints or 2D keypoints, and from skeletons in memory."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ergoscope.data.errors import NoPersonError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import Hints
from ergoscope.formats.clock import check_span
from ergoscope.formats.movement import check_pace


def camera_notes(hints: Hints) -> list[str]:
    from ergoscope.pose.pose3d import STATURE_M

    return [
        "Angles come from one camera; each ± is the error expected of it.",
        f"The worker's height is {'entered' if hints.height_m else 'assumed'} as {hints.height_m or STATURE_M:.2f} m.",
    ]


def in_3d(poses: list[Skeleton] | Keypoints, hints: Hints, source: str) -> list[Skeleton]:
    """Keypoints go through the 2D-to-3D network."""
    if not isinstance(poses, Keypoints):
        return poses
    from ergoscope.pose.keypoints import skeletons_from
    from ergoscope.pose.pose3d import STATURE_M

    skeletons = skeletons_from(poses, hints.height_m or STATURE_M)
    if not skeletons:
        raise NoPersonError("never shows a person's shoulders, so there is no score.", source)
    width, height = poses.size_px
    notes = [f"The 3D pose is estimated from 2D keypoints in a picture of {width}x{height}.", *camera_notes(hints)]
    notes += poses.notes
    if poses.person is None and len(poses.time_s) > 1:
        notes.append("People are told apart by their place alone, so one may be taken for another who has left.")
    return [replace(skeleton, notes=tuple(notes)) for skeleton in skeletons]


def from_first_frame(skeletons: Sequence[Skeleton], source: str) -> list[Skeleton]:
    """As a file's would be: numbered from 1, on a clock that starts with the first frame of anyone."""
    start_s = min(float(skeleton.time_s[0]) for skeleton in skeletons)
    note = (f"Times count from the first frame, which was given as {start_s:.12g} s.",) if start_s else ()
    check_span(np.concatenate([skeleton.time_s[[0, -1]] for skeleton in skeletons]), source)
    check_pace(skeletons[0], source)
    return [
        replace(one, time_s=one.time_s - start_s, person=number, notes=(*one.notes, *note))
        for number, one in enumerate(skeletons, 1)
    ]
