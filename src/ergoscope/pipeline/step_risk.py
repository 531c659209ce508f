"""The risk of each step, as a model stores it."""

from collections.abc import Sequence

from ergoscope.data.example import Example
from ergoscope.risk.action_risk import action_risk
from ergoscope.risk.bounds import ASSUMED
from ergoscope.risk.findings import Findings
from ergoscope.risk.posture import measure
from ergoscope.risk.reba import reba
from ergoscope.study.task import Task


def measured_risk(examples: Sequence[Example], task: Task, rule: str) -> dict[str, float]:
    """Of short clips, each person's first of each action is enough."""
    scored, seen = [], set()
    for example in examples:
        skeleton, labels = example.skeleton or example.pose, example.labels.labels
        if skeleton and labels and (len(labels) > 1 or (example.subject, labels[0]) not in seen):
            seen.add((example.subject, labels[0]))
            found = Findings(
                measure(skeleton), task.entries(skeleton.time_s, example.labels), task.limits(skeleton.from_camera)
            )
            scored.append(
                (example.labels.label_at(skeleton.time_s), reba(found)["reba"][ASSUMED] * found.posture.scored)
            )
    return action_risk(scored, rule)
