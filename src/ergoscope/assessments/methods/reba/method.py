"""REBA's levels and worksheet."""

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.methods.reba.scoring import PART_RANGES, reba
from ergoscope.assessments.posture.bounds import Sheet
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.method import Level, PostureMethod
from ergoscope.assessments.posture.worksheet import Groups, Lines


class Reba(PostureMethod):
    name, label, order = "reba", "REBA", 10
    title = "Rapid Entire Body Assessment (Hignett and McAtamney 2000)"
    scope = "weighs the whole body, so one strained part moves it little"
    levels = (
        Level(1, 1, "Negligible risk", "No action is needed", 0),
        Level(2, 3, "Low risk", "Action may be needed", 1),
        Level(4, 7, "Medium risk", "Action is needed", 2),
        Level(8, 10, "High risk", "Act soon", 3),
        Level(11, 15, "Very high risk", "Act now", 4),
    )
    part_ranges = PART_RANGES
    chart_height = 130

    def sheet(self, found: Findings) -> Sheet:
        return reba(found)

    def groups(self, lines: Lines) -> Groups:
        side, grip = lines.worse_side("table_b"), "entered" if lines.entered("coupling") else "assumed"
        return {
            "Trunk, neck and legs": [
                lines.spine("trunk"),
                lines.spine("neck"),
                lines.legs(),
                lines.line("table_a", "Table A"),
                lines.load("load", "Load"),
                lines.line("score_a", "Score A"),
            ],
            f"{side.capitalize()} arm, the worse side": [
                *(lines.arm(side, part) for part in ("upper_arm", "lower_arm", "wrist")),
                lines.line(f"{side}_table_b", "Table B"),
                lines.line("coupling", "Coupling", COUPLINGS[lines.value("coupling")], grip),
                lines.line(f"{side}_score_b", "Score B"),
            ],
            "Result": [
                lines.line(f"{side}_score_c", "Table C"),
                lines.activity("activity", "Activity"),
                lines.line("", self.label),
            ],
        }


REBA = Reba()
