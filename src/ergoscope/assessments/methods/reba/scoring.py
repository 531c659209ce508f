"""Rapid Entire Body Assessment (Hignett and McAtamney 2000)."""

from collections.abc import Mapping

import numpy as np

from ergoscope.assessments.posture.bounds import Sheet, banded, look_up, maybe, negated, table
from ergoscope.assessments.posture.findings import Findings, prefixed
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES

TABLE_A = table("1234 1234 3356  2345 3456 4567  2456 4567 5678  3567 5678 6789  4678 6789 7899", 5, 3, 4)
"""By trunk, neck and legs."""
TABLE_B = table("122 123  123 234  345 455  455 567  678 788  788 899", 6, 2, 3)
"""By upper arm, lower arm and wrist."""
TABLE_C = table(
    """111233456777 122344566778 233345677888 344456788999 444567889999 66678899AAAA
       7778999AABBB 8889AAAAABBB 999AAABBBCCC AAABBBBCCCCC BBBBCCCCCCCC CCCCCCCCCCCC""",
    12,
    12,
)
"""By score A and score B."""
PART_RANGES = {"trunk": 5, "neck": 3, "legs": 4, "upper_arm": 6, "lower_arm": 2, "wrist": 3}
"""The highest score of each part."""


def combine(parts: Mapping[str, Array]) -> Sheet:
    """The totals from the scores of the trunk, neck, legs and one arm, and of load, coupling and activity."""
    table_a = look_up(TABLE_A, parts["trunk"], parts["neck"], parts["legs"])
    table_b = look_up(TABLE_B, parts["upper_arm"], parts["lower_arm"], parts["wrist"])
    score_a, score_b = table_a + parts["load"], table_b + parts["coupling"]
    score_c = look_up(TABLE_C, score_a, score_b)
    totals = {"table_a": table_a, "score_a": score_a, "table_b": table_b, "score_b": score_b, "score_c": score_c}
    return totals | {"": score_c + parts["activity"]}


def reba(found: Findings) -> Sheet:
    """Every line of the worksheet. Each arm is scored whole, and the result is that of the worse side."""
    limits = found.limits
    upright = min(limits.upright_deg, 19.8)
    sheet = {
        "trunk_position": found.spine("trunk", [-20, -upright, upright, 20, 60], [3, 2, 1, 2, 3, 4]),
        "neck_position": found.spine("neck", [-limits.neck_extension_deg, 20], [2, 1, 2]),
    }
    for part in ("trunk", "neck"):
        sheet[f"{part}_turned"] = found.turned(part, "twist") | found.turned(part, "side_bend")
        sheet[part] = found.part(f"reba_{part}", sheet[f"{part}_position"] + sheet[f"{part}_turned"])
    sheet["legs_position"] = 1 + found.one_leg
    sheet["legs_knees"] = found.knees * negated(found.sitting)
    sheet["legs"] = found.part("reba_legs", sheet["legs_position"] + sheet["legs_knees"])

    load_kg = found.load_kg()
    sheet["load"] = (load_kg >= 5).astype(np.int8) + (load_kg > 10) + found.flag("shock")
    sheet["coupling"] = maybe(found.entered("coupling"), 3)
    sheet["activity_held"] = found.flag("held_still", "arms_held", "body_held")
    sheet["activity_repeated"] = found.flag("repeated", "arms_repeated", "body_repeated")
    sheet["activity_rapid"] = found.flag("rapid_change", "rapid_change")
    sheet["activity"] = sheet["activity_held"] + sheet["activity_repeated"] + sheet["activity_rapid"]

    for side in SIDES:
        arm = prefixed("upper_arm", found.upper_arm(side)) | {
            "lower_arm": found.lower_arm(side),
            "wrist_position": banded(found.wrist_flexion(side), [-15, 15], [2, 1, 2]),
            "wrist_turned": found.wrist_deviated(side) | found.wrist_twisted(side),
        }
        arm["wrist"] = arm["wrist_position"] + arm["wrist_turned"]
        arm |= {part: found.part(f"reba_{side}_{part}", arm[part]) for part in ("upper_arm", "lower_arm", "wrist")}
        totals = combine(sheet | arm)
        sheet |= {name: totals.pop(name) for name in ("table_a", "score_a")} | prefixed(side, arm | totals)
    return prefixed("reba", sheet | {"": np.maximum(sheet["left"], sheet["right"])})
