"""Where each input to the scores came from: measured, estimated, entered, assumed or unknown."""

from typing import NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.posture.bounds import LEAST, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import Array
from ergoscope.data.signals import GRAVITY
from ergoscope.data.skeleton import SIDES, both_sides

_ASKED = {"shock": "Shock or jerk", "arms_supported": "Arm support", "trunk_supported": "Back support"}
BODY = ("neck", "left_arm", "right_arm", "wrists", "legs")


class InputRow(TypedDict):
    key: str
    name: str
    status: str
    known_share: float
    """Of the scored time, in which it is measured or entered."""
    estimated_share: float
    value: str
    assumption: str
    """For the rest of the time."""


def _share(found: Findings, frames: Array) -> float:
    return float(np.average(frames, weights=found.duration_s * found.scored))


def _amounts(values: Array, unit: str) -> str:
    """The least and the most, or one of them if they print alike."""
    ends = dict.fromkeys(
        f"{round(float(end(values)), 2 * (unit == 'kg')):g}" for end in (np.min, np.max) if len(values)
    )
    return f"{' to '.join(ends)} {unit}" if ends else ""


class Loads(NamedTuple):
    """The loads and forces that are entered for the scored time."""

    known: Array
    """The frames that have either."""
    most_kg: float
    most_push_kg: float
    text: str
    statement: str
    """What the headline says of them."""

    @property
    def most_push_n(self) -> float:
        return self.most_push_kg * GRAVITY

    @property
    def greatest_kg(self) -> float:
        return max(self.most_kg, self.most_push_kg)

    @classmethod
    def of(cls, found: Findings) -> "Loads":
        held, pushed = found.held_kg(), found.entered("push_pull")
        known = np.isfinite(np.fmax(held, pushed))
        kilograms, pushes = (values[found.scored & np.isfinite(values)] for values in (held, pushed))
        load, push = _amounts(kilograms[kilograms > 0], "kg"), _amounts(GRAVITY * pushes[pushes > 0], "N")
        sentences = []
        if load:
            sentences.append(
                _load_sentence(load, _share(found, held > 0), bool((found.entered("lift_load") > 0).any()))
            )
        if push:
            share = _share(found, pushed > 0)
            sentences.append(f"A push or pull of {push} applies {'throughout' if share == 1 else _part(share)}.")
        if not known[found.scored].all():
            some = known[found.scored].any()
            sentences.append(
                "None is assumed where none is entered." if some else "No load was entered, so none is assumed."
            )
        if not (load or push) and known[found.scored].any():
            sentences.insert(0, "A load of 0 kg is entered.")
        text = ", ".join(filter(None, [_amounts(kilograms, "kg"), push]))
        return cls(known, float(kilograms.max(initial=0)), float(pushes.max(initial=0)), text, " ".join(sentences))


def _part(share: float) -> str:
    return f"for {min(max(share, 0.01), 0.99):.0%} of the time"


def _load_sentence(load: str, share: float, while_held: bool) -> str:
    if share == 1:
        return f"A load of {load} is applied throughout{', also while the hands are empty' * (not while_held)}."
    return f"A load of {load} applies {'while it is held, ' * while_held}{_part(share)}."


def input_statuses(found: Findings, loads: Loads) -> list[InputRow]:
    posture, never = found.posture, np.zeros(len(found.time_s), bool)
    rows: list[InputRow] = []

    def add(
        key: str, name: str, assumed: str, known: Array | None, entered: Array, hidden: Array, value: str = ""
    ) -> None:
        """`known` is None for what no recording shows."""
        measured = never if known is None else known
        sure, guessed = _share(found, entered | (measured & ~hidden)), _share(found, measured & hidden & ~entered)
        status = "measured" if sure >= 0.5 else "estimated" if sure + guessed >= 0.5 else "unknown"
        status = "entered" if entered[found.scored].any() else "assumed" if known is None else status
        rows.append(
            InputRow(
                name=name,
                status=status,
                known_share=round(sure, 3),
                value=value,
                assumption=assumed,
                estimated_share=round(guessed, 3),
                key=key,
            )
        )

    def given(entry: str) -> Array:
        return np.isfinite(found.entered(entry))

    def listed(entry: str, words: tuple[str, ...] = ("no", "yes")) -> str:
        return " or ".join(words[int(value)] for value in np.unique(found.entered(entry)[found.scored & given(entry)]))

    def angle(name: str) -> tuple[Array, Array, Array]:
        return np.isfinite(posture.angle[name]), never, posture.estimated[name]

    add("trunk", "Trunk", "not scored", *angle("trunk_flexion"))
    add("neck", "Neck", "neutral", *angle("neck_flexion"))
    for side in SIDES:
        add(f"{side}_arm", f"{side.capitalize()} arm", "neutral", *angle(f"{side}_elbow_flexion"))
    wrists = np.isfinite(np.add(*(posture.angle[name] for name in both_sides("wrist_flexion"))))
    hidden_wrist = np.logical_or(*(posture.estimated[name] for name in both_sides("wrist_flexion")))
    add("wrists", "Wrists", "straight", wrists, given("wrist_flexion_deg"), hidden_wrist)
    shrugs = np.isfinite(np.add(*(posture.sign[name] for name in both_sides("shoulder_raised"))))
    add("shoulders_raised", "Raised shoulders", "no", shrugs, given("shoulders_raised"), never)
    legs = np.isfinite(posture.sign["sitting"])
    hidden_leg = np.logical_or(*(posture.estimated[name] for name in both_sides("knee_flexion")))
    add("legs", "Legs", "standing straight", legs, found.entered("sitting") == 1, hidden_leg)
    for name, entry, kind in (("Static holds", "held_still", "held"), ("Repetition", "repeated", "repeated")):
        flag = found.flag(entry, f"arms_{kind}", f"body_{kind}")
        value = "found" if flag[LEAST][found.scored].any() else ""
        add(entry, name, "none", flag[LEAST] == flag[MOST], given(entry), never, value)
    add("load", "Load or force", "none", None, loads.known, never, loads.text)
    add("coupling", "Coupling", "good", None, given("coupling"), never, listed("coupling", COUPLINGS))
    for entry, name in _ASKED.items():
        add(entry, name, "none", None, given(entry), never, listed(entry))
    return rows


def unseen_statement(inputs: list[InputRow]) -> str:
    """The parts that the score takes from an estimate, and those for which there is none."""
    parts = [row for row in inputs if row["key"] in BODY]
    estimated = [f"{row['name'].lower()} ({share:.0%})" for row in parts if (share := row["estimated_share"]) >= 0.1]
    lacking = [
        f"{row['name'].lower()} ({row['assumption']})"
        for row in parts
        if row["known_share"] + row["estimated_share"] < 0.9
    ]
    sentences = [f"Hidden for part of the time, and estimated: {', '.join(estimated)}."] if estimated else []
    return " ".join([*sentences, *([f"Not seen, and assumed: {', '.join(lacking)}."] if lacking else [])])
