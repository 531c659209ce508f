"""Finding lifts and lowers in a skeleton. The load is not seen, so these are proposals for an assessor to confirm."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import UP, Array, across, dot, known_mean, norm, unit
from ergoscope.data.series import runs, window_mean
from ergoscope.data.skeleton import SIDES, Skeleton, both_sides
from ergoscope.risk.angles import pelvis_axes
from ergoscope.risk.cycles import swings
from ergoscope.risk.posture import Posture

LEAST_TRAVEL_M, LONGEST_S = 0.25, 8.0
_GRIP_M, _ANKLE_M, _SETTLED_M = 0.07, 0.07, 0.03
_FASTEST_M_S = 0.76


class Place(NamedTuple):
    horizontal_m: float
    vertical_m: float
    asymmetry_deg: float = 0.0


class Lift(NamedTuple):
    start_s: float
    end_s: float
    """The load is held between the two."""
    origin: Place
    destination: Place
    doubts: tuple[str, ...]
    """Why the equation may not apply."""
    pauses: bool
    """Whether the hands linger at the destination, which suggests control there."""


def _transits(height: Array, time_s: Array) -> Iterator[tuple[int, int]]:
    """Frames between which the hands rise or fall far enough, without turning back or resting on the way."""
    before, after = window_mean(height, time_s, 1, 0), window_mean(height, time_s, 0, 1)
    starts, stops = runs(np.abs(after - before) < _SETTLED_M * 2, time_s)
    rests = np.column_stack([starts, stops - 1])[time_s[stops - 1] - time_s[starts] > 0.5].ravel()
    for turns in swings(height, time_s, LEAST_TRAVEL_M):
        points = np.union1d(turns, rests[(rests > turns.min(initial=len(height))) & (rests < turns.max(initial=0))])
        yield from ((a, b) for a, b in pairwise(points.tolist()) if abs(height[b] - height[a]) >= LEAST_TRAVEL_M)


def find_lifts(skeleton: Skeleton, posture: Posture) -> list[Lift]:
    """Both hands travel up or down together, between two poses that could hold something, one a reach."""
    time_s, angle, sign = skeleton.time_s, posture.angle, posture.sign
    wrists, elbows, ankles = (
        np.stack([skeleton.joint(name) for name in both_sides(part)]) for part in ("wrist", "elbow", "ankle")
    )
    hands = wrists + _GRIP_M * unit(wrists - elbows)
    soles = [skeleton.joint(name)[:, 2] for name in both_sides("heel", "toe")]
    floor = np.where(np.isnan(soles[0]), np.fmin(*ankles[..., 2]) - _ANKLE_M, np.fmin.reduce(soles))
    grip, feet = hands.mean(0), ankles.mean(0)
    height = np.where(posture.scored, window_mean(grip[:, 2] - floor, time_s, 0.1, 0.1), np.nan)
    toes = sum(skeleton.joint(f"{side}_toe") - skeleton.joint(f"{side}_ankle") for side in SIDES)
    forward = pelvis_axes(skeleton).forward
    neutral = unit(forward + np.nan_to_num(across(np.asarray(toes), UP)))

    arms, bends = (
        known_mean(np.stack([angle[name] for name in both_sides(f"{part}_flexion")]), 0)
        for part in ("upper_arm", "elbow")
    )
    stooped = (angle["trunk_flexion"] > 25) & ((skeleton.middle("shoulder") - grip)[:, 2] > 0.25) & (height < 0.85)
    ahead = dot(grip - skeleton.middle("hip"), forward) > 0.17
    handling, reaching = stooped | (ahead & ((bends > 35) | (arms > 40))), stooped | (height > 1.45)
    together = (norm(hands[0] - hands[1]) < 0.85) & (np.abs(hands[0, :, 2] - hands[1, :, 2]) < 0.2)

    def place(frame: int) -> Place:
        offset = (grip[frame] - feet[frame]) * [1, 1, 0]
        # Close to the body, a few centimetres of error would swing the direction widely.
        aside = np.arctan2(np.cross(neutral[frame], offset)[2], max(float(dot(offset, neutral[frame])), 0.25))
        return Place(
            round(float(norm(offset)), 2), round(max(0.0, float(height[frame])), 2), abs(round(np.degrees(aside)))
        )

    lifts = []
    for a, b in _transits(height, time_s):
        first = a + int(np.flatnonzero(np.abs(height[a:b] - height[a]) < _SETTLED_M)[-1])
        last = first + int(np.argmax(np.abs(height[first : b + 1] - height[b]) < _SETTLED_M))
        span, seconds = slice(first, last + 1), time_s[last] - time_s[first]
        held = handling[[first, last]].all() and reaching[[first, last]].any() and handling[span].mean() > 0.8
        around = slice(*np.searchsorted(time_s, [time_s[first] - 2, time_s[last] + 2]))
        rising_from_seat = 0 < (sign["sitting"][around] == 1).mean() < 1
        if (
            held
            and together[span].mean() > 0.8
            and 0.4 < seconds < LONGEST_S
            and not rising_from_seat
            and np.isfinite(feet[span]).all()
        ):
            doubts = {
                "seated or kneeling": ((sign["sitting"][span] == 1) | (sign["kneeling"][span] == 1)).mean() > 0.5,
                "carried more than two steps": norm((feet[last] - feet[first])[:2]) > 1.5,
                "faster than 76 cm/s": abs(height[last] - height[first]) / seconds > _FASTEST_M_S,
                "feet not seen, so measure it by tape": np.isnan(sign["sitting"][span]).mean() > 0.5,
            }
            soon = slice(last, np.searchsorted(time_s, time_s[last] + 0.7))
            pauses = bool((norm(grip[soon] - grip[last]) < 0.08).all())
            times = round(float(time_s[first]), 2), round(float(time_s[last]), 2)
            lifts.append(
                Lift(*times, place(first), place(last), tuple(name for name, found in doubts.items() if found), pauses)
            )
    return lifts
