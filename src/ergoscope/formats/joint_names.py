"""Recognising joints under the names that rigs, marker sets and pose estimators give them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from ergoscope.data.arrays import Array, norm, unit
from ergoscope.data.skeleton import SIDES

_JOINT_NAMES = {
    "shoulder": "sjc shoulder sho acromion acr acrotip sae",
    "elbow": "ejc elbow elb lelbow hle",
    "wrist": "wjc wrist wri wra lwrist rsp",
    "hand": "handmiddle1 middle1 middle01 mid1 middleproximal fin hm2 hand",
    "index": "handindex1 index1 index01 indexproximal index",
    "pinky": "handpinky1 pinky1 pinky01 little1 littleproximal pinky",
    "hip": "hjc hip gtr trochanter ftc",
    "knee": "kjc knee kne fle",
    "ankle": "ajc ankle ank fal",
    "heel": "heel hee calc fcc",
    "toe": "toebase toe toes bigtoe ball footindex toe0 fm2 foot",
}
_SEGMENT_NAMES = {
    "shoulder": "upperarm uparm arm shldr shldrbend humerus",
    "elbow": "forearm lowerarm lowarm forearmbend radius",
    "wrist": "wrist hand",
    "hip": "upleg upperleg thigh thighbend femur",
    "knee": "lowerleg lowleg shin calf tibia leg",
    "ankle": "ankle foot",
}
"""A rig names a joint after the segment that starts there, and its “shoulder” is then the collarbone."""
_MIDLINE = {
    "neck": "neck spineshoulder shouldercenter c7",
    "head": "head",
    "head_top": "headtop",
    "head_front": "headfront",
}
_INNER_MARKER = {"elb": "melb", "lelbow": "melbow", "hle": "hme", "wra": "wrb", "lwrist": "mwrist", "rsp": "usp"}
_INNER_MARKER |= {"kne": "knm", "fle": "fme", "ank": "med", "fal": "tam"}
_PELVIS = {"front": ("asi", "asis", "ias", "fwt"), "back": ("psi", "psis", "ips", "bwt")}
_KNOWN = {word for words in (*_JOINT_NAMES.values(), *_SEGMENT_NAMES.values()) for word in words.split()}
_KNOWN |= {*_INNER_MARKER.values(), *_PELVIS["front"], *_PELVIS["back"], "fhd", "bhd", "ear", "eye"}
_NOISE = r"^(mixamorig\d*|bip\d*|def|cc_?base|character\d*|joint)|study$"


@lru_cache(4096)
def parse(name: str) -> tuple[str, str]:
    """The side (empty on the midline) and the part: `mixamorig:LeftUpLeg`, `thigh.L` and `LASI` all have a side."""
    words = re.split(r"[^a-z0-9]+", re.sub(_NOISE, "", name.rpartition(":")[2].lower()))
    whole = "".join(words)
    for side in SIDES:
        for mark in (side, side[0]):
            for part in (whole.removeprefix(mark), whole.removesuffix(mark), "".join(w for w in words if w != mark)):
                if part != whole and part in _KNOWN and (whole not in _KNOWN or part in ("elbow", "wrist")):
                    return side, part
    return "", whole


def match(names: Iterable[str], rig: bool) -> dict[str, str]:
    """Our joints, each with the name that the file gives it."""
    parsed: dict[tuple[str, str], str] = {}
    for name in names:
        parsed.setdefault(parse(name), name)
    wanted = {joint: [("", word) for word in words.split()] for joint, words in _MIDLINE.items()}
    for side in SIDES:
        segments = rig or ((side, "elbow") not in parsed and any((side, w) in parsed for w in ("forearm", "lowerarm")))
        for part, words in _JOINT_NAMES.items():
            as_segment = _SEGMENT_NAMES.get(part, "")
            order = (
                f"{as_segment} {words}"
                if segments
                else f"{words} {as_segment}"
                if part in ("wrist", "ankle")
                else words
            )
            wanted[f"{side}_{part}"] = [(side, word) for word in order.split()]
    found: dict[str, str] = {}
    for joint, keys in wanted.items():
        if given := next((parsed[key] for key in keys if key in parsed and parsed[key] not in found.values()), None):
            found[joint] = given
    return found


def match_face(names: Iterable[str]) -> dict[str, str]:
    """The nose, eyes and ears, each with the name that the file gives it."""
    wanted = {("", "nose"), *((side, part) for side in SIDES for part in ("eye", "ear"))}
    return {"_".join(filter(None, parse(name))): name for name in names if parse(name) in wanted}


def joints_from_points(points: Mapping[str, Array]) -> dict[str, Array]:
    """Joints from named points, which may be joint centres or markers on the skin."""
    marker = {parse(name): values for name, values in reversed(list(points.items()))}
    joints = _hip_centres(marker) | _head(marker)
    for joint, name in match(points, rig=False).items():
        side, part = parse(name)
        inner = marker.get((side, _INNER_MARKER.get(part, "")))
        if joint not in joints or part in ("hip", "hjc"):
            joints[joint] = points[name] if inner is None else (points[name] + inner) / 2
    return joints


def _hip_centres(marker: Mapping[tuple[str, str], Array]) -> dict[str, Array]:
    """Bell's regression: 19% of the pelvis's width behind the front spines, 30% below, and 36% to each side."""
    front, back = (
        [marker[side, word] for side in SIDES for word in words if (side, word) in marker] for words in _PELVIS.values()
    )
    back = back or [marker[key] for key in (("", "sacr"), ("", "sacrum")) if key in marker]
    if len(front) != 2 or not back:
        return {}
    middle, left = (front[0] + front[1]) / 2, front[0] - front[1]
    up = unit(np.cross(middle - np.mean(back, axis=0), left))
    below = middle - 0.19 * np.cross(left, up) - 0.30 * norm(left)[:, None] * up
    return {"left_hip": below + 0.36 * left, "right_hip": below - 0.36 * left}


def _head(marker: Mapping[tuple[str, str], Array]) -> dict[str, Array]:
    """The head from the four markers of a level headband."""
    keys = [(side, word) for word in ("fhd", "bhd") for side in SIDES]
    if not all(key in marker for key in keys):
        return {}
    front_left, front_right, back_left, back_right = (marker[key] for key in keys)
    head = (front_left + front_right + back_left + back_right) / 4
    ahead = (front_left + front_right) / 2 - head
    top = head + np.cross(ahead, unit(front_left + back_left - front_right - back_right))
    return {"head": head, "head_front": head + ahead, "head_top": top}
