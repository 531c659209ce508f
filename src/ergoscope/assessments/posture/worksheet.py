"""The lines of one frame's worksheet, in words that an assessor can check by hand."""

from collections.abc import Callable

import numpy as np

from ergoscope.assessments.posture.bounds import ASSUMED, LEAST, MOST, Sheet
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.legs import STANCES, stance_code, stance_facts
from ergoscope.data.blocks import Line
from ergoscope.data.signals import GRAVITY
from ergoscope.data.skeleton import SIDES, both_sides

Groups = dict[str, list[Line]]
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


class Lines:
    """Lines are named without the method, such as `left_upper_arm`. The result's name is empty."""

    def __init__(self, method: str, frame: Findings, score: Callable[[Findings], Sheet], measured: str) -> None:
        self._method, self._found, self._score, self._measured = method, frame, score, measured
        self.sheet = score(frame)

    def _key(self, name: str) -> str:
        return f"{self._method}_{name}".rstrip("_")

    def value(self, name: str) -> int:
        return int(self.sheet[self._key(name)][ASSUMED, 0])

    def entered(self, *names: str) -> bool:
        return any(np.isfinite(self._found.entered(name)[0]) for name in names)

    def line(self, name: str, label: str, finding: str = "", status: str = "") -> Line:
        """A score with the points that make it up, such as `3, +1 twisted`."""
        key = self._key(name)
        points = [str(self.value(f"{name}_position"))] if f"{key}_position" in self.sheet else []
        for suffix, words in _ADJUSTMENTS.items():
            if name and f"{key}_{suffix}" in self.sheet and (added := self.value(f"{name}_{suffix}")):
                points.append(
                    f"{added:+} {'deviated or twisted' if key.endswith('wrist') and suffix == 'turned' else words}"
                )
        working = "" if len(points) == 1 and f"{key}_position" in self.sheet else ", ".join(points)
        score, least, most, low, high = self.sheet[key][:, 0].tolist()
        line = Line(
            key=key,
            name=label,
            finding=finding,
            working=working,
            status=status,
            score=score,
            min=least,
            max=most,
            low=low,
            high=high,
        )
        if self.entered(key):
            line["status"], line["machine"] = (
                "overridden",
                int(self._score(self._found.without([key]))[key][ASSUMED, 0]),
            )
        return line

    def _angle(self, name: str) -> str:
        value, error, _ = (float(values[0]) for values in self._found.posture.of(name))
        return "" if np.isnan(value) else f"{value + 0:.1f}°".replace(".0°", "°") + (f" ±{error:.0f}" if error else "")

    def _status(self, *angles: str) -> str:
        return "estimated" if any(self._found.posture.estimated[name][0] for name in angles) else self._measured

    def spine(self, part: str, caution: int = 1) -> Line:
        motions = {"flexion": "", "twist": "twist ", "side_bend": "side "}
        found = [words + angle for motion, words in motions.items() if (angle := self._angle(f"{part}_{motion}"))]
        limit = self._found.limits.upright_deg if part == "trunk" else self._found.limits.neck_extension_deg
        if self._found.flexion(part, caution)[0] == 0 and abs(self._found.posture.angle[f"{part}_flexion"][0]) > limit:
            found[0] += " (within noise of neutral)"
        return self.line(
            part,
            part.capitalize(),
            ", ".join(found) or "not seen",
            self._status(f"{part}_flexion") if found else "unknown",
        )

    def legs(self) -> Line:
        stance = STANCES[stance_code(*(int(fact[ASSUMED, 0]) for fact in stance_facts(self._found))) - 1]
        knees = [f"{side} knee {angle}" for side in SIDES if (angle := self._angle(f"{side}_knee_flexion"))]
        status = (
            "entered"
            if self.entered("sitting", "one_leg")
            else self._status(*both_sides("knee_flexion"))
            if knees
            else "unknown"
        )
        return self.line("legs", "Legs", "not seen" if status == "unknown" else ", ".join([stance, *knees]), status)

    def arm(self, side: str, part: str) -> Line:
        angle = self._angle(f"{side}_{_ANGLES[part]}")
        finding, status = (angle, self._status(f"{side}_{_ANGLES[part]}")) if angle else ("not seen", "unknown")
        if part == "wrist" and self.entered("wrist_flexion_deg"):
            finding, status = f"{self._found.entered('wrist_flexion_deg')[0]:g}°", "entered"
        elif part == "wrist_twist" and self.entered("wrists_twisted"):
            finding, status = "", "entered"
        return self.line(f"{side}_{part}", part.replace("_", " ").capitalize(), finding, status)

    def load(self, name: str, label: str, side: str | None = None) -> Line:
        load_kg = self._found.load_kg(side)[:, 0]
        shock = ", with shock" if self._found.entered("shock")[0] == 1 else ""
        known = load_kg[LEAST] == load_kg[MOST]
        pushed = self._found.entered("push_pull")[0] > np.nan_to_num(self._found.held_kg(side)[0])
        amount = f"push or pull of {load_kg[0] * GRAVITY:.0f} N" if pushed else f"{load_kg[0]:.3g} kg"
        finding = (amount if known else "none") + shock
        return self.line(name, label, finding, "entered" if known else "assumed")

    def activity(self, name: str, label: str) -> Line:
        least, most = self.sheet[self._key(name)][[LEAST, MOST], 0]
        status = self._measured if least == most or least else "unknown"
        status = "entered" if self.entered("held_still", "repeated") else status
        return self.line(name, label, "clip too short to tell" if status == "unknown" else "", status)

    def worse_side(self, arm_table: str) -> str:
        def rank(side: str) -> tuple[int, int, bool]:
            elbow = self._found.posture.of(f"{side}_elbow_flexion")
            return (
                self.value(side),
                self.value(f"{side}_{arm_table}"),
                bool(np.isfinite(elbow.value[0]) & ~elbow.estimated[0]),
            )

        return max(reversed(SIDES), key=rank)
