"""Recognising signals, axes and units in the names of columns and files."""

import re
from typing import NamedTuple

import numpy as np

from ergoscope.data.signals import GRAVITY

_KINDS = {
    "linear_acc": r"linear_?acc\w*?|free_?acc|user_?acc\w*?|earth_?acc\w*?|acceleration_without_g",
    "gravity": r"gravity",
    "acc": r"(?:total)?acc(?:el|eleration|elerometer)?(?:_wr|_ln)?|inertial",
    "gyro": r"gyro?|gyroscope|rotation_?rate|angular_velocity",
    "euler": r"(?:orientation)?euler(?:_?angles)?",
    "quat": r"quat(?:ernion)?(?:_madge)?(?:_[69]dof)?|orientation|q",
    "matrix": r"mat|(?:rotation_?)?matrix",
}
_UNITS = {"g": GRAVITY, "mg": GRAVITY / 1000, "m_s_2|m_s2|m_s²|ms2|mps2|m_s_s|rad_s|rads|rps|rad|number": 1.0}
_UNITS |= {"dps|deg_s|degs|deg|s|degrees|degrees_s": np.pi / 180}
_UNIT = "|".join(_UNITS)
_AXIS = r"(?P<axis>[xyz]{2}|[wxyz]|\d_\d|q[0-3]|roll|pitch|yaw)"
_TAIL = rf"(?:_axis|_element)?(?:_wr|_ln)?(?:_cal)?(?:_(?P<unit>{_UNIT}))?"
_COLUMN = re.compile(rf"(?:(?P<sensor>.+?)[._])??(?:(?P<kind>{'|'.join(_KINDS.values())})_?)?{_AXIS}{_TAIL}")
_EULER_AXES = {"roll": "x", "pitch": "y", "yaw": "z"}


class Column(NamedTuple):
    sensor: str
    kind: str
    axis: str
    unit: str


def unit_factor(unit: str) -> float | None:
    return next((factor for spellings, factor in _UNITS.items() if re.fullmatch(spellings, unit)), None)


def kind_of_file(stem: str) -> str:
    """The signal that a file with bare x, y and z columns holds, from a word in its name."""
    words = re.split(r"[-_.\d]+", stem.lower().replace(" ", ""))
    return next((kind for kind, pattern in _KINDS.items() for word in words if re.fullmatch(pattern, word)), "")


def parse_column(name: str, file_kind: str) -> Column | None:
    found = _COLUMN.fullmatch(name)
    if found is None or (found["sensor"] and not found["kind"]):
        return None
    axis = found["axis"]
    kind = next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, found["kind"] or "")), file_kind)
    if axis in _EULER_AXES:
        kind, axis = "euler", _EULER_AXES[axis]
    elif axis[0] == "q":
        axis = "wxyz"[int(axis[1])]
    elif len(axis) > 1:
        kind = "matrix"
    elif "_element" in name:
        kind = "quat"
    return Column(found["sensor"] or "", kind, axis, found["unit"] or "") if kind else None
