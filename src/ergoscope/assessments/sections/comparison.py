"""The page that compares two assessments."""

from collections.abc import Mapping, Sequence

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.changes import Change
from ergoscope.assessments.comparison import ActionChange, Differences, verdict_words
from ergoscope.assessments.method import Headline
from ergoscope.assessments.sections.overview import exposure
from ergoscope.assessments.sections.report import FOOTER, notices
from ergoscope.data.blocks import Block, Card, Columns, Document, Dots, Notice, Paragraph, Picture, Table
from ergoscope.data.text import Text, chip, minutes, note, soft, strong

_RULES = {
    True: "Both sides are one recording, so every difference is real.",
    False: (
        "A score is worse if its level rises. Otherwise it differs only if the likely ranges do not overlap, or by 15% "
        "if it has none. The ± is a 95% interval over the cycles, or over fifths of a recording with fewer than three."
    ),
}
_SIDES = ("Before", "After")


def comparison_page(
    sides: Sequence[Assessment], names: Sequence[str], found: Differences, what_if: Mapping[str, str], replaced: bool
) -> Document:
    """Its two pictures are each side's worst posture. `replaced` says that the second's thresholds were."""
    title, reason = verdict_words(found)
    blocks: list[Block] = [Notice(title, reason)] if found["not_comparable"] else []
    if supposed := ", ".join(f"{name} {value}" for name, value in what_if.items()):
        text = "Postures stay as recorded, so lift height and reach change only the lifting index."
        blocks.append(Notice("What if.", f"The second side supposes {supposed}. {text}"))
    old, new = (notices(side) for side in sides)
    blocks += [
        notice if notice in old and notice in new else Notice(f"{_SIDES[notice in new]}: {notice.title}", notice.text)
        for notice in dict.fromkeys(old + new)
    ]
    opening = [] if found["not_comparable"] else [Paragraph([strong(title), f" {reason}"])]
    cycles = found["cycles"]["before"], found["cycles"]["after"]
    assumptions = Table(["", *_SIDES], found["assumptions"], left=3) if found["assumptions"] else Paragraph("None.")
    blocks += [
        Card([*opening, _figures(sides, found), Paragraph(soft(_RULES[found["one_recording"]]), small=True)]),
        Columns([[_side(number, *own)] for number, own in enumerate(zip(sides, names, cycles))]),
        Columns([[Card([_actions(found["actions"])], "By action")], [Card([_body_parts(*sides)], "By body part")]]),
        Card([assumptions], "Assumptions that differ"),
    ]
    about = f"Both are scored with the thresholds of {names[0]}" + (", which replace the second study's own" * replaced)
    return Document("Before and after", " → ".join(names), [f"{about}."], blocks, FOOTER)


def _change(old: float | None, new: float | None, digits: int = 0, higher_is_worse: bool = True) -> Text:
    if old is None or new is None:
        return soft("–")
    change = round(new, digits) - round(old, digits)
    return chip(f"{change:+.{digits}f}", 4 * ((change > 0) == higher_is_worse)) if change else soft("same")


def _figures(sides: Sequence[Assessment], found: Differences) -> Table:
    def cell(headline: Headline | None) -> Text:
        if headline is None:
            return soft("not found")
        likely = f"likely {headline.range_text}" if headline.range_text else headline.detail
        return [headline.chip, f" {headline.level}", note(likely)]

    def verdict(change: Change) -> Text:
        way, margin = change["verdict"], "" if change["margin"] is None else soft(f" ± {change['margin']:.1f}")
        if found["not_comparable"]:
            return soft("–")
        return [soft("same") if way == "same" else chip(way, 4 * (way == "worse")), margin]

    rows: list[list[Text]] = [[one["label"], one["before"], one["after"], verdict(one)] for one in found["changes"]]
    for row, headline in zip(rows, found["headlines"]):
        row[1:3] = (cell(side.headlines.get(headline["method"])) for side in sides)
    return Table(["", *_SIDES, "Change"], rows, left=3)


def _side(number: int, side: Assessment, name: str, cycles: Sequence[float]) -> Card:
    headline = side.headlines[LEAD.name]
    caption = f"likely {headline.range_text}" if headline.range_text else f"of {LEAD.levels[-1].last}"
    blocks = [Picture(number, "The worst posture"), headline.verdict(caption=caption), *exposure(headline)]
    if cycles:
        key = soft("Each cycle's minutes an hour at medium risk or worse, from 0 to 60")
        blocks += [Paragraph(key, small=True), Dots(cycles[:300], 60)]
    return Card(blocks, f"{_SIDES[number]} · {side.job.entries.task.job.name or name}")


def _actions(changes: Sequence[ActionChange]) -> Table:
    rows: list[list[Text]] = []
    for change in changes[:40]:
        pair = change["before"], change["after"]
        scores = [row["reba"] if row else None for row in pair]
        times = [row.get("medium_or_worse") if row else None for row in pair]
        rows.append(
            [
                change["label"],
                " → ".join(f"{score:g}" if score else "–" for score in scores),
                _change(scores[0], scores[1]),
                " → ".join("–" if time is None else minutes(time) for time in times),
                _change(times[0], times[1], 1),
            ]
        )
    return Table(["", f"Worst {LEAD.label}", "Change", "min/hour at medium+", "Change"], rows)


def _body_parts(before: Assessment, after: Assessment) -> Table:
    assert before.explanation and after.explanation
    rows: list[list[Text]] = [
        [
            old["name"],
            " → ".join(str(part["score"] or "?") for part in (old, new)),
            _change(old["score"], new["score"]),
            " → ".join(f"{part['strained_share']:.0%}" if part["score"] else "?" for part in (old, new)),
        ]
        for old, new in zip(before.explanation.body_parts.values(), after.explanation.body_parts.values())
    ]
    return Table(["", "Worst score", "Change", "Time off neutral"], rows)
