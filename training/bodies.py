"""Random bodies: where the joints lie, and where a landmark network would put its points, as sums of basis vectors."""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES
from ergoscope.pose.pose3d_inputs import POINTS
from ergoscope.pose.pose3d_network import BONES
from ergoscope.simulate import body
from training.motion_bank import AXIS, BASIS


def random_bodies(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Weights over the basis for each body's `BONES` and for its `POINTS`, the latter from the pelvis."""
    axis = dict(zip(AXIS, np.eye(len(BASIS))))

    def around(mean: float, deviation: float) -> Array:
        return rng.normal(mean, deviation, (count, 1))

    leg, arm = around(1, 0.04), around(1, 0.04)
    trunk, thigh, shin = body.TRUNK_M * around(0.98, 0.045), body.THIGH_M * leg * around(1, 0.03), body.SHIN_M * leg
    upper_arm, forearm = body.UPPER_ARM_M * arm * around(1, 0.04), body.FOREARM_M * arm * around(0.98, 0.04)
    hips, shoulders = body.HIP_WIDTH_M / 2 * around(1, 0.07), body.SHOULDER_WIDTH_M / 2 * around(0.98, 0.07)

    joint = {"pelvis": np.zeros((count, len(BASIS))), "chest": trunk * axis["trunk"]}
    joint["head"] = (
        joint["chest"]
        + around(0.08, 0.015) * axis["trunk"]
        + around(0.025, 0.02) * axis["chest_forward"]
        + around(0.105, 0.012) * axis["head_up"]
    )
    joint["head_top"] = joint["head"] + 0.11 * axis["head_up"]
    joint["head_front"] = joint["head"] + 0.1 * axis["head_forward"]

    # The landmark network marks the skin and the clothes, not joint centres. Most of its offset is alike on both sides.
    face = around(1, 0.08)
    point = {"nose": joint["head"] + face * (0.1 * axis["head_forward"] + around(-0.022, 0.006) * axis["head_up"])}
    hip_shift = around(0.02, 0.05) * axis["trunk"] + around(0, 0.018) * axis["pelvis_forward"]
    shoulder_shift = around(0.015, 0.03) * axis["trunk"] + around(0, 0.013) * axis["chest_forward"]
    hip_out, shoulder_out = around(0.012, 0.012), around(-0.005, 0.013)
    slide = {part: around(0, 0.016) for part in ("elbow", "wrist", "knee", "ankle")}
    ear, eye, foot = around(0.015, 0.01), around(0.018, 0.005), around(1, 0.12)
    for side, sign in zip(SIDES, (1, -1)):
        limb = {name: axis[f"{side}_{name}"] for name in ("upper_arm", "forearm", "thigh", "shin")}
        ahead, above = axis[f"{side}_foot_forward"], axis[f"{side}_foot_up"]
        own = {
            "hip": sign * hips * axis["pelvis_left"],
            "shoulder": joint["chest"] + sign * shoulders * axis["chest_left"],
        }
        own["elbow"] = own["shoulder"] + upper_arm * limb["upper_arm"]
        own["wrist"] = own["elbow"] + forearm * limb["forearm"]
        own["knee"] = own["hip"] + thigh * limb["thigh"]
        own["ankle"] = own["knee"] + shin * limb["shin"]
        own["heel"] = own["ankle"] - 0.05 * ahead - 0.07 * above
        own["toe"] = own["ankle"] + 0.15 * ahead - 0.07 * above
        marks = {part: own[part] + slide[part] * along for part, along in zip(slide, limb.values())}
        marks["hip"] = own["hip"] + hip_shift + sign * hip_out * axis["pelvis_left"]
        marks["shoulder"] = own["shoulder"] + shoulder_shift + sign * shoulder_out * axis["chest_left"]
        marks["heel"] = marks["ankle"] + foot * (around(-0.04, 0.012) * ahead + around(-0.045, 0.012) * above)
        marks["toe"] = marks["ankle"] + foot * (0.135 * ahead + around(-0.07, 0.015) * above)
        marks["ear"] = joint["head"] + face * (ear * axis["head_forward"] + sign * 0.068 * axis["head_left"])
        marks["eye"] = joint["head"] + face * (
            0.072 * axis["head_forward"] + eye * axis["head_up"] + sign * 0.029 * axis["head_left"]
        )
        joint |= {f"{side}_{part}": value for part, value in own.items()}
        point |= {f"{side}_{part}": value for part, value in marks.items()}

    scale = ((body.TRUNK_M + body.THIGH_M + body.SHIN_M) / (trunk + thigh + shin))[..., None]
    bones = np.stack([joint[name] - joint[parent] for name, parent in BONES.items()], axis=1)
    points = np.stack([point[name] for name in POINTS], axis=1)
    frame = [AXIS[name] for name in ("pelvis_left", "chest_forward")]
    points[..., frame] += rng.normal(0, 0.005, (count, len(POINTS), 2))
    return (bones * scale).astype(np.float32), (points * scale).astype(np.float32)
