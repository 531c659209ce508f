"""The assessed postures, each with its picture and its worksheets."""

from collections.abc import Sequence

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.postures import AssessedPosture
from ergoscope.assessments.registry import posture_methods
from ergoscope.data.blocks import Block, Card, Columns, Details, Paragraph, Picture, Section, Table, Worksheet
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, soft, strong

_KEY = (
    "Each line gives what was found, then its points. An angle exactly on a band's edge takes the lower score, and a "
    "hidden part is scored from its best estimate."
)


def section(postures: Sequence[AssessedPosture], still: bool) -> Section:
    cards = [_card(number, posture, still) for number, posture in enumerate(postures)]
    if still:
        return Section("The posture", _KEY, cards)
    return Section(
        "Assessed postures",
        f"The worst posture, the next worst that are unlike it, and any other that a headline rests on. {_KEY}",
        cards,
    )


def _card(number: int, posture: AssessedPosture, still: bool) -> Card:
    filled = {method: posture.worksheets[method.name] for method in posture_methods()}
    headlines = [method.headline(sheet) for method, sheet in filled.items()]
    scores: list[list[Text]] = [[one.label, one.chip, one.level, soft(one.range_text)] for one in headlines]
    about = f" {posture.activity}" + (" · chosen by the assessor" if posture.pinned else "")
    caption = [] if still else [Paragraph([strong(f"{number + 1} · at {clock(posture.time_s)}"), soft(about)])]
    sheets = {
        method: Worksheet({f"{method.label} · {heading}": lines for heading, lines in sheet["groups"].items()})
        for method, sheet in filled.items()
    }
    left: list[Block] = [Picture(number, f"Posture {number + 1}"), *caption, Table([""] * 4, scores, left=3, wide=2)]
    top = Columns([left, [sheets.pop(LEAD)]], (1, 1.45))
    others = list(sheets.values())
    title = " and ".join(method.label for method in sheets) + " worksheets"
    return Card([top, Details(title, [Columns([others[::2], others[1::2]], (1.3, 1))])])
