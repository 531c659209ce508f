"""What a recording cannot show of the work, whatever the method: loads, grips, support and the like."""

from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import model_validator

from ergoscope.assessments.fields import AnyCase, Kilograms, Number, Strict, entry

CouplingName = Literal["good", "fair", "poor", "unacceptable"]
Coupling = Annotated[CouplingName, AnyCase]
COUPLINGS: tuple[str, ...] = get_args(CouplingName)
LOADS = ("load", "load_left", "load_right")


def _finding(label: str, example: bool, help: str = "") -> bool | None:
    found: bool | None = entry(label, example, help or "replaces the measurement", blank="as measured")
    return found


class Conditions(Strict):
    lift_load: Kilograms | None = entry(
        "Load of each lift", "12 kg", "it applies while it is held, from a lift to its lower"
    )
    load: Kilograms | None = entry(
        "Load throughout", "12 kg", 'or "26 lb". If the hands differ, use the next two lines instead'
    )
    load_left: Kilograms | None = entry("or left hand", "4 kg")
    load_right: Kilograms | None = entry("and right hand", "8 kg")
    push_pull: Kilograms | None = entry("Push or pull", "150 N", "or in kg or lb")
    shock: bool | None = entry("Shock or jerk", False, "a jerk, or a force that builds up fast")
    coupling: Coupling | None = entry("Coupling (grip)", "fair", "good, fair, poor or unacceptable")
    arms_supported: bool | None = entry("Arms supported", False, "resting, or hanging from a leaning trunk")
    trunk_supported: bool | None = entry("Back supported", False)
    feet_supported: bool | None = entry("Feet supported", True, "when seated")
    sitting: bool | None = _finding("Sitting", True)
    one_leg: bool | None = _finding("On one leg", False)
    shoulders_raised: bool | None = _finding("Shoulders raised", False)
    wrist_flexion_deg: Number | None = entry("Wrists bent by, °", 20, "replaces the measurement", ge=-120, le=120)
    wrists_deviated: bool | None = _finding("Wrists deviated", False)
    wrists_twisted: bool | None = _finding("Wrists twisted", False)
    held_still: bool | None = _finding("Held over a minute", False, "a part held still for over a minute")
    repeated: bool | None = _finding("Repeated", True, "over four times a minute")
    rapid_change: bool | None = _finding("Rapid change", False, "fast, large changes of posture, or an unstable base")

    @model_validator(mode="after")
    def _one_way_to_give_the_load(self) -> "Conditions":
        if self.load is not None and (self.load_left is not None or self.load_right is not None):
            raise ValueError("give either load, or load_left and load_right")
        return self

    def values(self) -> dict[str, float]:
        """What is entered, as numbers. A load given one way replaces one given the other."""
        given = {name: value for name in Conditions.model_fields if (value := getattr(self, name)) is not None}
        cleared = dict.fromkeys(LOADS, np.nan) if given.keys() & set(LOADS) else {}
        return cleared | {k: float(COUPLINGS.index(v) if k == "coupling" else v) for k, v in given.items()}
