"""The lifting equation for the lifts found in a study, with what the assessor measured and entered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ergoscope.data.series import nearest
from ergoscope.risk import niosh
from ergoscope.risk.advice import at_frames
from ergoscope.risk.bounds import LEAST, MOST
from ergoscope.risk.findings import COUPLINGS
from ergoscope.risk.lifts import Lift
from ergoscope.risk.niosh import LiftTask, Place
from ergoscope.study.results import Results
from ergoscope.study.task import LiftEntry

Row = dict[str, Any]
_ALIKE_M = 0.25
QUESTIONS = {
    "duration": "how long the lifting lasts",
    "lifts_per_min": "the lifts a minute over the shift",
    "control": "whether the load is placed with care",
}


def limit_row(task: LiftTask, system: niosh.System) -> Row:
    """The governing end's result, in the system's units."""
    governing = niosh.limits(task, system)[0]
    words, severity = niosh.verdict(governing.weight_limit, governing.lifting_index)
    row: Row = {"load": task.load_kg and round(task.load_kg / system.mass_kg, 1)}
    for end, place in (("origin", task.origin), ("destination", task.destination)):
        row |= {
            f"{end}_h": round(place[0] / system.length_m, 1),
            f"{end}_v": round(place[1] / system.length_m, 1),
            f"{end}_a": place[2],
        }
    return row | {
        "travel": round(abs(row["destination_v"] - row["origin_v"]), 1),
        "governing_end": governing.end,
        **{name: round(value, 3) for name, value in governing.multipliers.items()},
        "weight_limit": round(governing.weight_limit, 2),
        "lifting_index": governing.lifting_index and round(governing.lifting_index, 2),
        "limiting": governing.limiting,
        "limiting_words": niosh.MULTIPLIERS[governing.limiting],
        "verdict": words,
        "severity": severity,
        "mass_unit": system.mass,
        "length_unit": system.length,
    }


def _taped(place: Place, end: str, entries: Sequence[LiftEntry]) -> Place:
    given = [
        (getattr(e, f"{end}_reach"), getattr(e, f"{end}_height"), getattr(e, f"{end}_asymmetry_deg")) for e in entries
    ]
    return Place(*(next(value for value in values if value is not None) for values in zip(*given, place)))


def _task(results: Results, lift: Lift, entries: Sequence[LiftEntry]) -> LiftTask:
    assert results.assessment is not None
    lifting = results.study.task.lifting
    found = at_frames(
        results.assessment.findings, nearest(results.assessment.time_s, np.array([(lift.start_s + lift.end_s) / 2]))
    )
    load_kg, coupling = found.load_kg()[:, 0], found.entered("coupling")[0]
    return LiftTask(
        _taped(lift.origin, "origin", entries),
        _taped(lift.destination, "destination", entries),
        next(
            (entry.load for entry in entries if entry.load is not None),
            float(load_kg[LEAST]) if load_kg[LEAST] == load_kg[MOST] else None,
        ),
        lifting.lifts_per_min or 0.2,
        lifting.duration or "short",
        COUPLINGS[int(np.nan_to_num(coupling))],
        lift.pauses if lifting.control is None else lifting.control,
    )


def lifting_summary(results: Results) -> Row:
    """Until duration and frequency are entered, the limits are those of a rare lift, the best case."""
    task = results.study.task
    system, tasks = niosh.SYSTEMS[task.lifting.units], []
    rows: list[Row] = []
    for lift in results.lifts:
        own = [entry for at_s, entry in reversed(task.lift.items()) if lift.start_s - 0.5 <= at_s <= lift.end_s + 0.5]
        if not any(entry.dismissed for entry in own):
            tasks.append(_task(results, lift, own))
            taped = any(
                value is not None
                for entry in own
                for name, value in entry
                if name.startswith(("origin", "destination"))
            )
            about = {
                "start_s": lift.start_s,
                "end_s": lift.end_s,
                "kind": "lift" if lift.destination[1] > lift.origin[1] else "lower",
            }
            doubts = [*lift.doubts, *(["over 8 hours a day"] if (task.job.hours_per_day or 0) > 8 else [])]
            rows.append(
                about
                | limit_row(tasks[-1], system)
                | {"geometry": "entered" if taped else "measured", "outside_scope": "; ".join(doubts)}
            )
    loaded = [one for one in tasks if one.load_kg]
    worst = max(
        rows,
        key=lambda row: (
            row["weight_limit"] == 0 and row["load"] != 0,
            row["lifting_index"] or 0,
            -row["weight_limit"],
        ),
        default=None,
    )
    return {
        "lifts": rows,
        "worst": worst,
        "entered": task.lifting.model_dump(),
        "composite_index": _composite(loaded, system) if task.lifting.lifts_per_min and len(loaded) > 1 else None,
        "to_enter": [words for name, words in QUESTIONS.items() if getattr(task.lifting, name) is None],
    }


def _composite(tasks: Sequence[LiftTask], system: niosh.System) -> float | None:
    """Lifts between like heights are one task, as hard as its hardest, with its share of the frequency."""
    kinds: dict[tuple[int, int], list[LiftTask]] = {}
    for task in tasks:
        kinds.setdefault((round(task.origin[1] / _ALIKE_M), round(task.destination[1] / _ALIKE_M)), []).append(task)
    hardest = [
        replace(
            max(own, key=lambda task: niosh.limits(task, system)[0].lifting_index or np.inf),
            lifts_per_min=own[0].lifts_per_min * len(own) / len(tasks),
        )
        for own in kinds.values()
    ]
    index = niosh.composite_index(hardest, system)
    return index and round(index, 2)
