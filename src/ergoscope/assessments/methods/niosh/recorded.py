"""The lifting equation for the lifts found in a recording, with what the assessor measured and entered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.methods.niosh import equation
from ergoscope.assessments.methods.niosh.entries import LiftEntries, Lifting
from ergoscope.assessments.methods.niosh.equation import LiftTask
from ergoscope.assessments.methods.niosh.rows import LiftingFigures, LiftRow, limit_row
from ergoscope.assessments.posture.bounds import LEAST, MOST
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.series import nearest
from ergoscope.risk.lifts import Lift, Place

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job

_ALIKE_M = 0.25
QUESTIONS = {
    "duration": "how long the lifting lasts",
    "lifts_per_min": "the lifts a minute over the shift",
    "control": "whether the load is placed with care",
}


def entries_of(job: "Job", lift: Lift) -> list[LiftEntries]:
    """The last in the file comes first, and wins."""
    entered = reversed(job.entries.task.section("lift").items())
    return [entry for at_s, entry in entered if lift.start_s - 0.5 <= at_s <= lift.end_s + 0.5]


def _task(found: Findings, lifting: Lifting, lift: Lift, entries: Sequence[LiftEntries]) -> LiftTask:
    middle = found.take(nearest(found.time_s, np.array([(lift.start_s + lift.end_s) / 2])))
    load_kg = middle.load_kg()[:, 0]
    origin, destination = (
        Place(*(next(value for value in values if value is not None) for values in zip(*given)))
        for given in zip(*(entry.places() for entry in entries), (lift.origin, lift.destination))
    )
    return LiftTask(
        origin,
        destination,
        next(
            (entry.load for entry in entries if entry.load is not None),
            float(load_kg[LEAST]) if load_kg[LEAST] == load_kg[MOST] else None,
        ),
        lifting.lifts_per_min or 0.2,
        lifting.duration or "short",
        COUPLINGS[int(np.nan_to_num(middle.entered("coupling")[0]))],
        lift.pauses if lifting.control is None else lifting.control,
    )


def lifting_figures(job: "Job", lifting: Lifting) -> LiftingFigures:
    """Until duration and frequency are entered, the limits are those of a rare lift, the best case."""
    assert job.findings is not None
    system, tasks = equation.SYSTEMS[lifting.units], []
    rows: list[LiftRow] = []
    for lift in job.lifts:
        own = entries_of(job, lift)
        if not any(entry.dismissed for entry in own):
            tasks.append(_task(job.findings, lifting, lift, own))
            taped = any(value is not None for entry in own for place in entry.places() for value in place)
            doubts = [*lift.doubts, *(["over 8 hours a day"] if (job.hours_per_day or 0) > 8 else [])]
            rows.append(
                {
                    "start_s": lift.start_s,
                    "end_s": lift.end_s,
                    "kind": "lift" if lift.destination.vertical_m > lift.origin.vertical_m else "lower",
                    **limit_row(tasks[-1], system),
                    "geometry": "entered" if taped else "measured",
                    "outside_scope": "; ".join(doubts),
                }
            )
    loaded = [one for one in tasks if one.load_kg]
    return LiftingFigures(
        lifts=rows,
        worst=max(rows, key=_hardness, default=None),
        entered=lifting.model_dump(),
        composite_index=_composite(loaded, system) if lifting.lifts_per_min and len(loaded) > 1 else None,
        to_enter=[words for name, words in QUESTIONS.items() if getattr(lifting, name) is None],
    )


def _hardness(row: LiftRow) -> tuple[bool, float, float]:
    return row["weight_limit"] == 0 and row["load"] != 0, row["lifting_index"] or 0, -row["weight_limit"]


def _composite(tasks: Sequence[LiftTask], system: equation.System) -> float | None:
    """Lifts between like heights are one task, as hard as its hardest, with its share of the frequency."""
    kinds: dict[tuple[int, int], list[LiftTask]] = {}
    for task in tasks:
        kinds.setdefault((round(task.origin[1] / _ALIKE_M), round(task.destination[1] / _ALIKE_M)), []).append(task)
    hardest = [
        replace(
            max(own, key=lambda task: equation.limits(task, system)[0].lifting_index or np.inf),
            lifts_per_min=own[0].lifts_per_min * len(own) / len(tasks),
        )
        for own in kinds.values()
    ]
    index = equation.composite_index(hardest, system)
    return index and round(index, 2)
