"""The worksheets of one frame, line by line, in words that an assessor can check by hand."""

from typing import Any

import numpy as np

from ergoscope.data.skeleton import SIDES
from ergoscope.risk.advice import at_frames
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST
from ergoscope.risk.findings import COUPLINGS, Findings
from ergoscope.risk.levels import METHODS, level_of
from ergoscope.risk.owas import DIGITS

Line = dict[str, Any]
_ADJUSTMENTS = {
    "turned": "twisted or side-bent",
    "knees": "knees bent",
    "abducted": "abducted",
    "raised": "shoulder raised",
    "supported": "supported",
    "across": "across or out to the side",
    "deviated": "deviated",
    "held": "held still",
    "repeated": "repeated",
    "rapid": "rapid change",
}
_ANGLES = {
    "upper_arm": "upper_arm_flexion",
    "lower_arm": "elbow_flexion",
    "wrist": "wrist_flexion",
    "wrist_twist": "forearm_rotation",
}


def worksheets(findings: Findings, frame: int) -> dict[str, Any]:
    """For each method its score, range and level, and its lines in groups."""
    one = _Frame(Assessment(at_frames(findings, np.array([frame]))))
    groups = {"reba": one.reba(), "rula": one.rula(), "owas": one.owas()}
    return {
        method: one.bounds(method) | {"level": level_of(method, one.value(method))._asdict(), "groups": groups[method]}
        for method in METHODS
    }


class _Frame:
    def __init__(self, assessment: Assessment) -> None:
        self.found, self.sheet = assessment.findings, assessment.sheet

    def value(self, key: str) -> int:
        return int(self.sheet[key][ASSUMED, 0])

    def bounds(self, key: str) -> Line:
        return {"score": self.value(key), "min": int(self.sheet[key][LEAST, 0]), "max": int(self.sheet[key][MOST, 0])}

    def entered(self, *names: str) -> bool:
        return any(np.isfinite(self.found.entered(name)[0]) for name in names)

    def line(self, key: str, name: str, finding: str = "", status: str = "") -> Line:
        """A score with the points that make it up, such as `3, +1 twisted`."""
        points = [str(self.value(f"{key}_position"))] if f"{key}_position" in self.sheet else []
        for suffix, words in _ADJUSTMENTS.items():
            if f"{key}_{suffix}" in self.sheet and (added := self.value(f"{key}_{suffix}")):
                points.append(
                    f"{added:+} {'deviated or twisted' if key.endswith('wrist') and suffix == 'turned' else words}"
                )
        working = "" if len(points) == 1 and points[0].isdigit() else ", ".join(points)
        line = {"key": key, "name": name, "finding": finding, "working": working, "status": status} | self.bounds(key)
        if self.entered(key):
            entries = {name: values for name, values in self.found.entries.items() if name != key}
            machine = Assessment(Findings(self.found.posture, entries, self.found.limits)).sheet[key][ASSUMED, 0]
            line |= {"status": "overridden", "machine": int(machine)}
        return line

    def angle(self, name: str) -> str:
        value, error = (float(values[0]) for values in self.found.posture.of(name))
        return "" if np.isnan(value) else f"{value + 0:.1f}°".replace(".0°", "°") + (f" ±{error:.0f}" if error else "")

    def spine(self, method: str, part: str) -> Line:
        motions = {"flexion": "", "twist": "twist ", "side_bend": "side "}
        found = [words + angle for motion, words in motions.items() if (angle := self.angle(f"{part}_{motion}"))]
        return self.line(
            f"{method}_{part}", part.capitalize(), ", ".join(found) or "not seen", "measured" if found else "unknown"
        )

    def legs(self, method: str) -> Line:
        stance = DIGITS["legs"][self.value("owas_legs") - 1]
        knees = [f"{side} knee {angle}" for side in SIDES if (angle := self.angle(f"{side}_knee_flexion"))]
        status = "entered" if self.entered("sitting", "one_leg") else "measured" if knees else "unknown"
        return self.line(
            f"{method}_legs", "Legs", "not seen" if status == "unknown" else ", ".join([stance, *knees]), status
        )

    def arm(self, method: str, side: str, part: str) -> Line:
        angle = self.angle(f"{side}_{_ANGLES[part]}")
        finding, status = (angle, "measured") if angle else ("not seen", "unknown")
        if part == "wrist" and self.entered("wrist_flexion_deg"):
            finding, status = f"{self.found.entered('wrist_flexion_deg')[0]:g}°", "entered"
        elif part == "wrist_twist" and self.entered("wrists_twisted"):
            finding, status = "", "entered"
        return self.line(f"{method}_{side}_{part}", part.replace("_", " ").capitalize(), finding, status)

    def load(self, key: str, name: str, side: str | None = None) -> Line:
        load_kg = self.found.load_kg(side)[:, 0]
        shock = ", with shock" if self.found.entered("shock")[0] == 1 else ""
        known = load_kg[LEAST] == load_kg[MOST]
        return self.line(
            key, name, (f"{load_kg[0]:.3g} kg" if known else "none") + shock, "entered" if known else "assumed"
        )

    def activity(self, key: str, name: str) -> Line:
        least, most = self.sheet[key][1:, 0]
        status = (
            "entered" if self.entered("held_still", "repeated") else "measured" if least == most or least else "unknown"
        )
        return self.line(key, name, "clip too short to tell" if status == "unknown" else "", status)

    def worse_side(self, method: str) -> str:
        def rank(side: str) -> tuple[int, int, bool]:
            arm = self.value(f"{method}_{side}_table_{'b' if method == 'reba' else 'a'}")
            return self.value(f"{method}_{side}"), arm, bool(self.angle(f"{side}_elbow_flexion"))

        return max(reversed(SIDES), key=rank)

    def reba(self) -> dict[str, list[Line]]:
        side, entered = self.worse_side("reba"), self.entered("coupling")
        coupling = COUPLINGS[self.value("reba_coupling")]
        body = [
            self.spine("reba", "trunk"),
            self.spine("reba", "neck"),
            self.legs("reba"),
            self.line("reba_table_a", "Table A"),
        ]
        arm = [self.arm("reba", side, part) for part in ("upper_arm", "lower_arm", "wrist")]
        arm += [
            self.line(f"reba_{side}_table_b", "Table B"),
            self.line("reba_coupling", "Coupling", coupling, "entered" if entered else "assumed"),
        ]
        return {
            "Trunk, neck and legs": [*body, self.load("reba_load", "Load"), self.line("reba_score_a", "Score A")],
            f"{side.capitalize()} arm, the worse side": [*arm, self.line(f"reba_{side}_score_b", "Score B")],
            "Result": [
                self.line(f"reba_{side}_score_c", "Table C"),
                self.activity("reba_activity", "Activity"),
                self.line("reba", "REBA"),
            ],
        }

    def rula(self) -> dict[str, list[Line]]:
        side = self.worse_side("rula")
        arm = [*(self.arm("rula", side, part) for part in _ANGLES), self.line(f"rula_{side}_table_a", "Table A")]
        arm += [self.activity(f"rula_{side}_muscle", "Muscle use"), self.load(f"rula_{side}_force", "Force", side)]
        body = [
            self.spine("rula", "neck"),
            self.spine("rula", "trunk"),
            self.legs("rula"),
            self.line("rula_table_b", "Table B"),
        ]
        body += [self.activity("rula_body_muscle", "Muscle use"), self.load("rula_body_force", "Force")]
        return {
            f"{side.capitalize()} arm, the worse side": [*arm, self.line(f"rula_{side}_score_a", "Arm score")],
            "Neck, trunk and legs": [*body, self.line("rula_score_b", "Body score")],
            "Result": [self.line("rula", "RULA")],
        }

    def owas(self) -> dict[str, list[Line]]:
        digits = [
            self.line(f"owas_{n}", n.capitalize(), words[self.value(f"owas_{n}") - 1]) for n, words in DIGITS.items()
        ]
        return {"Code " + "".join(str(line["score"]) for line in digits): [*digits, self.line("owas", "Category")]}
