"""Signed anatomical angles from joint positions. None depends on the way the person faces.

Flexion is positive and extension negative. Twist and side bend are positive to the left. The trunk is measured against
gravity; the neck and the upper arms against the trunk.
"""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import UP, Array, across, angle_between_deg, dot, unit
from ergoscope.data.skeleton import ANGLES, SIDES, Skeleton


class Axes(NamedTuple):
    forward: Array
    left: Array
    up: Array


def chest_axes(skeleton: Skeleton) -> Axes:
    """Up runs from the hips to the shoulders, and left along the shoulder line."""
    up = unit(skeleton.middle("shoulder") - skeleton.middle("hip"))
    left = across(skeleton.seen("left_shoulder") - skeleton.seen("right_shoulder"), up)
    return Axes(np.cross(left, up), left, up)


def pelvis_axes(skeleton: Skeleton) -> Axes:
    """Level axes that face the way the hips do."""
    left = across(skeleton.seen("left_hip") - skeleton.seen("right_hip"), UP)
    return Axes(np.cross(left, UP), left, UP)


def joint_angles(skeleton: Skeleton) -> dict[str, Array]:
    """Every angle in `ANGLES`, in degrees, per frame. NaN where a joint that it needs was not measured."""
    chest = chest_axes(skeleton)
    angles = _trunk(skeleton, chest) | _neck(skeleton, chest)
    for side in SIDES:
        hip, knee, ankle = (skeleton.seen(f"{side}_{part}") for part in ("hip", "knee", "ankle"))
        angles[f"{side}_knee_flexion"] = angle_between_deg(knee - hip, ankle - knee)
        angles |= {f"{side}_{name}": values for name, values in _arm(skeleton, chest, side).items()}
    return {name: angles[name] for name in ANGLES}


def _bearing(vector: Array, zero: Array, quarter: Array) -> Array:
    """The direction of `vector` in the plane of two axes: 0° along `zero`, 90° along `quarter`."""
    return np.degrees(np.arctan2(dot(vector, quarter), dot(vector, zero)))


def _tilt(vector: Array, axis: Array) -> Array:
    """How far a unit vector points out of the plane at right angles to `axis`."""
    return np.degrees(np.arcsin(np.clip(dot(vector, axis), -1, 1)))


def _trunk(skeleton: Skeleton, chest: Axes) -> dict[str, Array]:
    pelvis = pelvis_axes(skeleton)
    flexion = _bearing(chest.up, UP, pelvis.forward)
    hip_line = across(skeleton.seen("left_hip") - skeleton.seen("right_hip"), chest.up)
    return {
        "trunk_flexion": np.where(flexion < -150, flexion + 360, flexion),
        "trunk_side_bend": _tilt(chest.up, pelvis.left),
        "trunk_twist": -_bearing(chest.left, hip_line, np.cross(hip_line, chest.up)),
    }


def _neck(skeleton: Skeleton, chest: Axes) -> dict[str, Array]:
    """Yaw, pitch and roll of the head where its facing is known; else only the lean of its long axis."""
    head = skeleton.seen("head")
    up = unit(skeleton.seen("head_top") - head)
    up = np.where(np.isnan(up), unit(head - skeleton.seen("neck")), up)
    front = unit(skeleton.seen("head_front") - head)
    faced = np.isfinite(front[:, 0])
    level_left = unit(np.cross(chest.up, front))
    roll = _bearing(up, np.cross(front, level_left), level_left)
    return {
        "neck_flexion": np.where(faced, -_tilt(front, chest.up), _bearing(up, chest.up, chest.forward)),
        "neck_side_bend": np.where(faced, roll, _tilt(up, chest.left)),
        "neck_twist": _bearing(front, chest.forward, chest.left),
    }


def _arm(skeleton: Skeleton, chest: Axes, side: str) -> dict[str, Array]:
    shoulder, elbow, wrist, hand, index, pinky = (
        skeleton.seen(f"{side}_{part}") for part in ("shoulder", "elbow", "wrist", "hand", "index", "pinky")
    )
    sign = 1 if side == "left" else -1
    upper, fore = unit(elbow - shoulder), unit(wrist - elbow)

    # The bands apply to elevation in any plane: an arm held out sideways has no direction in the sagittal one.
    elevation = angle_between_deg(upper, -chest.up)
    behind = (-dot(upper, chest.forward) > np.abs(dot(upper, chest.left))) & (elevation < 90)
    elbow_flexion = angle_between_deg(upper, fore)

    # Without knuckles a hand has no known palm side, so its whole bend counts as flexion.
    hand_axis = unit(np.where(np.isnan(hand), (index + pinky) / 2, hand) - wrist)
    thumbward = across(index - pinky, hand_axis)
    palmward = sign * np.cross(hand_axis, thumbward)
    has_palm = np.isfinite(thumbward[:, 0])
    thumb_up = across(-upper, fore)
    rotation = _bearing(thumbward, thumb_up, sign * np.cross(fore, thumb_up))
    return {
        "upper_arm_flexion": np.where(behind, -elevation, elevation),
        "upper_arm_abduction": sign * _tilt(upper, chest.left),
        "elbow_flexion": elbow_flexion,
        "wrist_flexion": np.where(has_palm, -_bearing(fore, hand_axis, palmward), angle_between_deg(fore, hand_axis)),
        "wrist_deviation": -_tilt(fore, thumbward),
        # A straight arm does not show which way the elbow hinges.
        "forearm_rotation": np.where(elbow_flexion > 20, rotation, np.nan),
    }
