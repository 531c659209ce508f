"""The Revised NIOSH Lifting Equation, for the lifts in a recording and for typed ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ergoscope.assessments.handling import LiftEntries
from ergoscope.assessments.method import Method, Outcome
from ergoscope.assessments.methods.niosh import recorded, wording
from ergoscope.assessments.methods.niosh.entries import Lifting, TypedLift
from ergoscope.assessments.methods.niosh.equation import SYSTEMS, composite_index, rounded_index
from ergoscope.assessments.methods.niosh.rows import TypedTasks, limit_row
from ergoscope.data.blocks import Block, Paragraph
from ergoscope.data.text import strong

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job


class Niosh(Method):
    name, label, order = "niosh", "Lifts", 40
    title = "Revised NIOSH Lifting Equation (Publication 94-110)"
    scope = "covers only the lifts"
    entries = Lifting
    event_entries = "lift", LiftEntries
    tables = {"lifts": ("start_s", "end_s", "kind", "load", "weight_limit", "lifting_index", "limiting")}  # noqa: RUF012
    help = "Type each quantity with its unit. Pounds give the US form of the equation."

    @property
    def key(self) -> str:
        return "lifting"

    @property
    def calculator(self) -> type[TypedLift]:
        return TypedLift

    def assess(self, job: "Job", entries: Lifting) -> Outcome | None:
        if job.findings is None:
            return None
        figures = recorded.lifting_figures(job, entries)
        events = [wording.event(row, one.key_s) for row, one in zip(figures["lifts"], job.handling.lifts)]
        events = sorted([*events, *map(wording.dismissed, job.handling.dismissed)], key=lambda event: event.start_s)
        if (worst := figures["worst"]) is None:
            return Outcome(None, figures, introduction="No lift was found.", events=events)
        return Outcome(
            wording.headline(worst),
            figures,
            [wording.verdict(worst, *wording.doubts(worst)), *wording.lift_table(figures["lifts"])],
            wording.introduction(figures),
            tables={"lifts": [{k: v for k, v in row.items() if k != "severity"} for row in figures["lifts"]]},
            events=events,
            assumed=recorded.assumed(job, figures),
        )

    def calculate(self, typed: TypedLift) -> Outcome:
        row = limit_row(typed.task(), SYSTEMS[typed.system])
        return Outcome(wording.headline(row), row, [wording.verdict(row)], notices=wording.unused([typed]))

    def calculate_tasks(self, tasks: Sequence[TypedLift]) -> Outcome:
        system, lifts = SYSTEMS[tasks[0].system], [typed.task() for typed in tasks]
        index = composite_index(lifts, system) if len(lifts) > 1 else None
        figures = TypedTasks(tasks=[limit_row(lift, system) for lift in lifts], composite_index=rounded_index(index))
        blocks: list[Block] = [wording.verdict(row) for row in figures["tasks"]]
        if len(lifts) > 1:
            shown = figures["composite_index"] or "none, since the tasks are not safe at any weight"
            blocks.append(Paragraph(strong(f"Composite index: {shown}")))
        return Outcome(None, figures, blocks, notices=wording.unused(tasks))


METHOD = Niosh()
