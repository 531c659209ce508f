"""Rapid Upper Limb Assessment (McAtamney and Corlett 1993)."""

from collections.abc import Mapping

import numpy as np

from ergoscope.assessments.posture.bounds import Sheet, banded, look_up, maybe, negated, table
from ergoscope.assessments.posture.findings import Findings, prefixed
from ergoscope.assessments.posture.method import Level, PostureMethod
from ergoscope.assessments.posture.worksheet import Groups, Lines
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES

_NECK_CAUTION = 2
"""Any extension takes the neck from 1 to 4, so it must lie further outside the noise than a step of one point."""
TABLE_A = table(
    """12222333 22223333 23333344  23333444 33333444 34444455  33444455 34444455 44444555
       44444555 44444555 44455566  55555667 56666777 66677778  77777889 88888999 99999999""",
    *(6, 3, 4, 2),
)
"""By upper arm, lower arm, wrist and wrist twist."""
TABLE_B = table("132334556677 232345556777 333445566777 555667777788 777778888888 888888899999", 6, 6, 2)
"""By neck, trunk and legs."""
TABLE_C = table("1233455 2234455 3334456 3334566 4445677 4456677 5566777 5567777", 8, 7)
"""By the arm's score and the body's."""
PART_RANGES = {"trunk": 6, "neck": 6, "legs": 2, "upper_arm": 6, "lower_arm": 3, "wrist": 4, "wrist_twist": 2}
"""The highest score of each part."""
_ARM_PARTS = ("upper_arm", "lower_arm", "wrist", "wrist_twist")


def combine(parts: Mapping[str, Array]) -> Sheet:
    """The totals from the scores of one arm, its muscle use and force, and the body's, which start with `body_`."""
    table_a = look_up(TABLE_A, parts["upper_arm"], parts["lower_arm"], parts["wrist"], parts["wrist_twist"])
    table_b = look_up(TABLE_B, parts["neck"], parts["trunk"], parts["legs"])
    score_a, score_b = table_a + parts["muscle"] + parts["force"], table_b + parts["body_muscle"] + parts["body_force"]
    totals = {"table_a": table_a, "score_a": score_a, "table_b": table_b, "score_b": score_b}
    return totals | {"": look_up(TABLE_C, np.minimum(score_a, 8), np.minimum(score_b, 7))}


def rula(found: Findings) -> Sheet:
    """Every line of the worksheet. The result is that of the worse side."""
    limits = found.limits
    upright = min(limits.upright_deg, 19.8)
    leaning = found.spine("trunk", [-upright, upright, 20, 60], [2, 1, 2, 3, 4])
    resting = found.spine("trunk", [upright, 20, 60], [1, 2, 3, 4])
    # The trunk scores 1 standing upright, or on a backrest; sitting without one scores at least 2.
    unsupported = negated(found.flag("trunk_supported"))
    sheet = {
        "trunk_position": np.where(unsupported, np.maximum(leaning, 1 + found.sitting), resting),
        "neck_position": found.spine("neck", [-limits.neck_extension_deg, 10, 20], [4, 1, 2, 3], _NECK_CAUTION),
    }
    for part in ("trunk", "neck"):
        sheet[f"{part}_turned"] = found.turned(part, "twist") + found.turned(part, "side_bend")
        sheet[part] = found.part(f"rula_{part}", sheet[f"{part}_position"] + sheet[f"{part}_turned"])
    dangling = found.sitting * maybe(1 - found.entered("feet_supported"))
    sheet["legs"] = found.part("rula_legs", 1 + (found.one_leg | dangling))
    sheet["body_muscle"], sheet["body_force"] = _effort(found, "body", found.load_kg())

    straight = min(limits.wrist_neutral_deg, 14.8)
    for side in SIDES:
        arm = prefixed("upper_arm", found.upper_arm(side)) | {
            "lower_arm_position": found.lower_arm(side),
            "lower_arm_across": found.sign(f"{side}_hand_across"),
            "wrist_position": banded(found.wrist_flexion(side), [-15, -straight, straight, 15], [3, 2, 1, 2, 3]),
            "wrist_deviated": found.wrist_deviated(side),
            "wrist_twist": 1 + found.wrist_twisted(side),
        }
        arm["lower_arm"] = arm["lower_arm_position"] + arm["lower_arm_across"]
        arm["wrist"] = arm["wrist_position"] + arm["wrist_deviated"]
        arm |= {part: found.part(f"rula_{side}_{part}", arm[part]) for part in _ARM_PARTS}
        arm["muscle"], arm["force"] = _effort(found, "arms", found.load_kg(side))
        totals = combine(sheet | arm)
        sheet |= {name: totals.pop(name) for name in ("table_b", "score_b")} | prefixed(side, arm | totals)
    return prefixed("rula", sheet | {"": np.maximum(sheet["left"], sheet["right"])})


def _effort(found: Findings, group: str, load_kg: Array) -> tuple[Array, Array]:
    """Muscle use and force, which are decided for the arms and for the body apart."""
    muscle = found.flag("held_still", f"{group}_held") | found.flag("repeated", f"{group}_repeated")
    return muscle, np.where((load_kg > 10) | (found.flag("shock") == 1), np.int8(3), (load_kg >= 2) * (1 + muscle))


class Rula(PostureMethod):
    name, label, order = "rula", "RULA", 20
    title = "Rapid Upper Limb Assessment (McAtamney and Corlett 1993)"
    scope = "weighs the arms, wrists and neck, and hardly the legs"
    levels = (
        Level(1, 2, "Acceptable", "Fine unless held or repeated for long", 0),
        Level(3, 4, "Investigate", "Change may be needed", 1),
        Level(5, 6, "Change soon", "Investigate further", 3),
        Level(7, 7, "Change at once", "Investigate now", 4),
    )
    part_ranges = PART_RANGES

    def sheet(self, found: Findings) -> Sheet:
        return rula(found)

    def groups(self, lines: Lines) -> Groups:
        side = lines.worse_side("table_a")
        return {
            f"{side.capitalize()} arm, the worse side": [
                *(lines.arm(side, part) for part in _ARM_PARTS),
                lines.line(f"{side}_table_a", "Table A"),
                lines.activity(f"{side}_muscle", "Muscle use"),
                lines.load(f"{side}_force", "Force", side),
                lines.line(f"{side}_score_a", "Arm score"),
            ],
            "Neck, trunk and legs": [
                lines.spine("neck", _NECK_CAUTION),
                lines.spine("trunk"),
                lines.legs(),
                lines.line("table_b", "Table B"),
                lines.activity("body_muscle", "Muscle use"),
                lines.load("body_force", "Force"),
                lines.line("score_b", "Body score"),
            ],
            "Result": [lines.line("", self.label)],
        }


METHOD = Rula()
