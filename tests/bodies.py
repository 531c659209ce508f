"""Simulated postures and their scores, for tests."""

import numpy as np

from ergoscope.data.timeline import Timeline
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.findings import Findings
from ergoscope.risk.posture import measure
from ergoscope.simulate.body import pose_body
from ergoscope.study.task import parse_task

NEUTRAL = {"arm_elevation": 5, "elbow_flexion": 80}
SEATED = {"knee_flexion": 90, "leg_forward": 45}


def seconds(length, rate=20):
    return np.arange(round(length * rate)) / rate


def body(time_s=None, **controls):
    return pose_body(seconds(0.5) if time_s is None else time_s, NEUTRAL | controls)


def assess(skeleton, task=""):
    parsed = parse_task(task)
    entries = parsed.entries(skeleton.time_s, Timeline())
    return Assessment(Findings(measure(skeleton), entries, parsed.limits(skeleton.from_camera)))


def without(skeleton, *parts):
    """The skeleton with the joints whose names end in any of `parts` hidden."""
    from ergoscope.data.skeleton import JOINTS

    skeleton.confidence[:, [name.endswith(parts) for name in JOINTS]] = 0.1
    return skeleton
