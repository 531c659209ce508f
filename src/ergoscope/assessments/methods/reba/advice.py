"""Answers found by rescoring: what to change, which body part drives a score, and which entry would narrow it most."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.methods.reba.method import REBA
from ergoscope.assessments.methods.reba.scoring import PART_RANGES, reba
from ergoscope.assessments.posture.bounds import ASSUMED, LEAST, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.skeleton import both_sides

_NEUTRAL = {
    "trunk": ("reba_trunk",),
    "neck": ("reba_neck",),
    "legs": ("reba_legs",),
    **{part: tuple(f"reba_{name}" for name in both_sides(part)) for part in ("upper_arm", "lower_arm", "wrist")},
}
_NO_LOAD = dict.fromkeys(("load", "load_left", "load_right", "push_pull", "shock"), 0)


class Change(NamedTuple):
    what: str
    how: str
    entries: Mapping[str, float]
    """What it comes to."""


CORRECTIONS = {
    part: Change(what, how, dict.fromkeys(_NEUTRAL[part], 1))
    for part, (what, how) in {
        "trunk": ("Keep the back upright and untwisted", "raise the work, and bring it close and in front"),
        "upper_arm": ("Keep the elbows by the sides", "bring the work closer, near elbow height"),
        "legs": ("Stand on both legs without squatting or kneeling", "lift the work off the floor"),
        "neck": ("Keep the head in line with the back", "move or tilt what must be seen"),
        "wrist": ("Keep the wrists straight", "change the handle or turn the work"),
        "lower_arm": ("Work with the elbows near a right angle", "adjust the working height"),
    }.items()
} | {
    "load": Change("Bring the load or force under 5 kg, without jerks", "use a lifting aid or split it", _NO_LOAD),
    "coupling": Change("Give the load good handles", "", {"coupling": 0}),
    "activity": Change(
        "Break up holds and repetition", "vary the task", {"held_still": 0, "repeated": 0, "rapid_change": 0}
    ),
}
QUESTIONS: dict[str, tuple[str, Mapping[str, float]]] = {
    "load": ("the load", {"load": 0}),
    "coupling": ("the coupling (grip)", {"coupling": 0}),
    "wrist_flexion_deg": ("the wrists' posture", {"wrist_flexion_deg": 0, "wrists_deviated": 0, "wrists_twisted": 0}),
    "sitting": ("whether the worker sits", {"sitting": 1}),
    "shock": ("whether there is a shock or jerk", {"shock": 0}),
    "arms_supported": ("whether the arms are supported", {"arms_supported": 0}),
    "shoulders_raised": ("whether the shoulders are raised", {"shoulders_raised": 0}),
    "held_still": ("whether the posture is held over a minute", {"held_still": 0}),
    "repeated": ("whether the movement repeats over four times a minute", {"repeated": 0}),
}


class Correction(TypedDict):
    part: str
    advice: str
    job_score: int
    """The job's REBA score with this one correction."""
    mean_drop: float
    """Points saved, averaged over the scored time. It only breaks ties, since scores are ranks."""


def corrections(found: Findings) -> list[Correction]:
    """The single corrections that lower REBA, best first."""
    scores, weights = REBA.scores(found), found.duration_s * found.scored
    # Frames with the same part scores change alike, so one of each kind is rescored.
    lines = [name for names in _NEUTRAL.values() for name in names] + ["reba_load", "reba_coupling", "reba_activity"]
    keys = sum(scores.line(name).astype(np.int64) * 8**place for place, name in enumerate(lines))
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    kinds, rows = found.take(first), []
    for part, change in CORRECTIONS.items():
        score = reba(kinds.supposing(change.entries))["reba"][ASSUMED][kind]
        drop = float(np.average(scores.total - score, weights=weights))
        if drop > 0:
            advice = ": ".join(filter(None, (change.what, change.how)))
            rows.append(
                Correction(part=part, advice=advice, job_score=int(scores.sustain(score).max()), mean_drop=drop)
            )
    return sorted(rows, key=lambda row: (row["job_score"], -row["mean_drop"]))


def driving_part(found: Findings) -> str | None:
    """For one frame: the body part whose correction would lower REBA most; None if every part is neutral."""
    sheet = reba(found)
    excess = {part: max(sheet[name][ASSUMED, 0] - 1 for name in names) for part, names in _NEUTRAL.items()}
    after = {
        part: reba(found.supposing(CORRECTIONS[part].entries))["reba"][ASSUMED, 0] for part in _NEUTRAL if excess[part]
    }
    return min(after, key=lambda part: (after[part], -excess[part], -PART_RANGES[part]), default=None)


def best_question(found: Findings) -> str | None:
    """For one frame: the entry that, once given, would narrow REBA's range most."""

    def width(findings: Findings) -> int:
        score = reba(findings)["reba"][:, 0]
        return int(score[MOST] - score[LEAST])

    known = {"load": found.load_kg()[LEAST] == found.load_kg()[MOST]}
    known["sitting"] = found.sitting[LEAST] == found.sitting[MOST]
    known |= {
        name: found.flag(name, f"arms_{sign}", f"body_{sign}")[LEAST] == 1
        for name, sign in (("held_still", "held"), ("repeated", "repeated"))
    }
    known["wrist_flexion_deg"] = np.isfinite(found.wrist_flexion("left")[0] + found.wrist_flexion("right")[0])
    known["shoulders_raised"] = np.isfinite(sum(found.posture.sign[name] for name in both_sides("shoulder_raised")))
    still_open = [name for name in QUESTIONS if np.isnan(found.entered(name)[0]) and not known.get(name, [False])[0]]
    widths = {name: width(found.supposing(QUESTIONS[name][1])) for name in still_open}
    return min((name for name in widths if widths[name] < width(found)), key=widths.__getitem__, default=None)
