"""The native files of two public data sets, PAMAP2 and WARD."""

import re
from pathlib import Path

import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.data.signals import Signals, channel_names
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.clock import in_order
from ergoscope.formats.files import MAX_DATA_BYTES, check_file

PAMAP2_ACTIVITIES = {
    1: "lying",
    2: "sitting",
    3: "standing",
    4: "walking",
    5: "running",
    6: "cycling",
    7: "nordic walking",
}
PAMAP2_ACTIVITIES |= {
    12: "ascending stairs",
    13: "descending stairs",
    16: "vacuum cleaning",
    17: "ironing",
    24: "rope jumping",
}
"""The twelve of the usual protocol. Other time is unlabelled."""
WARD_SENSORS = ("left_wrist", "right_wrist", "waist", "left_ankle", "right_ankle")
WARD_RATE_HZ = 20


def read_pamap2(path: Path) -> tuple[Signals, Timeline]:
    """Time, activity and heart rate, then 17 columns a sensor. Its orientation columns are invalid, and left out."""
    check_file(path, MAX_DATA_BYTES)
    try:
        rows = np.loadtxt(path, ndmin=2, usecols=range(54))
    except ValueError as error:
        raise InputError(f"is not a PAMAP2 file of 54 columns ({error}). Download it again.", path) from None
    rows = rows[in_order(rows[:, 0])]
    time_s = rows[:, 0] - rows[0, 0]
    names = [
        name
        for sensor in ("hand", "chest", "ankle")
        for kind in ("acc", "gyro")
        for name in channel_names(sensor, kind)
    ]
    columns = [first + offset for first in (3, 20, 37) for offset in (1, 2, 3, 7, 8, 9)]
    labels = np.array([PAMAP2_ACTIVITIES.get(code, "") for code in rows[:, 1].tolist()], object)
    return Signals(time_s, tuple(names), rows[:, columns].astype(np.float32)), Timeline.from_frames(time_s, labels)


def read_ward(path: Path) -> tuple[Signals, Timeline]:
    """Five sensors of three accelerations and two rates each, in raw counts. A lost packet is Inf."""
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    check_file(path, MAX_DATA_BYTES / 40)
    try:
        readings = [
            np.asarray(one, np.float32) for one in loadmat(path, simplify_cells=True)["wearableData"]["Reading"]
        ]
        values = np.hstack([one[: min(map(len, readings)), :5] for one in readings]).reshape(-1, 5 * len(WARD_SENSORS))
    except (KeyError, ValueError, IndexError, TypeError, OSError, MatReadError):
        raise InputError(
            "is not a WARD file with five sensors in wearableData.Reading. Download it again.", path
        ) from None
    names = [name for s in WARD_SENSORS for name in (*channel_names(s, "acc"), *channel_names(s, "gyro")[:2])]
    signals = Signals(np.arange(len(values)) / WARD_RATE_HZ, tuple(names), np.where(np.isinf(values), np.nan, values))
    action = re.match(r"m(\d+)t\d+", path.stem.lower())
    return signals, Timeline((Segment(0, len(values) / WARD_RATE_HZ, f"action {action[1]}"),) if action else ())


NATIVE = {".dat": read_pamap2, ".mat": read_ward}
