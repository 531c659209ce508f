"""What a score assumes, as questions with their effect."""

from typing import NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.methods.reba.method import REBA
from ergoscope.assessments.methods.reba.supposing import Rescoring
from ergoscope.assessments.posture.findings import Findings


class Assumption(NamedTuple):
    words: str
    """What would be entered."""
    question: str
    answer: str
    value: float
    """The entry that the answer stands for."""


ASSUMPTIONS = {
    "load": Assumption("the load", "Was there a load?", "With 10 kg", 10),
    "sitting": Assumption("whether the worker sits", "Was the worker on a seat?", "Seated,", 1),
    "reba_legs": Assumption("the legs' posture", "Were the knees bent?", "In a squat", 3),
    "coupling": Assumption("the coupling (grip)", "Was the grip poor?", "With a poor grip", 2),
    "wrist_flexion_deg": Assumption("the wrists' posture", "Were the wrists bent?", "At over 15°", 20),
    "shoulders_raised": Assumption("whether the shoulders are raised", "Were the shoulders raised?", "If so,", 1),
    "repeated": Assumption("whether the movement repeats", "Does it repeat over four times a minute?", "If so,", 1),
    "held_still": Assumption("whether the posture is held", "Is a posture held for over a minute?", "If so,", 1),
    "shock": Assumption("whether there is a shock or jerk", "Was there a shock or jerk?", "If so,", 1),
}

_HEAVY_KG = 15


class Question(TypedDict):
    entry: str
    question: str
    effect: str
    score: int


def questions(found: Findings, rescoring: Rescoring) -> list[Question]:
    """Those whose answer would change the job's score, by how much. First comes the load, always if none is entered."""
    now, asked = REBA.scores(found).job_score, []
    for name, assumed in ASSUMPTIONS.items():
        where = rescoring.unknown[name]
        if not (where & found.scored).any():
            continue
        score = rescoring.job_score({name: assumed.value}, where)
        effect = f"{assumed.answer} this is {score}."
        if score == now and name == "sitting" and np.any(where & rescoring.unknown["seated"]):
            score = rescoring.job_score({name: 0}, where)
            effect = f"Without one this is {score}."
        no_load = name == "load" and where[found.scored].all()
        if score == now and no_load:
            heavy = rescoring.job_score({name: _HEAVY_KG}, where)
            then = f", and with {_HEAVY_KG} kg it is {heavy}" * (heavy != now)
            effect = f"{assumed.answer} this stays {now}{then}. The other methods' scores may rise."
        if score != now or no_load:
            asked.append(Question(entry=name, question=assumed.question, effect=effect, score=score))
    return sorted(asked, key=lambda one: (one["entry"] != "load", one["entry"] != "sitting", -abs(one["score"] - now)))
