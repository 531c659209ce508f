"""A posture from typed angles, for the calculators."""

from typing import Any

import numpy as np

from ergoscope.assessments.conditions import Conditions
from ergoscope.assessments.fields import Number, Strict, entry
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.skeleton import ANGLES, both_sides
from ergoscope.risk.posture import Posture
from ergoscope.risk.thresholds import Thresholds

_SIGNS = (
    *("sitting", "walking", "kneeling", "one_leg", "rapid_change"),
    *("arms_held", "body_held", "arms_repeated", "body_repeated"),
    *both_sides("shoulder_raised", "hand_across"),
)


def _angle(label: str) -> Any:
    return entry(label, 0, default=0, ge=-180, le=180)


class TypedAngles(Strict):
    """Named as in frames.csv, but without a side."""

    trunk_flexion: Number = _angle("Trunk")
    trunk_twist: Number = _angle("Trunk twist")
    trunk_side_bend: Number = _angle("Trunk side bend")
    knee_flexion: Number = _angle("Knees")
    neck_flexion: Number = _angle("Neck")
    neck_twist: Number = _angle("Neck twist")
    neck_side_bend: Number = _angle("Neck side bend")
    upper_arm_flexion: Number = _angle("Upper arm")
    upper_arm_abduction: Number = _angle("Arm out sideways")
    elbow_flexion: Number = _angle("Elbow")
    wrist_flexion: Number = _angle("Wrist")
    wrist_deviation: Number = _angle("Wrist deviation")
    forearm_rotation: Number = _angle("Forearm turn")


class TypedPosture(Conditions, TypedAngles):
    def findings(self) -> Findings:
        angle = {
            name: np.array([getattr(self, name.removeprefix("left_").removeprefix("right_"))], np.float32)
            for name in ANGLES
        }
        overhead = np.array([self.upper_arm_flexion - self.trunk_flexion >= 90], float)
        sign = dict.fromkeys(_SIGNS, np.zeros(1)) | dict.fromkeys(both_sides("arm_overhead"), overhead)
        posture = Posture(np.zeros(1), angle, dict.fromkeys(ANGLES, np.zeros(1)), sign, np.zeros((0, 7), int))
        return Findings(posture, {name: np.array([value]) for name, value in self.values().items()}, Thresholds())
