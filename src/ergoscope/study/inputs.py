"""Where each input to the scores came from: measured, entered, assumed or unknown."""

from typing import Any

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import both_sides
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import LEAST, MOST
from ergoscope.risk.findings import COUPLINGS

_ASKED = {
    "shock": ("Shock or jerk", "none"),
    "arms_supported": ("Arm support", "none"),
    "trunk_supported": ("Back support", "none"),
}


def input_statuses(assessment: Assessment) -> list[dict[str, Any]]:
    """Each input with the share of the scored time in which it is known, and what is assumed in the rest."""
    found, scored = assessment.findings, assessment.scored
    angle, sign = found.posture.angle, found.posture.sign
    rows = []

    def add(name: str, measured: Array | None, entered: Array | None, assumed: str, value: str = "") -> None:
        shares = [
            0.0 if known is None else float(np.average(np.isfinite(known), weights=assessment.duration_s * scored))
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
    load_kg = found.load_kg()
    loads = np.where(load_kg[LEAST] == load_kg[MOST], load_kg[LEAST], np.nan)
    amounts = np.unique(loads[scored & np.isfinite(loads)])
    span = " to ".join(dict.fromkeys(f"{amount:.3g}" for amount in amounts[[0, -1]])) + " kg" if len(amounts) else ""
    add("Load or force", None, loads, "none", span)
    add("Coupling", None, found.entered("coupling"), "good", listed(found.entered("coupling"), COUPLINGS))
    for entry, (name, assumed) in _ASKED.items():
        add(name, None, found.entered(entry), assumed, listed(found.entered(entry)))
    return rows


def load_statement(statuses: list[dict[str, Any]]) -> str:
    """What the headline says of the load."""
    load = next(row for row in statuses if row["name"] == "Load or force")
    if load["status"] == "assumed":
        return "No load was entered, so none is assumed."
    if load["known_share"] == 1 and " to " not in load["value"]:
        return f"A load of {load['value']} is applied throughout, also while the hands are empty."
    rest = "" if load["known_share"] == 1 else ", and none is assumed in the rest"
    return f"A load of {load['value']} is entered for {load['known_share']:.0%} of the time{rest}."
