"""The findings that the methods share, from what was measured and what was entered."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ergoscope.assessments.posture.bounds import MOST, Sheet, banded, beyond, maybe, negated, unless_entered
from ergoscope.assessments.posture.scores import Counting, Scores
from ergoscope.data.arrays import Array
from ergoscope.data.series import durations_s
from ergoscope.data.skeleton import both_sides
from ergoscope.risk.posture import Angle, Posture
from ergoscope.risk.thresholds import Thresholds

Entered = Mapping[str, Array]
"""What the user entered, per frame, by the names of the task file: kilograms, 0 or 1, or a score. NaN where nothing."""
_HEAVY_KG = 1e3
_SIGN_RESTS_ON = dict.fromkeys(("sitting", "kneeling", "walking", "one_leg"), "legs")
_SIGN_RESTS_ON |= dict(zip(both_sides("hand_across", "arm_overhead"), both_sides("elbow_flexion", "upper_arm_flexion")))
_NOISE_DEG = 5
"""Neutral is a single angle in the methods, and noise must not take a level gaze or a straight back out of it. So its
tolerance widens by the angle's ±, up to this."""


@dataclass(frozen=True, repr=False)
class Findings:
    posture: Posture
    entries: Entered
    limits: Thresholds
    scores: dict[str, Scores] = field(default_factory=dict, init=False)
    """By method, once it has scored these findings."""

    @property
    def time_s(self) -> Array:
        return self.posture.time_s

    @cached_property
    def duration_s(self) -> Array:
        return durations_s(self.time_s)

    @cached_property
    def scored(self) -> Array:
        """Frames with a measured trunk that the assessor has not excluded."""
        return self.posture.scored & (self.entered("excluded") != 1)

    @cached_property
    def counting(self) -> Counting:
        return Counting(self.scored, self.time_s, self.duration_s, self.entered("counts") == 1)

    def take(self, frames: Array) -> "Findings":
        return Findings(self.posture.take(frames), {k: v[frames] for k, v in self.entries.items()}, self.limits)

    def supposing(self, values: Mapping[str, float]) -> "Findings":
        """With these entries in every frame."""
        supposed = {name: np.full(len(self.time_s), value, np.float32) for name, value in values.items()}
        return replace(self, entries={**self.entries, **supposed})

    def without(self, names: Collection[str]) -> "Findings":
        return replace(self, entries={name: values for name, values in self.entries.items() if name not in names})

    def entered(self, name: str) -> Array:
        return self.entries.get(name, np.full(len(self.posture.time_s), np.nan, np.float32))

    def sign(self, name: str) -> Array:
        """A measured yes or no. One that rests on hidden joints could be either."""
        estimated = self.posture.estimated
        hidden = estimated[_SIGN_RESTS_ON[name]] if name in _SIGN_RESTS_ON else False
        return maybe(self.posture.sign[name], 1, hidden, estimated["seat"] if name == "sitting" else False)

    def flag(self, name: str, *signs: str) -> Array:
        """An entry, or where there is none, whether any of the measured `signs` holds."""
        found = np.max([self.sign(sign) for sign in signs] or [maybe(self.entered(name))], axis=0)
        return unless_entered(found, self.entries.get(name))

    def part(self, name: str, score: Array) -> Array:
        """A part score, unless the assessor has overridden it."""
        return unless_entered(score, self.entries.get(name))

    def held_kg(self, side: str | None = None) -> Array:
        """The mass in one hand or in both; NaN if not entered. One given without a hand counts in full for each."""
        left, right, whole = (self.entered(name) for name in ("load_left", "load_right", "load"))
        held = np.nan_to_num(self.entered(f"load_{side}")) if side else np.nan_to_num(left) + np.nan_to_num(right)
        return np.fmax(np.where(np.isfinite(np.fmax(left, right)), held, whole), self.entered("lift_load"))

    def load_kg(self, side: str | None = None) -> Array:
        """The load or push on one arm, or on the body, with its bounds."""
        load = np.fmax(self.held_kg(side), self.entered("push_pull")).round(3)
        bounds = np.tile(np.nan_to_num(load), (5, 1))
        bounds[MOST, np.isnan(load)] = _HEAVY_KG
        return bounds

    def flexion(self, part: str, caution: int = 1) -> Array:
        """Of the `trunk` or `neck`, as it is scored: 0 where it lies within `caution` times the noise of neutral."""
        value, error, _ = self.posture.of(f"{part}_flexion")
        limit = self.limits.upright_deg if part == "trunk" else self.limits.neck_extension_deg
        near = np.abs(value) <= np.maximum(limit, np.minimum(limit + caution * np.minimum(error, _NOISE_DEG), 19.8))
        return np.where(near & (error > 0) & ((value < 0) | (part == "trunk")), 0, value)

    def spine(self, part: str, edges: Sequence[float], scores: Sequence[int], caution: int = 1) -> Array:
        return banded(self.posture.of(f"{part}_flexion"), edges, scores, assumed=self.flexion(part, caution))

    def turned(self, part: str, motion: str) -> Array:
        """Whether the `trunk` or `neck` has a `twist` or a `side_bend`."""
        if part == "neck" and not self.limits.neck_follows_trunk:
            return beyond(self.posture.of(f"neck_{motion}"), self.limits.neck_twist_deg)
        return beyond(self.posture.of(f"trunk_{motion}"), self.limits.twist_deg)

    def upper_arm(self, side: str) -> Sheet:
        """The upper arm's lines, which are the same in REBA and RULA."""
        lines = {
            "position": banded(self.posture.of(f"{side}_upper_arm_flexion"), [-20, 20, 45, 90], [2, 1, 2, 3, 4]),
            "abducted": banded(self.posture.of(f"{side}_upper_arm_abduction"), [self.limits.abduction_deg], [0, 1]),
            "raised": self.flag("shoulders_raised", f"{side}_shoulder_raised"),
            "supported": negated(self.flag("arms_supported")) - 1,
        }
        return lines | {"": np.maximum(1, sum(lines.values()))}

    def lower_arm(self, side: str) -> Array:
        return banded(self.posture.of(f"{side}_elbow_flexion"), [60, 100], [2, 1, 2], neutral=80)

    def wrist_deviated(self, side: str) -> Array:
        found = beyond(self.posture.of(f"{side}_wrist_deviation"), self.limits.wrist_deviation_deg)
        return unless_entered(found, self.entries.get("wrists_deviated"))

    def wrist_twisted(self, side: str) -> Array:
        found = beyond(self.posture.of(f"{side}_forearm_rotation"), self.limits.forearm_twist_deg)
        return unless_entered(found, self.entries.get("wrists_twisted"))

    def wrist_flexion(self, side: str) -> Angle:
        angle, entered = self.posture.of(f"{side}_wrist_flexion"), self.entered("wrist_flexion_deg")
        free = np.isnan(entered)
        return Angle(np.where(free, angle.value, entered), angle.error * free, angle.estimated & free)

    @cached_property
    def sitting(self) -> Array:
        return self.flag("sitting", "sitting")

    @cached_property
    def one_leg(self) -> Array:
        """Weight on one leg. No one who is known to sit has it."""
        return self.flag("one_leg", "one_leg") * negated(self.sitting)

    @cached_property
    def knees(self) -> Array:
        """REBA's knee points for the more bent leg; in walking and on one leg, for the straighter one, which bears."""
        left, right = (self.posture.of(f"{side}_knee_flexion") for side in ("left", "right"))
        both = np.stack([banded(knee, [29.9, 60], [0, 1, 2]) for knee in (left, right)])
        single = (self.posture.sign["walking"] == 1) | (self.posture.sign["one_leg"] == 1)
        return np.where(single, both.min(0), both.max(0))


def prefixed(prefix: str, lines: Sheet) -> Sheet:
    return {f"{prefix}_{name}".rstrip("_"): values for name, values in lines.items()}
