"""The lifts of a job, with what the assessor entered for each, and the time for which each load is held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any

import numpy as np

from ergoscope.assessments.conditions import LOADS
from ergoscope.assessments.fields import Kilograms, Metres, Number, Seconds, Strict, entry
from ergoscope.data.arrays import Array
from ergoscope.data.series import cover, nearest, window_mean
from ergoscope.risk.hands import BOTH
from ergoscope.risk.lifts import Lift, LiftFinder

NEAR_S = 1.0
"""An entry belongs to the one lift that is nearest to its time, if that is this near."""
_GRIP_S, _AVERAGED_S, _LEAST_SAMPLE_S = 0.3, 900, 15


class LiftEntries(Strict):
    """For the lift at a time: tape measurements, or its own load. With an end, this adds a lift from that time."""

    dismissed: bool | None = entry("Not a lift", True, "it is not a lift")
    load: Kilograms | None = entry("Load", "15 kg")
    origin_reach: Metres | None = entry("Origin H", "40 cm")
    origin_height: Metres | None = entry("Origin V", "30 cm")
    origin_asymmetry_deg: Number | None = entry("Origin A", 0, ge=0, le=180)
    destination_reach: Metres | None = entry("Destination H", "35 cm")
    destination_height: Metres | None = entry("Destination V", "95 cm")
    destination_asymmetry_deg: Number | None = entry("Destination A", 0, ge=0, le=180)
    end: Seconds | None = entry("Ends at", "0:07.5", "for a lift that was not found")

    def places(self) -> list[tuple[float | None, float | None, float | None]]:
        return [
            (self.origin_reach, self.origin_height, self.origin_asymmetry_deg),
            (self.destination_reach, self.destination_height, self.destination_asymmetry_deg),
        ]


@dataclass(frozen=True)
class EnteredLift:
    lift: Lift
    entries: LiftEntries
    """All those near it, joined. A later one in the file wins."""
    key_s: float
    """The time under which further entries win."""


@dataclass(frozen=True)
class Hold:
    """One load, from where it is picked up to where it is let go: a lift, a lower, or a lift and its lower."""

    start_s: float
    end_s: float
    lifts: Sequence[EnteredLift]


@dataclass(frozen=True)
class Handling:
    lifts: list[EnteredLift]
    holds: list[Hold]
    dismissed: list[EnteredLift]
    unused_s: list[float]
    """The times of the entries that belong to no lift."""

    def lifts_per_min(self, scored_s: float) -> float | None:
        """Over the busiest 15 minutes. A lift and its lower count once. None if too few are seen to tell."""
        if len(self.holds) < (2 if scored_s >= _LEAST_SAMPLE_S else 3):
            return None
        starts_s = np.array([hold.start_s for hold in self.holds])
        most = (np.searchsorted(starts_s, starts_s + _AVERAGED_S) - np.arange(len(starts_s))).max()
        return max(0.1, round(60 * int(most) / min(scored_s, _AVERAGED_S), 1))

    def end_frames(self, time_s: Array) -> Array:
        """(lifts, 2): the frames of each origin and destination."""
        return nearest(time_s, np.array([one.lift[:2] for one in self.lifts]).reshape(-1, 2))

    def _held(self, time_s: Array) -> tuple[Array, Array, Array]:
        """The first and past-the-last frame of each hold, and the frames of them all."""
        starts, stops = np.searchsorted(time_s, np.array([(h.start_s, h.end_s) for h in self.holds]).reshape(-1, 2).T)
        return starts, stops, cover(starts, stops, len(time_s))

    def lacks_a_hold(self, entered: Mapping[str, Array], time_s: Array) -> bool:
        """Whether a `lift_load` is entered, and no load is held anywhere within it."""
        loaded = entered.get("lift_load", np.zeros(len(time_s))) > 0
        return bool(loaded.any() and not loaded[self._held(time_s)[2]].any())

    def with_loads(self, entered: Mapping[str, Array], time_s: Array) -> dict[str, Array]:
        """The entries of each frame, with `lift_load` only where a load is held, and each lift's own load in its place.

        If no load is held wherever `lift_load` is entered, it stays throughout, so that it is never lost.
        """
        result, unknown = dict(entered), np.full(len(time_s), np.nan, np.float32)
        (starts, stops, held), loads = self._held(time_s), entered.get("lift_load", unknown).copy()
        if not self.lacks_a_hold(entered, time_s):
            loads[~held] *= 0
        own = np.zeros(len(time_s), bool)
        for hold, start, stop in zip(self.holds, starts, stops):
            for number, one in enumerate(hold.lifts):
                if one.entries.load is not None:
                    # A lower's load is also its lift's, unless that has its own.
                    later = number and hold.lifts[0].entries.load is not None
                    frames = slice(np.searchsorted(time_s, hold.lifts[0].lift.end_s, "right") if later else start, stop)
                    loads[frames] = one.entries.load
                    own[frames] = True
        result |= {name: np.where(own, np.nan, entered[name]) for name in LOADS if name in entered}
        result["counts"] = entered.get("counts", unknown).copy()
        result["counts"][self.end_frames(time_s)] = 1
        return result | {"lift_load": loads}

    def heaviest_in_each_lift(self, held_kg: Array, time_s: Array) -> Array:
        """For the frames of a lift that have less than its heaviest, that load; NaN elsewhere."""
        result = np.full(len(time_s), np.nan, np.float32)
        for first, last in self.end_frames(time_s).tolist():
            result[first : last + 1] = np.fmax.reduce(held_kg[first : last + 1])
        return np.where(result > np.nan_to_num(held_kg), result, np.float32(np.nan))


def handling_of(finder: LiftFinder, entries: Mapping[float, LiftEntries], scored: Array) -> Handling:
    time_s = finder.hands.time_s
    marked = (finder.between(at_s, own.end) for at_s, own in entries.items() if own.end is not None)
    added = [lift for lift in marked if lift and lift.start_s <= time_s[-1]]
    found = [lift for lift in finder.found if not any(_overlap(lift, other) for other in added)]
    lifts = sorted(added + found)
    spans = np.array([lift[:2] for lift in lifts]).reshape(-1, 2)
    given, keys_s, unused_s = [dict[str, Any]() for _ in lifts], spans[:, 0].tolist(), []
    for at_s, own in entries.items():
        away_s = np.maximum(spans[:, 0] - at_s, at_s - spans[:, 1]).clip(0) + 1e-6 * np.abs(spans[:, 0] - at_s)
        if away_s.min(initial=np.inf) > NEAR_S or (
            own.end is not None and (at_s, own.end) not in [one[:2] for one in added]
        ):
            unused_s += [at_s] if own.model_fields_set else []
        else:
            given[away_s.argmin()] |= own.model_dump(exclude_none=True)
            keys_s[away_s.argmin()] = at_s
    every = [
        EnteredLift(lift, LiftEntries.model_construct(**own), at_s) for lift, own, at_s in zip(lifts, given, keys_s)
    ]
    seen = [scored[first : last + 1].any() for first, last in nearest(time_s, spans)]
    unused_s += [one.key_s for one, own, is_seen in zip(every, given, seen) if own and not is_seen]
    every = list(compress(every, seen))
    kept = [one for one in every if not one.entries.dismissed]
    return Handling(kept, _holds(finder, kept), [one for one in every if one.entries.dismissed], unused_s)


def _overlap(lift: Lift, other: Lift) -> bool:
    return min(lift.end_s, other.end_s) - max(lift.start_s, other.start_s) > 0.3 * (lift.end_s - lift.start_s)


def _holds(finder: LiftFinder, lifts: Sequence[EnteredLift]) -> list[Hold]:
    """A load is held until the hands plainly let go, and from when they last had."""
    if not lifts:
        return []
    hands, time_s = finder.hands, finder.hands.time_s
    busy = (hands.carrying | hands.down)[BOTH] & hands.together
    free_s = np.r_[time_s[0] - 1e-3, time_s[window_mean(busy, time_s, 0.4, 0.4) < 0.3], time_s[-1] + 1e-3]

    def let_go_s(lift: Lift) -> float:
        return float(free_s[-1 if lift.hangs else min(np.searchsorted(free_s, lift.end_s), len(free_s) - 1)])

    groups = [[lifts[0]]]
    for before, one in pairwise(lifts):
        carried_on = before.lift.rises and not one.lift.rises and let_go_s(before.lift) >= one.lift.start_s - NEAR_S
        groups[-1:] = [[*groups[-1], one]] if carried_on else [groups[-1], [one]]
    holds: list[Hold] = []
    for group, following in zip(groups, [*groups[1:], None]):
        first, last = group[0].lift, group[-1].lift
        start_s = first.start_s - _GRIP_S
        if not first.rises:
            start_s = min(start_s, float(free_s[max(0, np.searchsorted(free_s, first.start_s) - 1)]))
        end_s = max(last.end_s + _GRIP_S, let_go_s(last) if last.rises else 0)
        end_s = min(end_s, max(following[0].lift.start_s - 1e-2, last.end_s + 1e-2)) if following else end_s
        holds.append(Hold(min(max(start_s, holds[-1].end_s), first.start_s - 1e-2) if holds else start_s, end_s, group))
    return holds
