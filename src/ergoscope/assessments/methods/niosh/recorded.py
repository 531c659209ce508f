"""The lifting equation for the lifts found in a recording, with what the assessor measured and entered."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.handling import EnteredLift, Handling
from ergoscope.assessments.methods.niosh import equation
from ergoscope.assessments.methods.niosh.entries import Lifting
from ergoscope.assessments.methods.niosh.equation import LiftTask
from ergoscope.assessments.methods.niosh.rows import LiftingFigures, LiftRow, limit_row
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.skeleton import SIDES
from ergoscope.data.text import UNKNOWN
from ergoscope.risk.hands import Place

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job

_ALIKE_M, RARE_PER_MIN = 0.25, 0.2
_OUTSIDE = {"uneven": "mostly in one hand", "shock": "jerked", "one_leg": "on one leg", "sitting": "seated or kneeling"}
QUESTIONS = {
    "duration": "how long the lifting lasts",
    "lifts_per_min": "the lifts a minute over the shift",
    "control": "whether the load is placed with care",
}


def _during(found: Findings, handling: Handling) -> list[dict[str, float]]:
    """The highest of each entry that bears on a lift; NaN where there is none."""
    left, right = (found.held_kg(side) for side in SIDES)
    facts = {name: found.entered(name) for name in ("coupling", *_OUTSIDE)} | {"load": found.held_kg()}
    facts["uneven"] = np.fmax(left, right) > 2 * np.fmin(left, right)
    table = np.column_stack(list(facts.values()))
    ends = handling.end_frames(found.time_s).tolist()
    return [dict(zip(facts, np.fmax.reduce(table[first : last + 1]).tolist())) for first, last in ends]


def _task(during: Mapping[str, float], shared: LiftTask, control: bool | None, one: EnteredLift) -> LiftTask:
    lift, load_kg = one.lift, during["load"] if one.entries.load is None else one.entries.load
    origin, destination = (
        Place(*(found if taped is None else taped for taped, found in zip(*both)))
        for both in zip(one.entries.places(), (lift.origin, lift.destination))
    )
    return replace(
        shared,
        origin=origin,
        destination=destination,
        load_kg=None if np.isnan(load_kg) else round(float(load_kg), 3),
        coupling=COUPLINGS[int(np.nan_to_num(during["coupling"]))],
        control=lift.pauses if control is None else control,
    )


def _row(job: "Job", during: Mapping[str, float], one: EnteredLift, task: LiftTask, system: equation.System) -> LiftRow:
    taped = [value is not None for place in one.entries.places() for value in place]
    needed = [0, 1, 4, *([3] if task.control else [])]
    hidden = () if all(taped[at] for at in needed) else one.lift.hidden
    entered = [words for name, words in _OUTSIDE.items() if during[name] == 1]
    outside = [
        *dict.fromkeys([*one.lift.outside, *entered]),
        *(["over 8 hours a day"] if (job.hours_per_day or 0) > 8 else []),
    ]
    return {
        "start_s": one.lift.start_s,
        "end_s": one.lift.end_s,
        "kind": "lift" if one.lift.rises else "lower",
        **limit_row(task, system, bool(hidden or outside)),
        "geometry": "estimated" if hidden else "entered" if any(taped) else "measured",
        "outside_scope": "; ".join(outside),
        "hidden": ", ".join(hidden),
        "added": one.entries.end is not None,
    }


def lifting_figures(job: "Job", lifting: Lifting) -> LiftingFigures:
    """Until they are entered, the rate is the recording's, and the lifting lasts as long as the job."""
    assert job.findings is not None
    system, measured = equation.SYSTEMS[lifting.units], job.handling.lifts_per_min(job.scored_s)
    hours, nowhere = job.hours_per_day or 1, Place(0, 0)
    duration = lifting.duration or ("short" if hours <= 1 else "moderate" if hours <= 2 else "long")
    shared = LiftTask(nowhere, nowhere, None, lifting.lifts_per_min or measured or RARE_PER_MIN, duration)
    lifts = list(zip(_during(job.findings, job.handling), job.handling.lifts))
    tasks = [_task(during, shared, lifting.control, one) for during, one in lifts]
    rows = [_row(job, during, one, task, system) for (during, one), task in zip(lifts, tasks)]
    worst = max(range(len(rows)), key=lambda number: _hardness(rows[number]), default=None)
    loaded, if_long = [task for task in tasks if task.load_kg], None
    if worst is not None and lifting.duration is None and duration != "long":
        if_long = limit_row(replace(tasks[worst], duration="long"), system)["lifting_index"]
    return LiftingFigures(
        lifts=rows,
        worst=None if worst is None else rows[worst],
        entered=lifting.model_dump(),
        composite_index=_composite(loaded, system) if (lifting.lifts_per_min or measured) and len(loaded) > 1 else None,
        to_enter=[words for name, words in QUESTIONS.items() if getattr(lifting, name) is None],
        lifts_per_min=shared.lifts_per_min,
        rate_source="entered" if lifting.lifts_per_min else "measured" if measured else "assumed",
        duration=duration,
        index_if_long=if_long,
    )


def assumed(job: "Job", figures: LiftingFigures) -> list[str]:
    unknown = {
        "The lifting rate": figures["rate_source"] == "assumed",
        "How long the lifting lasts": not (figures["entered"]["duration"] or job.hours_per_day),
    }
    return [words for words, holds in unknown.items() if holds]


def _hardness(row: LiftRow) -> tuple[float, bool, float, float]:
    """A lift whose load is not known may be worse than one that is within the goal."""
    severity = 0.5 if row["severity"] == UNKNOWN else row["severity"]
    return severity, row["weight_limit"] == 0, row["lifting_index"] or 0, -row["weight_limit"]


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
    return equation.rounded_index(equation.composite_index(hardest, system))
