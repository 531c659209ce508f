"""The charts of steps, scores and angles."""

import numpy as np

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.job import Job
from ergoscope.assessments.registry import posture_methods
from ergoscope.assessments.unmeasured import inferred_scores
from ergoscope.data.blocks import Bars, Card, Chart, Lines, Ribbon, Section
from ergoscope.data.skeleton import SIDES

_ANGLE_CHARTS = (
    ("Trunk", {"flexion": "trunk_flexion", "twist": "trunk_twist"}, (0, 20, 60)),
    ("Neck", {"flexion": "neck_flexion", "twist": "neck_twist"}, (0, 20)),
    ("Upper arms", {side: f"{side}_upper_arm_flexion" for side in SIDES}, (0, 45, 90)),
    ("Elbows", {side: f"{side}_elbow_flexion" for side in SIDES}, (0, 60, 100)),
    ("Knees", {side: f"{side}_knee_flexion" for side in SIDES}, (0, 30, 60)),
)
_KEY = (
    "Bars are the scores; grey is how high measurement error could take them. Numbers mark the postures assessed "
    "below. Gaps are not scored."
)


def section(assessment: Assessment) -> Section:
    job, why = assessment.job, assessment.explanation
    lanes: list[Ribbon | Bars] = [Ribbon("Activity", job.timeline)]
    if job.findings and why:
        pins_s = [posture.time_s for posture in why.postures]
        lanes += [
            method.measured_lane(job.findings, method.chart_height, pins_s if method is LEAD else ())
            for method in posture_methods()
        ]
    if assessment.inferred:
        time_s = np.linspace(0, job.duration_s, 20_000, endpoint=False)
        title = f"{LEAD.label}, inferred from the action"
        lanes.append(LEAD.lane(title, time_s, np.ceil(inferred_scores(job, time_s))))
    cards = [Card([Chart(job.duration_s, own)]) for own in (lanes, _angles(job)) if own]
    return Section("Over time", _KEY if why else "", cards)


def _angles(job: Job) -> list[Lines]:
    lanes = []
    if found := job.findings:
        lanes += [
            Lines(title, found.time_s, {label: found.posture.angle[name] for label, name in names.items()}, guides, "°")
            for title, names, guides in _ANGLE_CHARTS
        ]
    if table := job.recording.tables.get("inclination"):
        lanes += [
            Lines(name.replace("_", " ").capitalize(), table.time_s, {"inclination": values}, (0, 20, 60), "°")
            for name, values in zip(table.names, table.values.T)
        ]
    return [lane for lane in lanes if any(np.isfinite(values).any() for values in lane.series.values())]
