"""Everything that the methods need from a skeleton, measured once. It depends on no threshold and no entry."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array, dot, known_median, norm, unit
from ergoscope.data.series import (
    cover,
    despiked,
    durations_s,
    median_of_five,
    runs,
    usual_step_s,
)
from ergoscope.data.skeleton import ANGLES, JOINT, JOINTS, SEEN, SIDES, Skeleton, both_sides
from ergoscope.risk import muscle_use
from ergoscope.risk.angles import chest_axes, joint_angles
from ergoscope.risk.stance import stance

BRIEFEST_S, FEWEST_FRAMES, SURELY_S = 0.15, 3, 0.6
"""A posture is real, and no glitch, once it lasts this time and these frames; at a low rate, once it lasts longer."""
_SHRUG = 0.08
"""A shoulder is raised when it is this many trunk lengths above its usual place."""
_HIDDEN_ERROR, _HIDDEN_ERROR_DEG = 1.5, 15.0
"""The ± of an estimated angle is at least this many times what the camera's would be, and this many degrees."""
_TRUNK = both_sides("shoulder", "hip")
_RESTS_ON = {
    "neck": ("head",),
    "upper_arm": ("elbow",),
    "elbow": ("elbow", "wrist"),
    "forearm": ("elbow", "wrist"),
    "wrist": ("elbow", "wrist"),
    "knee": ("knee", "ankle"),
}
"""The joints, other than the trunk's, that each part's angles need."""


class Angle(NamedTuple):
    """In degrees, per frame."""

    value: Array
    """NaN where it cannot be estimated."""
    error: Array
    """Its ±; zero where motion capture measures it."""
    estimated: Array
    """Where a joint that it needs is hidden."""


@dataclass(frozen=True, repr=False)
class Posture:
    time_s: Array
    angle: dict[str, Array]
    error: dict[str, Array]
    estimated: dict[str, Array]
    """For each angle; and for `legs`, where neither is seen, and `seat`, where sitting is in doubt."""
    sign: dict[str, Array]
    """Yes-or-no findings, such as `sitting`, as 1, 0 or NaN."""

    @property
    def scored(self) -> Array:
        return np.isfinite(self.angle["trunk_flexion"])

    def of(self, name: str) -> Angle:
        return Angle(self.angle[name], self.error[name], self.estimated[name])

    def take(self, frames: Array | slice) -> "Posture":
        parts = (self.angle, self.error, self.estimated, self.sign)
        return Posture(self.time_s[frames], *({name: values[frames] for name, values in own.items()} for own in parts))


def lasts(frames: Array, seconds: Array) -> Array:
    return ((frames >= FEWEST_FRAMES) & (seconds >= BRIEFEST_S - 1e-6)) | (seconds >= SURELY_S - 1e-6)


def best_estimate(skeleton: Skeleton) -> Skeleton:
    """With every hidden limb that has an estimate taken as seen. The trunk is never guessed.

    One camera estimates limbs even outside the picture, from the rest of the body, but not a head.
    """
    limbs = np.array([not name.startswith("head") for name in JOINTS]) & skeleton.from_camera
    usable = ((skeleton.confidence > 0) | limbs) & [name not in _TRUNK for name in JOINTS]
    return replace(skeleton, confidence=np.maximum(skeleton.confidence, usable * np.float32(SEEN)))


def measure(skeleton: Skeleton, holds_and_repeats: bool = True) -> Posture:
    time_s, body = skeleton.time_s, best_estimate(skeleton)
    raw = joint_angles(body)
    angle = {name: without_glitches(values, time_s).round(1) for name, values in raw.items()}
    angle["trunk_flexion"][_glimpses(np.isfinite(angle["trunk_flexion"]), time_s)] = np.nan
    estimated = {name: _hidden(skeleton, name) & np.isfinite(angle[name]) for name in ANGLES}
    error = {name: _error(skeleton, index, estimated[name]) for index, name in enumerate(ANGLES)}
    estimated["legs"] = np.logical_and(*(_hidden(skeleton, name) for name in both_sides("knee_flexion")))
    sign, estimated["seat"] = stance(body, estimated["legs"])
    sign |= _arm_signs(body, angle)
    sign |= _holds_and_repeats(body, angle, raw, sign) if holds_and_repeats else {}
    sign["rapid_change"] = muscle_use.rapid_change(angle, time_s, sign["walking"])
    return Posture(time_s, angle, error, estimated, sign)


def _holds_and_repeats(
    body: Skeleton, angle: dict[str, Array], raw: dict[str, Array], sign: dict[str, Array]
) -> dict[str, Array]:
    time_s, found = body.time_s, {}
    moving = {name: _with_quick_strokes(angle[name], raw[name], time_s, 2) for name in muscle_use.MOVES}
    cycles = muscle_use.movement_cycles(moving, time_s, sign["walking"])
    hands = ((body.seen(f"{side}_wrist") - body.seen(f"{side}_shoulder"))[:, 2] for side in SIDES)
    heights_m = (_with_quick_strokes(without_glitches(hand, time_s), hand, time_s, 0.01) for hand in hands)
    cycles["arms"] = np.concatenate([cycles["arms"], muscle_use.strokes(heights_m, time_s, sign["walking"])])
    held = muscle_use.holds(angle, time_s, sign["sitting"])
    measured = {"arms": np.isfinite(np.fmax(*(angle[name] for name in both_sides("elbow_flexion"))))}
    measured["body"] = np.isfinite(angle["trunk_flexion"])
    for group in ("arms", "body"):
        found[f"{group}_held"] = held[group]
        found[f"{group}_repeated"] = muscle_use.repetition(cycles[group], time_s, measured[group])
    return found


def without_glitches(values: Array, time_s: Array) -> Array:
    """Without leaps of a frame or two, as far as the rate can tell them from real movements."""
    step_s = usual_step_s(time_s)
    return (
        median_of_five(values) if 2 * step_s < SURELY_S / 2 else despiked(values) if 2 * step_s < SURELY_S else values
    )


def _with_quick_strokes(clean: Array, raw: Array, time_s: Array, leap: float) -> Array:
    """Hammering leaps as a glitch does, but again and again."""
    quick = despiked(raw)
    leaps = np.flatnonzero(np.abs(quick - clean) > leap)
    soon = np.flatnonzero(time_s[leaps[2:]] - time_s[leaps[:-2]] < SURELY_S)
    lone = np.delete(leaps, np.r_[soon, soon + 1, soon + 2])
    quick[lone] = clean[lone]
    return quick


def _glimpses(seen: Array, time_s: Array) -> Array:
    """Lone frames in which the worker seems to appear, unless that is all there is."""
    frames, glimpses = np.flatnonzero(seen), np.zeros(len(seen), bool)
    if len(frames):
        starts, stops = runs(seen[frames], time_s[frames])
        elapsed_s = np.r_[0, np.cumsum(durations_s(time_s)[frames])]
        brief = ~lasts(stops - starts, elapsed_s[stops] - elapsed_s[starts])
        glimpses[frames] = cover(starts[brief], stops[brief], len(frames)) & (not brief.all())
    return glimpses


def _hidden(skeleton: Skeleton, angle: str) -> Array:
    side = next((f"{side}_" for side in SIDES if angle.startswith(side)), "")
    joints = next((own for part, own in _RESTS_ON.items() if angle.startswith(side + part)), ())
    return skeleton.confidence[:, [JOINT[side + joint] for joint in joints]].min(1, initial=1) < SEEN


def _error(skeleton: Skeleton, angle: int, estimated: Array) -> Array:
    stated = skeleton.angle_error_deg
    error = np.zeros(len(skeleton), np.float32) if stated is None else np.nan_to_num(stated[:, angle])
    error[estimated] = np.maximum(_HIDDEN_ERROR * error[estimated], _HIDDEN_ERROR_DEG)
    return error


def _arm_signs(skeleton: Skeleton, angle: dict[str, Array]) -> dict[str, Array]:
    chest, hips = chest_axes(skeleton), skeleton.middle("hip")
    neck = skeleton.seen("neck")
    trunk = known_median(norm(skeleton.middle("shoulder") - hips))
    signs: dict[str, Array] = {}
    for side, outward in zip(SIDES, (1, -1)):
        shoulder, elbow, wrist = (skeleton.seen(f"{side}_{part}") for part in ("shoulder", "elbow", "wrist"))
        aside = outward * dot(wrist - skeleton.middle("shoulder"), chest.left) / trunk
        # A raised arm lifts its shoulder by nature, so the usual place is taken with the arm low.
        height = dot(shoulder - neck, unit(neck - hips)) / trunk
        usual = known_median(height[np.abs(angle[f"{side}_upper_arm_flexion"]) < 45])
        margins = {
            "shoulder_raised": height - usual - _SHRUG + (np.nan if skeleton.from_camera else 0),
            "hand_across": np.maximum(-aside - 0.05, aside - 0.95),
            "arm_overhead": np.minimum(
                (elbow - shoulder)[:, 2] / trunk + 0.05, np.abs(angle[f"{side}_upper_arm_flexion"]) - 45
            ),
        }
        signs |= {f"{side}_{name}": np.heaviside(margin, 0).astype(np.float32) for name, margin in margins.items()}
    return signs
