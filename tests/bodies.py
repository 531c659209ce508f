"""Simulated postures and their scores, for tests."""

import numpy as np

from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.registry import posture_methods
from ergoscope.data.timeline import Timeline
from ergoscope.risk.posture import measure
from ergoscope.simulate.body import pose_body
from ergoscope.study.task_file import parse_task

NEUTRAL = {"arm_elevation": 5, "elbow_flexion": 80}
SEATED = {"knee_flexion": 90, "leg_forward": 45}


def seconds(length, rate=20):
    return np.arange(round(length * rate)) / rate


def body(time_s=None, **controls):
    return pose_body(seconds(0.5) if time_s is None else time_s, NEUTRAL | controls)


class Scored:
    """Every posture method's lines for one body."""

    def __init__(self, findings):
        self.findings, self.duration_s = findings, findings.duration_s
        self.scores = {method.name: method.scores(findings) for method in posture_methods()}
        self.sheet = {key: line for scores in self.scores.values() for key, line in scores.measured.items()}

    def score(self, key):
        return self.scores[key.partition("_")[0]].line(key)

    def job_score(self, method):
        return self.scores[method].job_score


def assess(skeleton, task=""):
    parsed = parse_task(task)
    entries = parsed.per_frame(skeleton.time_s, Timeline())
    return Scored(Findings(measure(skeleton), entries, parsed.limits(skeleton.from_camera)))


def without(skeleton, *parts):
    """The skeleton with the joints whose names end in any of `parts` hidden."""
    from ergoscope.data.skeleton import JOINTS

    skeleton.confidence[:, [name.endswith(parts) for name in JOINTS]] = 0.1
    return skeleton
