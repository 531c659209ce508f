"""What to change, and which body part drives a score. Both follow the posture that gives the job its score."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.methods.reba.method import REBA
from ergoscope.assessments.methods.reba.scoring import PART_RANGES, reba
from ergoscope.assessments.methods.reba.supposing import Rescoring
from ergoscope.assessments.posture.bounds import ASSUMED
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.skeleton import SIDES, both_sides

_NEUTRAL = {
    **{part: {f"reba_{part}": 1} for part in ("trunk", "neck", "legs")},
    **{part: {f"reba_{name}": 1 for name in both_sides(part)} for part in ("upper_arm", "lower_arm", "wrist")},
}
_CORRECTED: Mapping[str, Mapping[str, float]] = _NEUTRAL | {
    "load": dict.fromkeys(("load", "load_left", "load_right", "lift_load", "push_pull", "shock"), 0),
    "coupling": {"coupling": 0},
    "activity": {"held_still": 0, "repeated": 0, "rapid_change": 0},
}


class Advice(NamedTuple):
    what: str
    how: str


class Correction(TypedDict):
    part: str
    advice: str
    what: str
    how: str
    job_score: int
    """The job's REBA score with this one correction."""
    mean_drop: float
    """Points saved, averaged over the scored time. It only breaks ties, since scores are ranks."""


def advice_for(frame: Findings) -> dict[str, Advice]:
    """For each part that is plainly strained in this one frame. A slight lean, or arms that hang, are not."""
    line = {key.removeprefix("reba_"): int(values[ASSUMED, 0]) for key, values in reba(frame).items()}
    angle = {name: float(values[0]) for name, values in frame.posture.angle.items()}
    side = max(SIDES, key=lambda side: (line[side], line[f"{side}_upper_arm"]))
    trunk, arm, elbow = angle["trunk_flexion"], angle[f"{side}_upper_arm_flexion"], angle[f"{side}_elbow_flexion"]
    overhead, hanging = arm - max(trunk, 0) > 80, trunk > 20 and abs(arm - trunk) < 30
    sits, kneels = frame.sitting[ASSUMED, 0] == 1, frame.posture.sign["kneeling"][0] == 1
    looks_up = frame.flexion("neck")[0] < -frame.limits.neck_extension_deg
    walks = frame.posture.sign["walking"][0] == 1
    squats = min(angle[name] for name in both_sides("knee_flexion")) >= 30 and not walks
    options = {
        "trunk": [
            (trunk > 20 and not overhead, "Keep the back upright", "raise the work, and bring it close"),
            (trunk > 20, "Keep the back upright", "let the worker get closer to the work"),
            (line["trunk_turned"], "Do not twist or lean sideways", "put the work straight in front"),
            (trunk < -10 and overhead, "Do not lean back", "lower the work, or give a platform"),
            (trunk < -10 and not sits, "Do not lean back", ""),
            (frame.entered("reba_trunk")[0] > 2, "Keep the back upright and untwisted", ""),
        ],
        "neck": [
            (
                looks_up and trunk > 20,
                "Keep the head in line with the back",
                "raise the work, so as not to look up from a bend",
            ),
            (looks_up, "Do not look up", "lower what must be seen"),
            (angle["neck_flexion"] > 20, "Do not look down", "raise or tilt what must be seen"),
            (line["neck"] > 1, "Keep the head straight", "put what must be seen in front"),
        ],
        "legs": [
            (kneels, "Do not kneel", "raise the work off the floor"),
            (line["legs_position"] > 1, "Stand on both legs", "give the worker a firm, level place for the feet"),
            (
                line["legs"] > 1 and squats and not overhead,
                "Stand without squatting",
                "raise the work, or give a seat",
            ),
            (line["legs"] > 1 and not walks, "Stand with straight legs", "make room for the feet near the work"),
        ],
        "upper_arm": [
            (overhead, "Keep the hands below the shoulders", "lower the work, or give a platform"),
            (hanging and arm > 45, "Do not reach down and out", "raise the work, and bring it close"),
            (line[f"{side}_upper_arm"] > 2, "Keep the elbows by the sides", "bring the work closer, near elbow height"),
        ],
        "lower_arm": [(elbow > 100, "Work with the elbows near a right angle", "keep the work at elbow height")],
        "wrist": [(line[f"{side}_wrist"] > 1, "Keep the wrists straight", "change the handle, or turn the work")],
        "load": [(line["load"], "Bring the load or force under 5 kg, without jerks", "use an aid, or split it")],
        "coupling": [(line["coupling"], "Give the load good handles", "")],
        "activity": [(line["activity"], "Break up holds, repetition and sudden moves", "vary the task")],
    }
    first = {part: next((Advice(*words) for holds, *words in own if holds), None) for part, own in options.items()}
    return {part: advice for part, advice in first.items() if advice}


def corrections(found: Findings, worst: Findings, rescoring: Rescoring) -> list[Correction]:
    """The single corrections of the `worst` frame that lower the job's score, best first."""
    scores, weights, rows = REBA.scores(found), found.duration_s * found.scored, []
    for part, advice in advice_for(worst).items():
        after = rescoring.scores(_CORRECTED[part])
        if (job_score := found.counting.highest(after)) < scores.job_score:
            drop = float(np.average(scores.measured["reba"][ASSUMED] - after, weights=weights))
            words = ": ".join(filter(None, advice))
            rows.append(
                Correction(
                    part=part, advice=words, what=advice.what, how=advice.how, job_score=job_score, mean_drop=drop
                )
            )
    return sorted(rows, key=lambda row: (row["job_score"], -row["mean_drop"]))


def driving_part(frame: Findings) -> str | None:
    """The plainly strained body part whose correction would lower this frame's score most, if any would."""
    sheet = reba(frame)
    excess = {part: max(sheet[name][ASSUMED, 0] - 1 for name in names) for part, names in _NEUTRAL.items()}
    after = {
        part: reba(frame.supposing(_NEUTRAL[part]))["reba"][ASSUMED, 0]
        for part in advice_for(frame)
        if part in _NEUTRAL
    }
    lower = [part for part in after if after[part] < sheet["reba"][ASSUMED, 0]]
    return min(lower, key=lambda part: (after[part], -excess[part], -PART_RANGES[part]), default=None)
