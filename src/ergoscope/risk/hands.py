"""Where the hands are in each frame, and whether they could be holding something."""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import UP, across, angle_between_deg, dot, norm, unit
from ergoscope.data.series import window_mean
from ergoscope.data.skeleton import SIDES, Skeleton, both_sides
from ergoscope.risk.angles import pelvis_axes
from ergoscope.risk.posture import Posture, without_glitches

_GRIP_M, _ANKLE_M = 0.07, 0.07
BOTH = 2
"""After the left hand's row and the right's, that of the point between them."""


class Place(NamedTuple):
    """H, V and A of the lifting equation."""

    horizontal_m: float
    vertical_m: float
    asymmetry_deg: float = 0.0


class Hands:
    """From the best estimate of every joint. Arrays have a row for each hand and one for `BOTH`."""

    def __init__(self, skeleton: Skeleton, posture: Posture) -> None:
        self.time_s, angle = skeleton.time_s, posture.angle
        wrists, elbows, ankles = (
            np.stack([skeleton.joint(name) for name in both_sides(part)]) for part in ("wrist", "elbow", "ankle")
        )
        hands = wrists + _GRIP_M * unit(wrists - elbows)
        self.grip, self.feet = np.concatenate([hands, hands.mean(0, keepdims=True)]), ankles.mean(0)
        soles = [skeleton.joint(name)[:, 2] for name in both_sides("heel", "toe")]
        floor = np.where(np.isnan(soles[0]), np.fmin(*ankles[..., 2]) - _ANKLE_M, np.fmin.reduce(soles))
        heights = np.column_stack([without_glitches(hand[:, 2] - floor, self.time_s) for hand in hands])
        left, right = np.where(posture.scored, window_mean(heights, self.time_s, 0.1, 0.1).T, np.nan)
        self.height = np.stack([left, right, (left + right) / 2])
        toes = sum(skeleton.joint(f"{side}_toe") - skeleton.joint(f"{side}_ankle") for side in SIDES)
        forward = pelvis_axes(skeleton).forward
        self._neutral = unit(forward + np.nan_to_num(across(np.asarray(toes), UP)))

        hips, shoulders = skeleton.middle("hip"), skeleton.middle("shoulder")
        out = (self.grip - hips) * np.array([1, 1, 0], np.float32)
        arms, bends = (
            np.stack([*own, np.fmax(*own)])
            for own in ([angle[name] for name in both_sides(f"{part}_flexion")] for part in ("upper_arm", "elbow"))
        )
        squats = np.fmin(*(angle[name] for name in both_sides("knee_flexion"))) > 50
        lowered = (angle_between_deg(shoulders - hips, UP) > 25) | (squats & (posture.sign["sitting"] != 1))
        self.down = lowered & ((shoulders - self.grip)[..., 2] > 0.2) & (self.height < 0.85)
        """Reaching down, from a stoop or a squat."""
        self.away = (norm(out) > np.array([[0.3], [0.3], [0.17]])) & (dot(out, forward) > -0.1)
        """In front of the body or out to its side."""
        self.carrying = self.away & ((bends > 35) | (arms > 40))
        self.together = (norm(hands[0] - hands[1]) < 0.85) & (np.abs(left - right) < 0.25)

    def place(self, hand: int, frame: int) -> Place:
        offset, neutral = (self.grip[hand, frame] - self.feet[frame]) * [1, 1, 0], self._neutral[frame]
        aside = abs(float(np.cross(neutral, offset)[2]))
        # Close to the body, a few centimetres of error would swing the direction widely.
        ahead = max(float(dot(offset, neutral)), 0.25 * min(1, 2 - aside / 0.15))
        height = max(0.0, float(self.height[hand, frame]))
        return Place(round(float(norm(offset)), 2), round(height, 2), round(np.degrees(np.arctan2(aside, ahead))))
