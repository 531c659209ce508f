"""Forward kinematics of a 1.70 m adult."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, Skeleton

TRUNK_M, UPPER_ARM_M, FOREARM_M, THIGH_M, SHIN_M = 0.50, 0.29, 0.255, 0.41, 0.41
HIP_WIDTH_M, SHOULDER_WIDTH_M = 0.18, 0.36

CONTROLS = {
    "heading": "turn of the whole body to the left; at 0 it faces +x",
    "travel_x": "metres",
    "travel_y": "metres",
    "trunk_flexion": "from vertical",
    "trunk_side_bend": "to the left",
    "trunk_twist": "to the left",
    "neck_flexion": "from the trunk",
    "neck_side_bend": "to the left",
    "neck_twist": "to the left",
}
SIDED_CONTROLS = {
    "shoulder_raise": "metres",
    "shoulder_reach": "metres forward",
    "arm_elevation": "from the trunk",
    "arm_plane": "of the elevation: 0 forward, 90 sideways, 180 backward",
    "arm_rotation": "inward",
    "elbow_flexion": "0 when straight",
    "forearm_rotation": "0 with the thumb up, 90 with the palm down",
    "wrist_flexion": "towards the palm",
    "wrist_deviation": "towards the thumb",
    "leg_forward": "of the line from hip to ankle, from vertical",
    "leg_outward": "of the same line",
    "leg_turn": "of knee and foot, outward",
    "knee_flexion": "0 when straight",
    "foot_pitch": "toes down",
}
"""Each takes a `left_` or `right_` prefix, or none to move both sides."""


def pose_body(time_s: Array, controls: Mapping[str, Array | float]) -> Skeleton:
    """A body in the given posture, its lowest point on the floor. Controls are degrees unless noted, and default to 0.

    >>> stoop = pose_body(np.zeros(1), {"trunk_flexion": 70, "knee_flexion": 20})
    """
    sided = {f"{prefix}{name}" for name in SIDED_CONTROLS for prefix in ("", "left_", "right_")}
    if unknown := set(controls) - sided - set(CONTROLS):
        raise ValueError(f"unknown controls: {sorted(unknown)}")
    zero = np.zeros(len(time_s))
    value = {name: zero + controls.get(name, 0) for name in CONTROLS}

    chest = (
        _turn("y", value["trunk_flexion"]) @ _turn("x", -value["trunk_side_bend"]) @ _turn("z", value["trunk_twist"])
    )
    gaze = chest @ head_rotation(value["neck_flexion"], value["neck_side_bend"], value["neck_twist"])
    joints = {"neck": chest @ [0, 0, TRUNK_M + 0.06]}
    joints["head"] = joints["neck"] + gaze @ [0, 0, 0.13]
    joints["head_top"] = joints["head"] + gaze @ [0, 0, 0.11]
    joints["head_front"] = joints["head"] + gaze @ [0.1, 0, 0]
    for side in SIDES:
        limb = {name: zero + controls.get(f"{side}_{name}", controls.get(name, 0)) for name in SIDED_CONTROLS}
        mirror = [1, 1 if side == "left" else -1, 1]
        joints |= {f"{side}_{name}": _apply(chest, point * mirror) for name, point in _left_arm(limb).items()}
        joints |= {f"{side}_{name}": point * mirror for name, point in _left_leg(limb).items()}

    heading = _turn("z", value["heading"])
    feet = (joints["left_ankle"] + joints["right_ankle"]) / 2 * [1, 1, 0]
    floor = np.min([joints[f"{side}_{part}"][:, 2] for side in SIDES for part in ("heel", "toe", "knee")], axis=0)
    shift = np.stack([value["travel_x"], value["travel_y"], -floor], -1)
    return Skeleton.from_joints(time_s, {name: _apply(heading, point - feet) + shift for name, point in joints.items()})


def head_rotation(flexion: Array, side_bend: Array, twist: Array) -> Array:
    """The head's forward, left and up axes, as columns, in the chest's frame."""
    return _turn("z", twist) @ _turn("y", flexion) @ _turn("x", -side_bend)


def _turn(axis: str, degrees: Array) -> Array:
    return Rotation.from_euler(axis, degrees[:, None], degrees=True).as_matrix()


def _apply(rotation: Array, points: Array) -> Array:
    return (rotation @ points[..., None])[..., 0]


def _left_arm(limb: Mapping[str, Array]) -> dict[str, Array]:
    plane = limb["arm_plane"]
    upper = _turn("z", plane) @ _turn("y", -limb["arm_elevation"]) @ _turn("z", -plane - limb["arm_rotation"])
    fore = upper @ _turn("y", -limb["elbow_flexion"])
    hand = (
        fore
        @ _turn("z", -limb["forearm_rotation"])
        @ _turn("x", -limb["wrist_flexion"])
        @ _turn("y", -limb["wrist_deviation"])
    )
    shoulder = np.stack(
        [limb["shoulder_reach"], 0 * plane + SHOULDER_WIDTH_M / 2, TRUNK_M + limb["shoulder_raise"]], -1
    )
    elbow = shoulder + upper @ [0, 0, -UPPER_ARM_M]
    wrist = elbow + fore @ [0, 0, -FOREARM_M]
    knuckles = {"hand": 0.0, "index": 0.03, "pinky": -0.03}
    return {"shoulder": shoulder, "elbow": elbow, "wrist": wrist} | {
        name: wrist + hand @ [offset, 0, -0.085] for name, offset in knuckles.items()
    }


def _left_leg(limb: Mapping[str, Array]) -> dict[str, Array]:
    leg = _turn("y", -limb["leg_forward"]) @ _turn("x", limb["leg_outward"]) @ _turn("z", limb["leg_turn"])
    foot = _turn("z", limb["leg_turn"]) @ _turn("y", limb["foot_pitch"])
    hip = np.zeros((len(leg), 3)) + np.array([0, HIP_WIDTH_M / 2, 0])
    knee = hip + leg @ _turn("y", -limb["knee_flexion"] / 2) @ [0, 0, -THIGH_M]
    ankle = knee + leg @ _turn("y", limb["knee_flexion"] / 2) @ [0, 0, -SHIN_M]
    heel, toe = ankle + foot @ [-0.05, 0, -0.07], ankle + foot @ [0.15, 0, -0.07]
    return {"hip": hip, "knee": knee, "ankle": ankle, "heel": heel, "toe": toe}
