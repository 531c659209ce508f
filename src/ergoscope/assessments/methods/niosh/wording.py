"""The lifting equation's results as people read them."""

from collections.abc import Sequence

from ergoscope.assessments.handling import EnteredLift
from ergoscope.assessments.method import Event, Headline
from ergoscope.assessments.methods.niosh.entries import TypedLift
from ergoscope.assessments.methods.niosh.equation import DURATIONS, MULTIPLIERS, SYSTEMS
from ergoscope.assessments.methods.niosh.rows import LiftingFigures, LiftRow, LimitRow
from ergoscope.data.blocks import Block, Notice, Paragraph, Table, Verdict
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, note, soft, strong, tag

MOST_ROWS = 30


def _limit(row: LimitRow) -> str:
    return f"{row['weight_limit']:.1f} {row['mass_unit']}"


def headline(row: LimitRow) -> Headline:
    detail = f"weight limit {_limit(row)}"
    return Headline("Lifting index", row["lifting_index"], row["verdict"], row["severity"], digits=2, detail=detail)


def limit_in_words(row: LimitRow) -> Text:
    if row["weight_limit"]:
        why = f", at the {row['governing_end']}. The {row['limiting_words']} limits it most."
        return ["The weight limit is ", strong(_limit(row)), why]
    system = next(system for system in SYSTEMS.values() if system.mass == row["mass_unit"])
    far, top, end = f"{system.far:g} {system.length}", f"{system.top:g} {system.length}", row["governing_end"]
    reasons = {
        "HM": f"at the {end}, the hands are over {far} from the ankles. Bring the load closer",
        "VM": f"at the {end}, the hands are over {top} above the floor. Lower the load's place",
        "DM": f"the load travels over {top} up or down. Shorten the lift",
        "AM": f"at the {end}, the load is over 135° to the side. Put it in front",
        "FM": "the lifts follow each other too fast for how long the lifting lasts. Slow them, or share them",
    }
    return [strong("The weight limit is zero"), f", because {reasons[row['limiting']]}."]


def verdict(row: LimitRow, *further: Text) -> Verdict:
    factors = " × ".join(f"{name} {row.get(name):.2f}" for name in MULTIPLIERS)
    return headline(row).verdict(limit_in_words(row), *further, soft(factors), caption="goal: 1 or less")


def doubts(row: LiftRow) -> list[str]:
    hidden = row["hidden"] and f"Hidden: {row['hidden']}. Measure this lift by tape."
    return [
        words
        for words in (hidden, row["outside_scope"] and f"Outside the equation's scope: {row['outside_scope']}.")
        if words
    ]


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
    text: list[Text] = ["Unless added, they are found from the hands' movement, so check that each had a load."]
    rate = f"{figures['lifts_per_min']:g} lifts a minute"
    text.append(
        {
            "entered": f" The rate is entered as {rate}",
            "measured": f" The recording has {rate}, counting a lift and its lower once. That rate is taken",
            "assumed": " Too few are seen to tell how often they come. Until a rate is entered they are taken as rare",
        }[figures["rate_source"]]
        + f", for {DURATIONS[figures['duration']]}."
    )
    if figures["index_if_long"]:
        text.append(f" Does the lifting last longer? For up to 8 hours the index is {figures['index_if_long']:.2f}.")
    if index := figures["composite_index"]:
        text += [" Each row is scored as if every lift were like it; the composite index of the mix is "]
        text += [strong(f"{index:.2f}"), "."]
    return text


def lift_table(rows: Sequence[LiftRow]) -> list[Block]:
    length, mass = rows[0]["length_unit"], rows[0]["mass_unit"]
    columns = ["Time", "", f"Reach H, {length}", f"Height V, {length}", "Travel D", "Angle A", f"Load, {mass}"]
    cells: list[list[Text]] = [
        [
            f"{clock(row['start_s'])} – {clock(row['end_s'])}",
            [
                f"{row['kind']}{', added' * row['added']} ",
                tag(row["geometry"]),
                note(" ".join(doubts(row))),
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


def event(row: LiftRow, key_s: float) -> Event:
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
        note(" ".join(doubts(row))),
    ]
    return Event(row["start_s"], row["end_s"], text, key_s, measured | {"end": clock(row["end_s"])})


def dismissed(one: EnteredLift) -> Event:
    return Event(one.lift.start_s, one.lift.end_s, soft(f"{clock(one.lift.start_s)} dismissed"), one.key_s, {})
