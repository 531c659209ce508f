"""Plain words for postures, which stand in for steps where none is labelled."""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import window_mean
from ergoscope.data.skeleton import both_sides
from ergoscope.risk.posture import Posture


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
