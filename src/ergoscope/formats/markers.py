"""From labelled markers to people."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.formats.capture import Capture
from ergoscope.formats.joint_names import joints_from_points


def marked_people(time_s: Array, labels: Sequence[str], points: Array, units: str | None, up: str) -> list[Capture]:
    """Labels such as `Anna:LSHO` name their subject. A marker at the exact origin was not seen."""
    points = np.where((points == 0).all(-1, keepdims=True), np.nan, points)
    subjects: dict[str, dict[str, Array]] = {}
    for label, values in zip(labels, points.swapaxes(0, 1)):
        subjects.setdefault(label.rpartition(":")[0], {})[label] = values
    people = sorted((joints_from_points(markers) for markers in subjects.values()), key=len, reverse=True) or [{}]
    return [Capture(time_s, joints, {}, units, up) for joints in people if len(joints) >= min(8, len(people[0]))]
