"""Two assessments side by side, with one verdict."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

import numpy as np

from ergoscope.assessments import changes
from ergoscope.assessments.assessment import Assessment
from ergoscope.assessments.changes import Change, Direction
from ergoscope.assessments.job import WELL_SCORED
from ergoscope.assessments.registry import methods
from ergoscope.assessments.steps import ActionRow

SIDES = ("before", "after")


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
    verdict: Direction | Literal["not comparable"]
    """Worse if any figure is, else better if any is."""
    not_comparable: list[str]
    """The reasons."""
    one_recording: bool
    changes: list[Change]
    """Those of the `headlines` come first."""
    headlines: list[HeadlineChange]
    actions: list[ActionChange]
    assumptions: list[tuple[str, str, str]]
    cycles: CycleChange


def differences(before: Assessment, after: Assessment) -> Differences:
    old, new = ({row["label"]: row for row in side.actions} for side in (before, after))
    values = [{name: one.value for name, one in side.headlines.items()} for side in (before, after)]
    stated, exact = (_assumptions(before), _assumptions(after)), changes.is_one_recording(before, after)
    either, reasons = before.headlines | after.headlines, _not_comparable(before, after, exact)
    found = [changes.headline_change(before.headlines.get(name), after.headlines.get(name), exact) for name in either]
    found += [*changes.force_changes(before, after), *changes.level_changes(before, after, exact)]
    each = {change["verdict"] for change in found}
    verdict: Direction = "worse" if "worse" in each else "better" if "better" in each else "same"
    return Differences(
        verdict="not comparable" if reasons else verdict,
        not_comparable=reasons,
        one_recording=exact,
        changes=found,
        headlines=[
            HeadlineChange(method=name, label=headline.label, before=values[0].get(name), after=values[1].get(name))
            for name, headline in either.items()
        ],
        actions=[ActionChange(label=label, before=old.get(label), after=new.get(label)) for label in old | new],
        assumptions=[(name, first, stated[1][name]) for name, first in stated[0].items() if first != stated[1][name]],
        cycles=_by_cycle(_cycle_minutes(before), _cycle_minutes(after), exact, bool(reasons)),
    )


def _not_comparable(before: Assessment, after: Assessment, exact: bool) -> list[str]:
    both = [method for method, own in before.outcomes.items() if own.headline and method.name in after.headlines]
    assumed = []
    for side in (before, after):
        assert side.explanation
        inputs = [row["name"] for row in side.explanation.inputs if row["status"] == "assumed"]
        assumed.append([*inputs, *(words for method in both for words in side.outcomes[method].assumed)])
    reasons = [
        f"{name} is known {SIDES[1 - number]}, but only assumed {SIDES[number]}."
        for number, own in enumerate(assumed)
        for name in own
        if name not in assumed[1 - number]
    ]
    if exact and _assessed(before) != _assessed(after):
        reasons.append("The recording is the same, but other lifts or other time are left out.")
    if exact and before.job.entries.overrides != after.job.entries.overrides:
        reasons.append("The recording is the same, but the assessor's overrides differ.")
    return reasons + [
        f"Only {side.job.scored_share:.0%} of the recording is scored {when}."
        for when, side in zip(SIDES, (before, after))
        if side.job.scored_share < WELL_SCORED and not exact
    ]


def _assessed(side: Assessment) -> tuple[float, list[float]]:
    return side.job.scored_s, [one.lift.start_s for one in side.job.handling.lifts]


def _assumptions(side: Assessment) -> Mapping[str, str]:
    job, entries = side.job, side.job.entries
    inputs = {
        row["name"]: f"{row['status']} {row['value']}".strip()
        + (f", known for {row['known_share']:.0%} of the time" if 0.1 < row["known_share"] < 0.9 else "")
        for row in (side.explanation.inputs if side.explanation else ())
    }
    about = {
        "Recording": job.recording.origin.kind,
        "Hours a day": job.hours_per_day,
        "Overrides": len(entries.overrides),
        "Excluded spans": len(entries.exclusions),
        "Dismissed lifts": len(job.handling.dismissed),
        "Added lifts": sum(one.entries.end is not None for one in job.handling.lifts),
        "Time scored": f"about {round(job.scored_share, 1):.0%}",
    }
    for method in methods():
        own = entries.task.section(method.key) or ()
        about |= {f"{method.key.capitalize()}: {name}".replace("_", " "): value for name, value in own}
    return inputs | {name: "not entered" if value is None else str(value) for name, value in about.items()}


def _cycle_minutes(side: Assessment) -> list[float]:
    each = [row.get("medium_or_worse") for row in side.cycles["list"] if row["status"] == "complete"]
    return [minutes for minutes in each if minutes is not None]


def _by_cycle(before: list[float], after: list[float], exact: bool, incomparable: bool) -> CycleChange:
    if incomparable or min(len(before), len(after)) < changes.LEAST_CYCLES:
        return CycleChange(before=before, after=after, verdict="unknown")
    change = round(float(np.mean(after) - np.mean(before)), 2)
    margin = 0 if exact else changes.margin_between(before, after)
    return CycleChange(
        before=before,
        after=after,
        verdict="noise" if abs(change) <= margin else "better" if change < 0 else "worse",
        change=change,
        margin=margin,
    )


def verdict_words(found: Differences) -> tuple[str, str]:
    """The verdict, and what it rests on."""
    if reasons := found["not_comparable"]:
        return "Not comparable.", f"{' '.join(reasons)} Make the two sides alike in that, and compare again."
    listed = {
        way: "; ".join(f"{c['label']}, {c['before']} → {c['after']}" for c in found["changes"] if c["verdict"] == way)
        for way in ("worse", "better")
    }
    if found["verdict"] == "same":
        within = "" if found["one_recording"] else " by more than two recordings of one job would"
        return "The same.", f"No figure differs{within}."
    gains = f" That outweighs what is better: {listed['better']}." * bool(listed["worse"] and listed["better"])
    return f"{found['verdict'].capitalize()}.", f"{listed[found['verdict']]}.{gains}"
