"""Whether a job got better, got worse or stayed the same: each figure on its own, and then all of them together."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, TypedDict

import numpy as np

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.method import Headline
from ergoscope.assessments.verdict import HEAVIEST_KG
from ergoscope.data.text import UNKNOWN

Direction = Literal["better", "worse", "same"]
LEAST_CYCLES, PARTS = 3, 5
_REPEATABILITY = 0.15
"""The share by which a figure that has no likely range is taken to differ between two recordings of one job."""


class Change(TypedDict):
    label: str
    before: str
    after: str
    margin: float | None
    """Of the difference, at 95%, where it comes from samples."""
    verdict: Direction


def is_one_recording(before: Assessment, after: Assessment) -> bool:
    """Then nothing is sampled, and any difference is real."""
    old, new = before.job.findings, after.job.findings
    assert old is not None and new is not None
    return np.array_equal(old.posture.angle["trunk_flexion"], new.posture.angle["trunk_flexion"], equal_nan=True)


def _direction(rise: float, margin: float = 0) -> Direction:
    return "same" if abs(rise) <= margin else "worse" if rise > 0 else "better"


def _headline_direction(old: Headline | None, new: Headline | None, exact: bool) -> Direction:
    """A higher level is always worse, but only a drop that is clear of the error is better. Unknown is no drop."""
    if new is None or old is None:
        return "worse" if new and new.severity >= 2 else "same"
    if new.severity > max(old.severity, 0 if old.severity != UNKNOWN else 1):
        return "worse"
    if old.value is None or new.value is None:
        return "better" if UNKNOWN < new.severity < old.severity else "same"
    rise = (round(new.value, new.digits) - round(old.value, old.digits)) * (1 if new.higher_is_worse else -1)
    if exact:
        return _direction(rise)
    if None in (old.low, old.high, new.low, new.high):
        return _direction(rise, _REPEATABILITY * max(abs(old.value), abs(new.value)))
    overlap = max(old.low or 0, new.low or 0) <= min(old.high or 0, new.high or 0)
    return "same" if overlap else _direction(rise)


def headline_change(old: Headline | None, new: Headline | None, exact: bool) -> Change:
    before, after = (
        "not found" if not one else one.level.lower() if one.value is None else one.text for one in (old, new)
    )
    label = next(one.label for one in (old, new) if one)
    return Change(label=label, before=before, after=after, margin=None, verdict=_headline_direction(old, new, exact))


def force_changes(before: Assessment, after: Assessment) -> Iterator[Change]:
    """Of a force that is too heavy for the scores to show."""
    assert before.explanation and after.explanation
    old, new = before.explanation.loads.greatest_kg, after.explanation.loads.greatest_kg
    if max(old, new) > HEAVIEST_KG:
        yield Change(
            label="Greatest force, kg",
            before=f"{old:.3g}",
            after=f"{new:.3g}",
            margin=None,
            verdict=_direction(new - old),
        )


def samples(side: Assessment, least: int) -> list[float]:
    """Minutes an hour at that score or more: in each complete cycle, or failing three, in each fifth of the time."""
    found = side.job.findings
    assert found is not None
    frames = np.flatnonzero(found.scored)
    cycles = np.array([cycle[:2] for cycle in side.job.cycles if cycle.status == "complete"]).reshape(-1, 2)
    spans = [(a, b) for a, b in np.searchsorted(found.time_s[frames], cycles - 1e-6) if b > a]
    if len(spans) < LEAST_CYCLES:
        spans = [(a, b) for a, b in pairwise(np.linspace(0, len(frames), PARTS + 1).astype(int)) if b > a]
    reached, seconds = LEAD.scores(found).total[frames] >= least, found.duration_s[frames]
    return [round(60 * float(np.average(reached[a:b], weights=seconds[a:b])), 2) for a, b in spans]


def margin_between(before: list[float], after: list[float]) -> float:
    """Half of Welch's 95% interval."""
    if min(len(before), len(after)) < 2:
        return 60.0
    from scipy.stats import ttest_ind

    # A trace of spread keeps the interval defined where every sample is alike.
    old, new = (np.array(side) + 1e-5 * (-1) ** np.arange(len(side)) for side in (before, after))
    low, high = ttest_ind(new, old, equal_var=False).confidence_interval()
    return round(float(high - low) / 2, 2)


def level_changes(before: Assessment, after: Assessment, exact: bool) -> Iterator[Change]:
    """Of the minutes an hour at each level or worse, from medium up."""
    for level in (level for level in LEAD.levels if level.severity >= 2):
        old, new = (
            round(sum(row["minutes_per_hour"] for row in rows if row["first"] >= level.first), 1)
            for rows in (side.headlines[LEAD.name].exposure for side in (before, after))
        )
        sampled = not exact and bool(old or new)
        margin = margin_between(samples(before, level.first), samples(after, level.first)) if sampled else None
        yield Change(
            label=f"Minutes an hour at {level.name.lower()}{' or worse' * (level != LEAD.levels[-1])}",
            before=f"{old:.1f}",
            after=f"{new:.1f}",
            margin=margin,
            verdict=_direction(new - old, margin or 0),
        )
