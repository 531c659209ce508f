"""Everything that the methods need from a skeleton, measured once. It depends on no threshold and no entry."""

from dataclasses import dataclass

import numpy as np

from ergoscope.data.arrays import Array, dot, known_median, norm, unit
from ergoscope.data.series import despiked, window_mean
from ergoscope.data.skeleton import ANGLES, SIDES, Skeleton, both_sides
from ergoscope.risk import muscle_use
from ergoscope.risk.angles import chest_axes, joint_angles
from ergoscope.risk.stance import stance

_SHRUG = 0.08
"""A shoulder is raised when it is this many trunk lengths above its usual place."""


@dataclass(frozen=True)
class Posture:
    time_s: Array
    angle: dict[str, Array]
    error: dict[str, Array]
    """Of each angle, in degrees; zero for motion capture."""
    sign: dict[str, Array]
    """Yes-or-no findings, such as `sitting`, as 1, 0 or NaN."""
    cycles: Array
    """(triples, 7): the frames of the turning points of repeated movements."""

    @property
    def scored(self) -> Array:
        return np.isfinite(self.angle["trunk_flexion"])

    def of(self, name: str) -> tuple[Array, Array]:
        return self.angle[name], self.error[name]

    def take(self, frames: Array | slice) -> "Posture":
        angle, error, sign = ({k: v[frames] for k, v in part.items()} for part in (self.angle, self.error, self.sign))
        return Posture(self.time_s[frames], angle, error, sign, self.cycles[:0])


def measure(skeleton: Skeleton) -> Posture:
    time_s = skeleton.time_s
    angle = {name: values.round(1) for name, values in joint_angles(skeleton).items()}
    errors = skeleton.angle_error_deg
    none = np.zeros(len(time_s), np.float32)
    error = {name: none if errors is None else np.nan_to_num(errors[:, index]) for index, name in enumerate(ANGLES)}

    sign = stance(skeleton) | _arm_signs(skeleton, angle)
    steady = {name: despiked(values) for name, values in angle.items()}
    cycles = muscle_use.movement_cycles(steady, time_s, sign["walking"])
    held = muscle_use.holds(steady, time_s, sign["sitting"])
    measured = {"arms": np.isfinite(np.fmax(*(angle[name] for name in both_sides("elbow_flexion"))))}
    measured["body"] = np.isfinite(angle["trunk_flexion"])
    for group in ("arms", "body"):
        sign[f"{group}_held"] = held[group]
        sign[f"{group}_repeated"] = muscle_use.repetition(cycles[group], time_s, measured[group])
    sign["rapid_change"] = muscle_use.rapid_change(steady, time_s, sign["walking"])
    return Posture(time_s, angle, error, sign, np.concatenate(list(cycles.values())))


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


def posture_names(posture: Posture) -> Array:
    """A plain word for each frame, such as `bending`, chosen by the majority within half a second."""
    sign = posture.sign
    states = {
        "sitting": sign["sitting"] == 1,
        "kneeling": sign["kneeling"] == 1,
        "walking": sign["walking"] == 1,
        "squatting": np.fmin(*(posture.angle[name] for name in both_sides("knee_flexion"))) > 60,
        "bending": posture.angle["trunk_flexion"] > 20,
        "reaching up": np.fmax(*(sign[name] for name in both_sides("arm_overhead"))) == 1,
        "standing": np.isfinite(sign["sitting"]),
        "upright": posture.scored,
    }
    first = np.stack(list(states.values()), 1).argmax(1)
    votes = window_mean(
        np.eye(len(states), dtype=np.float32)[first] * posture.scored[:, None], posture.time_s, 0.5, 0.5
    )
    return np.where(posture.scored, np.array(list(states), object)[votes.argmax(1)], "")
