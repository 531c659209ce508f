"""Two assessments side by side, and whether their difference is more than that between one job's cycles."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

import numpy as np

from ergoscope.assessments.assessment import Assessment
from ergoscope.assessments.registry import methods
from ergoscope.assessments.steps import ActionRow

LEAST_CYCLES = 3


class HeadlineChange(TypedDict):
    method: str
    label: str
    before: float | None
    after: float | None


class ActionChange(TypedDict):
    label: str
    before: ActionRow | None
    after: ActionRow | None


class CycleChange(TypedDict):
    """In each complete cycle's minutes an hour at medium risk or worse."""

    before: list[float]
    after: list[float]
    verdict: Literal["unknown", "noise", "better", "worse"]
    change: NotRequired[float]
    margin: NotRequired[float]


class Differences(TypedDict):
    headlines: list[HeadlineChange]
    actions: list[ActionChange]
    assumptions: list[tuple[str, str, str]]
    cycles: CycleChange


def differences(before: Assessment, after: Assessment) -> Differences:
    old, new = ({row["label"]: row for row in side.actions} for side in (before, after))
    values = [{name: one.value for name, one in side.headlines.items()} for side in (before, after)]
    stated = _assumptions(before), _assumptions(after)
    return Differences(
        headlines=[
            HeadlineChange(method=name, label=headline.label, before=values[0].get(name), after=values[1].get(name))
            for name, headline in (before.headlines | after.headlines).items()
        ],
        actions=[ActionChange(label=label, before=old.get(label), after=new.get(label)) for label in old | new],
        assumptions=[(name, first, stated[1][name]) for name, first in stated[0].items() if first != stated[1][name]],
        cycles=_beyond_noise(_cycle_minutes(before), _cycle_minutes(after)),
    )


def _assumptions(side: Assessment) -> Mapping[str, str]:
    job, entries = side.job, side.job.entries
    inputs = {
        row["name"]: f"{row['status']} {row['value']}".strip()
        + (f", for {row['known_share']:.0%} of the time" if 0.1 < row["known_share"] < 0.9 else "")
        for row in (side.explanation.inputs if side.explanation else ())
    }
    about = {
        "Recording": job.recording.origin.kind,
        "Hours a day": job.hours_per_day,
        "Overrides": len(entries.overrides),
        "Excluded spans": len(entries.exclusions),
        "Time scored": f"{round(job.scored_share, 1):.0%}",
    }
    for method in methods():
        own = entries.task.section(method.key) or ()
        about |= {f"{method.key.capitalize()}: {name}".replace("_", " "): value for name, value in own}
    return inputs | {name: "not entered" if value is None else str(value) for name, value in about.items()}


def _cycle_minutes(side: Assessment) -> list[float]:
    each = [row.get("medium_or_worse") for row in side.cycles["list"] if row["status"] == "complete"]
    return [minutes for minutes in each if minutes is not None]


def _beyond_noise(before: list[float], after: list[float]) -> CycleChange:
    """By Welch's 95% interval."""
    if min(len(before), len(after)) < LEAST_CYCLES:
        return CycleChange(before=before, after=after, verdict="unknown")
    from scipy.stats import ttest_ind

    # A trace of spread keeps the interval defined where every cycle is alike.
    new, old = (np.array(side) + 1e-5 * (-1) ** np.arange(len(side)) for side in (after, before))
    low, high = ttest_ind(new, old, equal_var=False).confidence_interval()
    change, margin = float(np.mean(after) - np.mean(before)), float(high - low) / 2
    return CycleChange(
        before=before,
        after=after,
        verdict="noise" if abs(change) <= margin else "better" if change < 0 else "worse",
        change=round(change, 2),
        margin=round(margin, 2),
    )
