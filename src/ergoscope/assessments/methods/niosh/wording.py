"""The lifting equation's results as people read them."""

from collections.abc import Sequence

from ergoscope.assessments.method import Event, Headline
from ergoscope.assessments.methods.niosh.entries import TypedLift
from ergoscope.assessments.methods.niosh.equation import MULTIPLIERS
from ergoscope.assessments.methods.niosh.rows import LiftingFigures, LiftRow, LimitRow
from ergoscope.data.blocks import Block, Notice, Paragraph, Table, Verdict
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, note, soft, strong, tag

MOST_ROWS = 30


def _limit(row: LimitRow) -> str:
    return f"{row['weight_limit']:.1f} {row['mass_unit']}"


def headline(row: LimitRow) -> Headline:
    detail = f"weight limit {_limit(row)}"
    return Headline("Lifting index", row["lifting_index"], row["verdict"], row["severity"], digits=1, detail=detail)


def verdict(row: LimitRow) -> Verdict:
    why = f", at the {row['governing_end']}. The {row['limiting_words']} limits it most."
    factors = " × ".join(f"{name} {row.get(name):.2f}" for name in MULTIPLIERS)
    limit: Text = ["The weight limit is ", strong(_limit(row)), why]
    return headline(row).verdict(limit, soft(factors), caption="goal: 1 or less")


def unused(tasks: Sequence[TypedLift]) -> list[Notice]:
    """Typed values that the equation leaves out."""
    notices = []
    if any(not task.control and (task.end_reach is not None or task.end_asymmetry) for task in tasks):
        text = "Its reach and angle count only if the load is placed with care (control)."
        notices.append(Notice("The destination is not assessed.", text))
    if len(tasks) == 1 and tasks[0].heaviest is not None:
        notices.append(
            Notice("The heaviest load is not used.", "It counts only in the composite index of several tasks.")
        )
    return notices


def introduction(figures: LiftingFigures) -> Text:
    text: list[Text] = ["Found from the hands' movement, so check that each had a load."]
    if lacking := ", or ".join(figures["to_enter"]):
        text.append(f" A clip cannot show {lacking}. Until that is entered, the limits are the best case.")
    if index := figures["composite_index"]:
        text += [" Each row is scored as if every lift were like it; the composite index of the mix is "]
        text += [strong(str(index)), "."]
    return text


def lift_table(rows: Sequence[LiftRow]) -> list[Block]:
    length, mass = rows[0]["length_unit"], rows[0]["mass_unit"]
    columns = ["Load held", "", f"Reach H, {length}", f"Height V, {length}", "Travel D", "Angle A", f"Load, {mass}"]
    cells: list[list[Text]] = [
        [
            f"{clock(row['start_s'])} – {clock(row['end_s'])}",
            [
                f"{row['kind']} ",
                tag(row["geometry"]),
                note(row["outside_scope"] and f"Outside the equation's scope: {row['outside_scope']}"),
            ],
            f"{row['origin_h']:.0f} → {row['destination_h']:.0f}",
            f"{row['origin_v']:.0f} → {row['destination_v']:.0f}",
            f"{row['travel']:.0f}",
            f"{row['origin_a']:.0f}° → {row['destination_a']:.0f}°",
            "?" if row["load"] is None else f"{row['load']:g}",
            strong(f"{row['weight_limit']:.1f}"),
            row["limiting_words"],
            headline(row).chip,
        ]
        for row in rows[:MOST_ROWS]
    ]
    rest = [Paragraph(soft(f"All {len(rows)} are in lifts.csv."), small=True)] if len(rows) > MOST_ROWS else []
    return [Table([*columns, "Limit", "Limited by", "Index"], cells, left=2, wide=1), *rest]


def event(row: LiftRow) -> Event:
    length = row["length_unit"]
    measured = {
        "origin_reach": f"{row['origin_h']:.0f} {length}",
        "origin_height": f"{row['origin_v']:.0f} {length}",
        "origin_asymmetry_deg": f"{row['origin_a']:g}",
        "destination_reach": f"{row['destination_h']:.0f} {length}",
        "destination_height": f"{row['destination_v']:.0f} {length}",
        "destination_asymmetry_deg": f"{row['destination_a']:g}",
    }
    measured |= {} if row["load"] is None else {"load": f"{row['load']:g} {row['mass_unit']}"}
    text: Text = [
        headline(row).chip,
        f" {clock(row['start_s'])} {row['kind']} · limit ",
        strong(_limit(row)),
        f", by the {row['limiting_words']}",
        note(row["outside_scope"] and f"Outside the equation's scope: {row['outside_scope']}"),
    ]
    return Event(row["start_s"], row["end_s"], text, measured)
