"""Xsens MVNX, read as a stream."""

from pathlib import Path

import numpy as np
from defusedxml.ElementTree import iterparse
from scipy.spatial.transform import Rotation

from ergoscope.data.errors import InputError
from ergoscope.data.skeleton import SIDES, both_sides
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.clock import in_order
from ergoscope.formats.files import MAX_DATA_BYTES, check_file, parsing
from ergoscope.formats.joint_names import match
from ergoscope.formats.rig import hand_points, head_points

_FORWARD, _UP = np.array([0.1, 0, 0]), np.array([0, 0, 0.1])
_NOT_WORN = {
    "upperbody": both_sides("knee", "ankle", "toe"),
    "lowerbody": ("neck", "head", *both_sides("shoulder", "elbow", "wrist")),
}


def read_mvnx(path: Path, hints: Hints) -> list[Capture]:
    check_file(path, MAX_DATA_BYTES)
    segments, times, frames, configuration = [], [], [], ""
    level_gaze = np.eye(3)
    try:
        with parsing(path), path.open("rb") as file:
            for _, element in iterparse(file):
                tag = element.tag.rpartition("}")[2]
                if tag == "segment":
                    segments.append(element.get("label", ""))
                elif tag == "subject":
                    configuration = element.get("configuration", "")
                elif tag == "frame":
                    if element.get("type") == "tpose" and "Head" in segments:
                        at_rest = np.array(element.findtext("{*}orientation", "").split(), float).reshape(-1, 4)
                        level_gaze = Rotation.from_quat(at_rest[segments.index("Head"), [1, 2, 3, 0]]).as_matrix().T
                    elif element.get("type", "normal") == "normal":
                        times.append(float(element.get("time", "")) / 1000)
                        cells = (element.findtext(f"{{*}}{name}", "").split() for name in ("position", "orientation"))
                        frames.append([np.array(values, np.float32) for values in cells])
                    element.clear()
        time_s = np.array(times)
        order = in_order(time_s)
        position, orientation = (
            np.array([frame[kind] for frame in frames]).reshape(len(frames), -1, size)[order][:, range(len(segments))]
            for kind, size in enumerate((3, 4))
        )
        index = {joint: segments.index(name) for joint, name in match(segments, rig=True).items()}
        turned = {"head", *both_sides("wrist")} & set(index)
        turn = {joint: Rotation.from_quat(orientation[:, index[joint], [1, 2, 3, 0]]).as_matrix() for joint in turned}
    except (ValueError, IndexError) as error:
        if isinstance(error, InputError):
            raise
        remedy = "Export it again from MVN with position and orientation ticked."
        raise InputError(f"has no complete frames of segment positions and orientations. {remedy}", path) from None

    unworn = next((names for key, names in _NOT_WORN.items() if configuration.lower().startswith(key)), ())
    joints = {joint: position[:, column] for joint, column in index.items() if joint not in unworn}
    if "head" in joints:
        joints |= head_points(joints["head"], turn["head"] @ level_gaze, _FORWARD, _UP)
    for side in SIDES:
        if f"{side}_wrist" in joints and "nohands" not in configuration.lower():
            joints |= hand_points(side, joints[f"{side}_wrist"], turn[f"{side}_wrist"], _FORWARD, _UP)
    notes = (f"The suit was set to {configuration}, so the other parts count as not measured.",) if unworn else ()
    return [Capture(time_s[order] - time_s.min(), joints, {}, "m", "z", notes)]
