"""The tables of steps and of cycles."""

from collections.abc import Sequence

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.steps import ActionRow, CycleFigures, CycleRow
from ergoscope.data.blocks import Block, Card, Columns, Details, Paragraph, Section, Table
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, chip, dot, duration, minutes, soft, strong, tag

MOST_ROWS = 60


def section(assessment: Assessment) -> Section:
    labelled, cards = len(assessment.job.recording.timeline) > 0, list[Block]()
    what = "Steps" if labelled else "Postures, since no steps are labelled,"
    ranking = f"{what} ranked by their minutes an hour at high risk, then at medium risk. "
    if assessment.actions:
        tiers = [block for n, rows in enumerate(assessment.tiers, 1) for block in _actions(rows, f"Tier {n}", False)]
        folded = [Details("By tier of the labels", tiers)] if tiers else []
        cards.append(Card([*_actions(assessment.actions, "Step" if labelled else "Posture", True), *folded]))
    if cycles := assessment.cycles["list"]:
        cards.append(Card(_cycles(cycles), "Cycles · partial and interrupted ones are left out of the statistics"))
    return Section("Time study", [ranking if assessment.actions else "", _cycle_time(assessment.cycles)], cards)


def _cycle_time(cycles: CycleFigures) -> Text:
    if not cycles["count"]:
        return "No repeating cycle was found."
    low, median, high = (duration(seconds or 0) for seconds in (cycles["q1_s"], cycles["median_s"], cycles["q3_s"]))
    spread = f" at the median; the middle half of {cycles['count']} complete cycles lies between {low} and {high}."
    return ["The cycle takes ", strong(median), spread]


def worst_score(row: ActionRow) -> Text:
    if not row["reba"]:
        return soft("no score")
    inferred: Text = [tag("inferred"), " "] if row["risk_source"] == "inferred" else []
    return [inferred, chip(f"{row['reba']:g}", row["level"]["severity"])]


def _actions(rows: Sequence[ActionRow], heading: str, coloured: bool) -> list[Block]:
    def cells(row: ActionRow) -> list[Text]:
        risk: list[Text] = ["", "", ""]
        if row["reba"]:
            median: Text = [f"{row['reba_median']:g} ", soft(row["class"])]
            risk = [minutes(row["medium_or_worse"]), minutes(row["high_or_worse"]), median]
        return [
            [dot(step=row["label"]) if coloured else "", strong(row["label"])],
            str(row["count"]),
            duration(row["median_s"] or 0),
            soft(f"{row['q1_s']:.1f}–{row['q3_s']:.1f} s"),
            minutes(row["minutes_per_hour"]),
            *risk,
            worst_score(row),
        ]

    columns = [heading, "Count", "Median", "Middle half", "min/hour", "at medium+", "at high+"]
    table = Table([*columns, f"Median {LEAD.label}", "Worst"], [cells(row) for row in rows[:MOST_ROWS]])
    return [table, *_rest(len(rows), "summary.json")]


def _cycles(rows: Sequence[CycleRow]) -> list[Block]:
    def cells(row: CycleRow) -> list[Text]:
        span = f"{clock(row['start_s'])} – {clock(row['end_s'])}"
        if row["status"] != "complete":
            return [soft(span), soft(row["status"])]
        return [
            span,
            [strong(duration(row["duration_s"])), f" · {LEAD.label} {row['reba']}" if row.get("reba") else ""],
        ]

    shown = [cells(row) for row in rows[:MOST_ROWS]]
    each = -(-len(shown) // 3)
    thirds = [[Table(["", ""], shown[n * each : (n + 1) * each])] for n in range(3)]
    return [Columns(thirds), *_rest(len(rows), "cycles.csv")]


def _rest(count: int, file: str) -> list[Block]:
    return [Paragraph(soft(f"All {count} are in {file}."), small=True)] if count > MOST_ROWS else []
