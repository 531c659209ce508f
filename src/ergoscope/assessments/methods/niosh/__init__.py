"""The Revised NIOSH Lifting Equation, for the lifts in a recording and for typed ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ergoscope.assessments.method import Method, Outcome
from ergoscope.assessments.methods.niosh import recorded, wording
from ergoscope.assessments.methods.niosh.entries import LiftEntries, Lifting, TypedLift
from ergoscope.assessments.methods.niosh.equation import SYSTEMS, composite_index
from ergoscope.assessments.methods.niosh.rows import TypedTasks, limit_row
from ergoscope.data.blocks import Block, Paragraph
from ergoscope.data.text import strong

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job


class Niosh(Method):
    name, label, order = "niosh", "Lifts", 40
    title = "Revised NIOSH Lifting Equation (Publication 94-110)"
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
        if (worst := figures["worst"]) is None:
            return Outcome(None, figures, introduction="No two-handed lift was found.")
        return Outcome(
            wording.headline(worst),
            figures,
            [wording.verdict(worst), *wording.lift_table(figures["lifts"])],
            wording.introduction(figures),
            tables={"lifts": [{k: v for k, v in row.items() if k != "severity"} for row in figures["lifts"]]},
            events=[wording.event(row) for row in figures["lifts"]],
        )

    def calculate(self, typed: TypedLift) -> Outcome:
        row = limit_row(typed.task(), SYSTEMS[typed.system])
        return Outcome(wording.headline(row), row, [wording.verdict(row)], notices=wording.unused([typed]))

    def calculate_tasks(self, tasks: Sequence[TypedLift]) -> Outcome:
        system, lifts = SYSTEMS[tasks[0].system], [typed.task() for typed in tasks]
        index = composite_index(lifts, system) if len(lifts) > 1 else None
        figures = TypedTasks(
            tasks=[limit_row(lift, system) for lift in lifts], composite_index=index and round(index, 2)
        )
        blocks: list[Block] = [wording.verdict(row) for row in figures["tasks"]]
        if len(lifts) > 1:
            blocks.append(
                Paragraph(strong(f"Composite index: {figures['composite_index'] or 'no load is acceptable'}"))
            )
        return Outcome(None, figures, blocks, notices=wording.unused(tasks))


METHOD = Niosh()
