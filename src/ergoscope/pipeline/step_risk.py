"""The risk of each step, as a model stores it."""

from collections.abc import Sequence

from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.methods.reba.action_risk import action_risk
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.task import Task
from ergoscope.data.example import Example
from ergoscope.risk.posture import measure


def measured_risk(examples: Sequence[Example], task: Task, rule: str) -> dict[str, float]:
    """Of short clips, each person's first of each action is enough."""
    scored, seen = [], set()
    for example in examples:
        skeleton, labels = example.skeleton or example.pose, example.labels.labels
        if skeleton and labels and (len(labels) > 1 or (example.subject, labels[0]) not in seen):
            seen.add((example.subject, labels[0]))
            found = Findings(
                measure(skeleton), task.per_frame(skeleton.time_s, example.labels), task.limits(skeleton.from_camera)
            )
            scored.append((example.labels.label_at(skeleton.time_s), REBA.scores(found).total))
    return action_risk(scored, rule)
