"""Simulated lifts, for tests."""

import numpy as np

from tests.bodies import body, seconds

HOLDING = {"trunk_flexion": 0, "knee_flexion": 0, "arm_elevation": 20, "elbow_flexion": 80}
STOOP = {"trunk_flexion": 70, "knee_flexion": 40, "arm_elevation": 75, "elbow_flexion": 10}
SQUAT = {"trunk_flexion": 22, "knee_flexion": 120, "arm_elevation": 40, "elbow_flexion": 10}
IDLE = HOLDING | {"arm_elevation": 0, "elbow_flexion": 10}


def moving(poses, each_s=1.5, times=1):
    """From each pose to the next, with a pause at each."""
    poses = poses * times
    time_s, knots = seconds(each_s * len(poses)), (each_s * (np.arange(len(poses))[:, None] + [0, 0.3])).ravel()
    names = {name for pose in poses for name in pose}

    def values(name):
        return [pose.get(name, pose.get(name.partition("_")[2], 0)) for pose in poses]

    return body(time_s, **{name: np.interp(time_s, knots, np.repeat(values(name), 2)) for name in names})


def one_lift(low=STOOP, times=1):
    return moving([IDLE, IDLE, low, HOLDING, HOLDING, low, IDLE, IDLE], times=times)
