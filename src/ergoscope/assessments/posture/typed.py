"""A posture from typed angles, for the calculators."""

from typing import Any

import numpy as np
from pydantic import model_validator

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


def _angle(label: str, least: float = -180) -> Any:
    return entry(label, 0, default=0, ge=least, le=180)


class TypedAngles(Strict):
    """Named as in frames.csv, but without a side."""

    trunk_flexion: Number = _angle("Trunk")
    trunk_twist: Number = _angle("Trunk twist")
    trunk_side_bend: Number = _angle("Trunk side bend")
    knee_flexion: Number = _angle("Knees", 0)
    neck_flexion: Number = _angle("Neck")
    neck_twist: Number = _angle("Neck twist")
    neck_side_bend: Number = _angle("Neck side bend")
    upper_arm_flexion: Number = _angle("Upper arm, raised any way")
    upper_arm_abduction: Number = _angle("Of which sideways")
    elbow_flexion: Number = _angle("Elbow", 0)
    wrist_flexion: Number = _angle("Wrist")
    wrist_deviation: Number = _angle("Wrist deviation")
    forearm_rotation: Number = _angle("Forearm turn")


class TypedPosture(Conditions, TypedAngles):
    @model_validator(mode="after")
    def _one_wrist_angle(self) -> "TypedPosture":
        if {"wrist_flexion", "wrist_flexion_deg"} <= self.model_fields_set:
            raise ValueError("give either wrist_flexion or wrist_flexion_deg")
        return self

    def findings(self) -> Findings:
        # An arm that is out sideways is raised at least that far.
        raised = max(self.upper_arm_flexion, max(0, self.upper_arm_abduction), key=abs)
        typed = dict(self) | {"upper_arm_flexion": raised}
        angle = {
            name: np.array([typed[name.removeprefix("left_").removeprefix("right_")]], np.float32) for name in ANGLES
        }
        overhead = np.array([raised - self.trunk_flexion >= 90], float)
        sign = dict.fromkeys(_SIGNS, np.zeros(1)) | dict.fromkeys(both_sides("arm_overhead"), overhead)
        estimated = dict.fromkeys((*ANGLES, "legs", "seat"), np.zeros(1, bool))
        posture = Posture(np.zeros(1), angle, dict.fromkeys(ANGLES, np.zeros(1)), estimated, sign)
        return Findings(posture, {name: np.array([value]) for name, value in self.values().items()}, Thresholds())
