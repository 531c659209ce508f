"""The orders in which pose networks list their points, and which of them fits a body."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array, known_median, norm
from ergoscope.data.keypoints import KEYPOINTS
from ergoscope.data.skeleton import SIDES, both_sides

Layout = tuple[str, ...]
"""Each point's name, or nothing for a point that is not used."""


def _chain(side: str, parts: str) -> Layout:
    return tuple("" if part == "-" else f"{side}_{part}" for part in parts.split())


_COCO = ("nose", *both_sides("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"))
_ARMS = (*_chain("right", "shoulder elbow wrist"), *_chain("left", "shoulder elbow wrist"))
_LEGS = (*_chain("right", "hip knee ankle"), *_chain("left", "hip knee ankle"))
_EYES_AND_EARS = ("right_eye", "left_eye", "right_ear", "left_ear")
_FEET = (*_chain("left", "toe - heel"), *_chain("right", "toe - heel"))
_HANDS = tuple(name for side in SIDES for name in _chain(side, "- - - - - index - - - hand - - - - - - - pinky - - -"))
_FACE_MESH = ("",) * 68
_HALPE = (*_COCO, "head", "neck", "", *both_sides("toe"), "", "", *both_sides("heel"))
_BODY_25 = ("nose", "neck", *_ARMS, "", *_LEGS, *_EYES_AND_EARS, *_FEET)
_BODY_25B = (*_COCO, "neck", "head", *_FEET)


def _with_more(layout: Layout, *counts: int) -> list[Layout]:
    return [layout + ("",) * (count - len(layout)) for count in (len(layout), *counts)]


LAYOUTS: dict[str, list[Layout]] = {
    "coco": [_COCO, (*_COCO, *_FEET), (*_COCO, *_FEET, *_FACE_MESH, *_HANDS)],
    "halpe": [_HALPE, (*_HALPE, *_HANDS), (*_HALPE, *_FACE_MESH, *_HANDS)],
    "mediapipe": _with_more(KEYPOINTS, 39, 75, 543, 553),
    "h36m": [("", *_LEGS, "", "neck", "nose", "head", *_ARMS[3:], *_ARMS[:3])],
    "body_25": _with_more(_BODY_25, 67, 137),
    "body_25b": _with_more(_BODY_25B, 135),
    "coco_18": [("nose", "neck", *_ARMS, *_LEGS, *_EYES_AND_EARS)],
}
"""Each with its whole-body variants."""
_FAMILIES = {"openpose": ("body_25", "body_25b", "coco_18"), "blazepose": ("mediapipe",), "human36m": ("h36m",)}
_FAMILIES |= {"coco17": ("coco",), "cocowholebody": ("coco",), "halpe26": ("halpe",), "halpe136": ("halpe",)}

_LONG_BONES_M = {
    (f"{side}_{start}", f"{side}_{end}"): length
    for side in SIDES
    for start, end, length in (
        ("hip", "shoulder", 0.5),
        ("shoulder", "elbow", 0.3),
        ("elbow", "wrist", 0.26),
        ("hip", "knee", 0.42),
        ("knee", "ankle", 0.42),
    )
}
_AT_MOST_M = {both_sides("shoulder"): 0.45, both_sides("hip"): 0.35}
_AT_MOST_M |= {("nose", name): 0.2 for name in both_sides("eye", "ear")}
_AT_MOST_M |= {("nose", name): 0.45 for name in both_sides("shoulder")}
_SAMPLED_FRAMES = 200


def layouts_named(name: str) -> Sequence[str]:
    """The layouts that a name may stand for, in any letter case and with any punctuation."""
    known = {layout.replace("_", ""): (layout,) for layout in LAYOUTS} | _FAMILIES
    return known.get("".join(filter(str.isalnum, name.lower())), ())


def misfits(points: Array) -> dict[str, float]:
    """For each layout with as many points as (frames, points, axes) has: how unlike a body they are in that order.

    A body scores near 0.1 in 3D, and more in a picture, which shortens some bones.
    """
    sample = points[:: 1 + len(points) // _SAMPLED_FRAMES]
    return {
        name: _misfit(dict(zip(layout, sample.swapaxes(0, 1))))
        for name in LAYOUTS
        if (layout := variant(name, points.shape[1]))
    }


def variant(name: str, count: int) -> Layout:
    """The layout's variant with `count` points; empty if it has none."""
    return next((layout for layout in LAYOUTS[name] if len(layout) == count), ())


def _misfit(point: dict[str, Array]) -> float:
    """The mean log ratio of the long bones to a usual body's, and a share of whatever is too far apart."""
    long, short = (
        np.log([1e-9 + known_median(norm(point[a] - point[b])) / m for (a, b), m in usual.items() if b in point])
        for usual in (_LONG_BONES_M, _AT_MOST_M)
    )
    scale = known_median(long)
    if np.isnan(scale):
        return np.inf
    return float(np.nanmean(np.abs(long - scale).clip(max=1.5)) + np.nansum((short - scale).clip(0, 1.5)) / 3)
