"""Where each input to the scores came from: measured, entered, assumed or unknown."""

from typing import NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.posture.bounds import LEAST, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import both_sides

_ASKED = {
    "shock": ("Shock or jerk", "none"),
    "arms_supported": ("Arm support", "none"),
    "trunk_supported": ("Back support", "none"),
}


class InputRow(TypedDict):
    name: str
    status: str
    known_share: float
    value: str
    assumption: str


class Loads(NamedTuple):
    """The loads that are entered for the scored time."""

    per_frame_kg: Array
    """NaN where none is."""
    ends: list[str]
    """The lightest and the heaviest, as they are printed; one if they are alike, and none if nothing is entered."""
    share: float

    @classmethod
    def of(cls, found: Findings) -> "Loads":
        load_kg = found.load_kg()
        known = np.where(load_kg[LEAST] == load_kg[MOST], load_kg[LEAST], np.nan)
        amounts = known[found.scored & np.isfinite(known)]
        ends = dict.fromkeys(f"{end(amounts):.3g}" for end in (np.min, np.max) if len(amounts))
        return cls(known, list(ends), round(_known_share(found, known), 3))

    @property
    def text(self) -> str:
        return f"{' to '.join(self.ends)} kg" if self.ends else ""

    @property
    def statement(self) -> str:
        """What the headline says of the load."""
        if not self.ends:
            return "No load was entered, so none is assumed."
        if self.share == 1 and len(self.ends) == 1:
            return f"A load of {self.text} is applied throughout, also while the hands are empty."
        rest = "" if self.share == 1 else ", and none is assumed in the rest"
        return f"A load of {self.text} is entered for {self.share:.0%} of the time{rest}."


def _known_share(found: Findings, values: Array | None) -> float:
    return 0.0 if values is None else float(np.average(np.isfinite(values), weights=found.duration_s * found.scored))


def input_statuses(found: Findings, loads: Loads) -> list[InputRow]:
    """Each input with the share of the scored time in which it is known, and what is assumed in the rest."""
    scored = found.scored
    angle, sign = found.posture.angle, found.posture.sign
    rows: list[InputRow] = []

    def add(name: str, measured: Array | None, entered: Array | None, assumed: str, value: str = "") -> None:
        shares = [
            _known_share(found, known)
            for known in (
                measured,
                entered,
                entered if measured is None else measured if entered is None else np.fmax(measured, entered),
            )
        ]
        status = (
            "entered" if shares[1] else "assumed" if measured is None else "measured" if shares[0] >= 0.5 else "unknown"
        )
        rows.append(
            {"name": name, "status": status, "known_share": round(shares[2], 3), "value": value, "assumption": assumed}
        )

    def listed(values: Array, words: tuple[str, ...] = ("no", "yes")) -> str:
        return " or ".join(words[int(value)] for value in np.unique(values[scored & np.isfinite(values)]))

    def both(source: dict[str, Array], part: str) -> Array:
        return np.add(*(source[name] for name in both_sides(part)))

    add("Trunk", angle["trunk_flexion"], None, "not scored")
    add("Neck", angle["neck_flexion"], None, "neutral")
    for side in ("left", "right"):
        add(f"{side.capitalize()} arm", angle[f"{side}_elbow_flexion"], None, "neutral")
    add("Wrists", both(angle, "wrist_flexion"), found.entered("wrist_flexion_deg"), "straight")
    add("Raised shoulders", both(sign, "shoulder_raised"), found.entered("shoulders_raised"), "no")
    add("Legs", sign["sitting"], found.entered("sitting"), "standing straight")
    for name, entry, kind in (("Static holds", "held_still", "held"), ("Repetition", "repeated", "repeated")):
        flag = found.flag(entry, f"arms_{kind}", f"body_{kind}")
        known = np.where(flag[LEAST] == flag[MOST], flag[LEAST], np.nan)
        add(name, known, found.entered(entry), "none", "found" if (known[scored] == 1).any() else "")
    add("Load or force", None, loads.per_frame_kg, "none", loads.text)
    add("Coupling", None, found.entered("coupling"), "good", listed(found.entered("coupling"), COUPLINGS))
    for entry, (name, assumed) in _ASKED.items():
        add(name, None, found.entered(entry), assumed, listed(found.entered(entry)))
    return rows
