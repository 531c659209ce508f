"""Answers found by rescoring: what to change, which body part drives a score, and which entry would narrow it most."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import both_sides
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST
from ergoscope.risk.findings import Findings
from ergoscope.risk.reba import PART_RANGES, reba

_NEUTRAL = {
    "trunk": ("reba_trunk",),
    "neck": ("reba_neck",),
    "legs": ("reba_legs",),
    **{part: tuple(f"reba_{name}" for name in both_sides(part)) for part in ("upper_arm", "lower_arm", "wrist")},
}
_NO_LOAD = dict.fromkeys(("load", "load_left", "load_right", "push_pull", "shock"), 0)
CORRECTIONS: dict[str, tuple[str, Mapping[str, float]]] = {
    part: (advice, dict.fromkeys(_NEUTRAL[part], 1))
    for part, advice in {
        "trunk": "Keep the back upright and untwisted: raise the work, and bring it close and in front",
        "upper_arm": "Keep the elbows by the sides: bring the work closer, near elbow height",
        "legs": "Stand on both legs without squatting or kneeling: lift the work off the floor",
        "neck": "Keep the head in line with the back: move or tilt what must be seen",
        "wrist": "Keep the wrists straight: change the handle or turn the work",
        "lower_arm": "Work with the elbows near a right angle: adjust the working height",
    }.items()
} | {
    "load": ("Bring the load or force under 5 kg, without jerks: use a lifting aid or split it", _NO_LOAD),
    "coupling": ("Give the load good handles", {"coupling": 0}),
    "activity": ("Break up holds and repetition: vary the task", {"held_still": 0, "repeated": 0, "rapid_change": 0}),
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


class Correction(NamedTuple):
    part: str
    advice: str
    job_score: int
    """The job's REBA score with this one correction."""
    mean_drop: float
    """Points saved, averaged over the scored time. It only breaks ties, since scores are ranks."""


def _with(found: Findings, values: Mapping[str, float]) -> Findings:
    frames = len(found.posture.time_s)
    return replace(found, entries={**found.entries, **{k: np.full(frames, v, np.float32) for k, v in values.items()}})


def at_frames(found: Findings, frames: Array) -> Findings:
    return Findings(found.posture.take(frames), {k: v[frames] for k, v in found.entries.items()}, found.limits)


def corrections(assessment: Assessment) -> list[Correction]:
    """The single corrections that lower REBA, best first."""
    now, weights = assessment.score("reba"), assessment.duration_s * assessment.scored
    # Frames with the same part scores change alike, so one of each kind is rescored.
    lines = [name for names in _NEUTRAL.values() for name in names] + ["reba_load", "reba_coupling", "reba_activity"]
    keys = sum(assessment.score(name).astype(np.int64) * 8**place for place, name in enumerate(lines))
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    kinds, found = at_frames(assessment.findings, first), []
    for part, (advice, values) in CORRECTIONS.items():
        score = reba(_with(kinds, values))["reba"][ASSUMED][kind]
        drop = float(np.average(now - score, weights=weights))
        if drop > 0:
            found.append(Correction(part, advice, int(assessment.sustain(score).max()), drop))
    return sorted(found, key=lambda correction: (correction.job_score, -correction.mean_drop))


def driving_part(found: Findings) -> str | None:
    """For one frame: the body part whose correction would lower REBA most; None if every part is neutral."""
    sheet = reba(found)
    excess = {part: max(sheet[name][ASSUMED, 0] - 1 for name in names) for part, names in _NEUTRAL.items()}
    after = {part: reba(_with(found, CORRECTIONS[part][1]))["reba"][ASSUMED, 0] for part in _NEUTRAL if excess[part]}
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
    widths = {name: width(_with(found, QUESTIONS[name][1])) for name in still_open}
    return min((name for name in widths if widths[name] < width(found)), key=widths.__getitem__, default=None)
