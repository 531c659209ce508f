"""BVH: any rotation order, with position channels on any joint."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ergoscope.data.arrays import Array, angle_between_deg, norm
from ergoscope.data.errors import InputError
from ergoscope.data.skeleton import SIDES, both_sides
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.files import MAX_DATA_BYTES, check_file, parsing
from ergoscope.formats.joint_names import match
from ergoscope.formats.rig import hand_points, head_points

MAX_JOINTS, MAX_DEPTH = 2000, 100
_REMEDY = "Export it again."


@dataclass
class _Joint:
    parent: str | None
    offset: Array = field(default_factory=lambda: np.zeros(3))
    channels: dict[str, int] = field(default_factory=dict)
    """Each channel's column, in the file's order."""


def read_bvh(path: Path, hints: Hints) -> list[Capture]:
    rig, step_s, motion = _parse(path)
    names = match(rig, rig=True)
    # Row 0 is the rest pose, in which nothing is turned.
    rest = np.where([kind.endswith("position") for joint in rig.values() for kind in joint.channels], motion[0], 0)
    place, turn = _pose(rig, np.vstack([rest.astype(np.float32), motion]), set(names.values()))
    joints = {joint: place[name] for joint, name in names.items()}
    notes, first = [], 1
    if set(both_sides("shoulder", "hip")) <= set(joints):
        in_t_pose = _in_t_pose(joints)
        first = 1 + int((in_t_pose[1:] | (motion == rest).all(1) & (np.arange(len(motion)) == 0)).argmin())
        if first > 1:
            notes.append(f"A leading calibration pose of {(first - 1) * step_s:.2f} s was left out.")
        reference = int(first > 1 and in_t_pose[1])
        turns = {joint: turn[name] @ turn[name][reference].T for joint, name in names.items()}
        joints |= _turned_points(joints, turns, reference, bool(in_t_pose[reference]))

    for parts, driver in ((("knee", "ankle", "heel", "toe"), "knee"), (("hand", "index", "pinky"), "wrist")):
        drivers = [rig[names[name]] for name in both_sides(driver) if name in names]
        columns = [column for joint in drivers for kind, column in joint.channels.items() if kind.endswith("rotation")]
        if drivers and np.abs(motion[first - 1 :, columns]).max(initial=0) < 0.01:
            joints = {name: values for name, values in joints.items() if name not in both_sides(*parts)}
            notes.append(f"The {driver}s never bend in this file, so they count as not measured.")
    time_s = np.arange(first - 1, len(motion)) * step_s
    return [Capture(time_s, {name: values[first:] for name, values in joints.items()}, {}, "any", "y", tuple(notes))]


def _parse(path: Path) -> tuple[dict[str, _Joint], float, Array]:
    check_file(path, MAX_DATA_BYTES)
    with parsing(path), path.open(encoding="utf-8-sig") as file:
        header = ""
        while not (timing := re.search(r"(?is)MOTION\s+Frames\s*:\s*(\d+)\s+Frame\s+Time\s*:\s*(\S+)", header[-400:])):
            line = file.readline(1_000_000)
            header += line
            if not line or len(header) > 500 * MAX_JOINTS:
                raise InputError(f"is not a BVH file: it has no MOTION section with a frame time. {_REMEDY}", path)
        try:
            rig = _hierarchy(header[: header.upper().rindex("MOTION")].replace(",", "."))
            step_s = float(timing[2].replace(",", "."))
            rows = (line.replace(",", ".") for line in file if line.strip())
            motion = np.loadtxt(_at_least_one(rows), np.float32, ndmin=2)
        except (ValueError, IndexError, StopIteration) as error:
            reason = str(error).partition(";")[0][:120]
            raise InputError(f"is damaged or cut short ({reason}). {_REMEDY}", path) from None
    channels = sum(len(joint.channels) for joint in rig.values())
    if motion.shape[1] != channels or len(motion) < int(timing[1]) - 1:
        found = f"{len(motion)} frames of {motion.shape[1]} values, where its header promises {timing[1]} of {channels}"
        raise InputError(f"is cut short: it has {found}. {_REMEDY}", path)
    if not 1e-4 <= step_s <= 60 or not np.isfinite(motion).all():
        raise InputError(f"has a frame time of {step_s} s, or values that are not numbers. {_REMEDY}", path)
    return rig, step_s, motion


def _at_least_one(rows: Iterator[str]) -> Iterator[str]:
    return chain([next(rows, "no frames")], rows)


def _hierarchy(text: str) -> dict[str, _Joint]:
    rig: dict[str, _Joint] = {}
    open_joints: list[str] = []
    name, columns = "", 0
    pattern = r"(?i)\b(?:ROOT|JOINT)[ \t]+([^{\r\n]+)|(End\s+Site)|([{}])"
    pattern += r"|OFFSET((?:\s+\S+){3})|CHANNELS\s+\d+((?:\s+[XYZ]\w+)*)"
    for named, end, brace, offset, channels in re.findall(pattern, text):
        if named or end:
            name = named.strip() if named and named.strip() not in rig else f"end {len(rig)}"
            rig[name] = _Joint(open_joints[-1] if open_joints else None)
        elif brace == "{":
            open_joints.append(name)
        elif brace:
            open_joints.pop()
        elif offset:
            rig[open_joints[-1]].offset = np.array(offset.split(), float)
        else:
            kinds = channels.lower().split()
            rig[open_joints[-1]].channels = {kind: columns + index for index, kind in enumerate(kinds)}
            columns += len(kinds)
        if len(open_joints) > MAX_DEPTH or len(rig) > MAX_JOINTS or open_joints == [""]:
            raise ValueError(f"a hierarchy starts with ROOT, and may have {MAX_JOINTS} joints, {MAX_DEPTH} deep")
    return rig


def _pose(rig: dict[str, _Joint], motion: Array, wanted: set[str]) -> tuple[dict[str, Array], dict[str, Array]]:
    """The position and rotation of the wanted joints and their ancestors. Position channels replace the offset."""
    for name in reversed(rig):
        if name in wanted and (parent := rig[name].parent):
            wanted.add(parent)
    place: dict[str, Array] = {}
    turn: dict[str, Array] = {}
    for name, joint in ((name, joint) for name, joint in rig.items() if name in wanted):
        place[name] = np.tile(joint.offset.astype(np.float32), (len(motion), 1))
        turn[name] = np.broadcast_to(np.eye(3, dtype=np.float32), (len(motion), 3, 3))
        for kind, column in joint.channels.items():
            if kind.endswith("position"):
                place[name][:, "xyz".index(kind[0])] = motion[:, column]
        if spins := {kind[0].upper(): column for kind, column in joint.channels.items() if kind.endswith("rotation")}:
            rotation = Rotation.from_euler("".join(spins), motion[:, list(spins.values())], degrees=True)
            turn[name] = rotation.as_matrix().astype(np.float32)
        if joint.parent:
            place[name] = place[joint.parent] + (turn[joint.parent] @ place[name][..., None])[..., 0]
            turn[name] = turn[joint.parent] @ turn[name]
    return place, turn


def _in_t_pose(joints: dict[str, Array]) -> Array:
    left = joints["left_shoulder"] - joints["right_shoulder"]
    arms = [joints.get(f"{side}_wrist", np.nan) - joints[f"{side}_shoulder"] for side in SIDES]
    return (angle_between_deg(arms[0], left) < 15) & (angle_between_deg(arms[1], -left) < 15)


def _turned_points(joints: dict[str, Array], turns: dict[str, Array], frame: int, t_pose: bool) -> dict[str, Array]:
    """Head and hand points, if the reference frame stands square to the axes, as a rest pose does."""
    shoulders, hips = (np.array([joints[name][frame] for name in both_sides(part)]) for part in ("shoulder", "hip"))
    trunk = shoulders.mean(0) - hips.mean(0)
    up, left = (np.where(np.abs(line) > 0.9 * norm(line), np.sign(line), 0) for line in (trunk, hips[0] - hips[1]))
    forward, radius = np.cross(left, up), norm(trunk) / 5
    points: dict[str, Array] = {}
    if forward.any() and "head" in joints:
        points |= head_points(joints["head"], turns["head"], radius * forward, radius * up)
    for side in SIDES:
        if forward.any() and t_pose and f"{side}_pinky" not in joints:
            points |= hand_points(side, joints[f"{side}_wrist"], turns[f"{side}_wrist"], radius * forward, radius * up)
    return points
