"""Scoring a job again with something supposed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ergoscope.assessments.methods.reba.method import REBA
from ergoscope.assessments.methods.reba.scoring import reba
from ergoscope.assessments.posture.bounds import ASSUMED, LEAST, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import Array
from ergoscope.data.series import kinds_of
from ergoscope.data.skeleton import both_sides

_LINES = (
    *("trunk", "neck", "legs", "legs_position", "load", "coupling"),
    *("activity_held", "activity_repeated", "activity_rapid"),
    *both_sides("upper_arm", "lower_arm", "wrist"),
)
_OPEN_LINES = ("activity_held", "activity_repeated", *both_sides("upper_arm_raised"))


class Rescoring:
    """Frames that score alike, and of which the same is unknown, change alike. So one of each kind is scored again."""

    def __init__(self, found: Findings) -> None:
        sheet, self._counting = REBA.scores(found).measured, found.counting
        self.unknown = {name: np.isnan(found.entered(name)) for name in ("coupling", "shock")}
        self.unknown["load"] = np.isnan(np.fmax(found.held_kg(), found.entered("push_pull")))
        self.unknown["wrist_flexion_deg"] = np.isnan(sum(found.wrist_flexion(side).value for side in ("left", "right")))
        self.unknown["sitting"] = found.posture.estimated["seat"] & np.isnan(found.entered("sitting"))
        self.unknown["reba_legs"] = np.isnan(
            np.fmax.reduce([found.posture.sign["sitting"], *map(found.entered, ("sitting", "reba_legs"))])
        )
        held, repeated, left, right = (
            sheet[f"reba_{name}"][LEAST] != sheet[f"reba_{name}"][MOST] for name in _OPEN_LINES
        )
        self.unknown |= {"held_still": held, "repeated": repeated, "shoulders_raised": left & right}
        self.unknown["seated"] = found.sitting[ASSUMED] == 1
        facts = [*(sheet[f"reba_{name}"][ASSUMED] for name in _LINES), found.entered("shock") == 1]
        self._first, self._kind = kinds_of([*facts, *self.unknown.values()])
        self._kinds = found.take(self._first)

    def scores(self, values: Mapping[str, float], where: Array | None = None) -> Array:
        """Of each frame, with these entries: throughout, or `where` one of `unknown` holds."""
        chosen = np.ones(len(self._first), bool) if where is None else where[self._first]
        supposed = {
            name: np.where(chosen, np.float32(value), self._kinds.entered(name)) for name, value in values.items()
        }
        return reba(replace(self._kinds, entries={**self._kinds.entries, **supposed}))["reba"][ASSUMED][self._kind]

    def job_score(self, values: Mapping[str, float], where: Array | None = None) -> int:
        return self._counting.highest(self.scores(values, where))
