"""Telling sitting from squatting. No one keeps their balance with their weight behind their ankles, unless on a seat.

A seat stays where it is, so every time that the hips come down at one place is judged together.
"""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import UP, Array, angle_between_deg, dot, norm, unit
from ergoscope.data.series import cover, durations_s, runs
from ergoscope.data.skeleton import Skeleton

_BEHIND_FEET = 0.08
"""In leg lengths, as are the other distances."""
_ON_CAMERA, _HEAD_ON = 0.04, 0.07
"""One camera reads the weight as further forward than it is, but from the front or behind it can err either way."""
_CLEARLY, _NEARLY = 0.07, 0.05
"""So far past that limit there is surely a seat, and so far short of it there may be one."""
_SAME_PLACE, _SAME_HEIGHT = 0.55, 0.09
_PAUSE_S, _REST_S, _STOOP_DEG = 1.5, 4.0, 35


class Descent(NamedTuple):
    """One time that the thighs are nearer level than upright, as it is at its lowest."""

    place: Array
    height: float
    margin: float
    """How much further behind the feet the weight is than balance allows."""
    rest_s: float
    hidden: bool
    stooped: bool
    """Whether the trunk never comes up, as in reaching for something low."""


def find_sitting(
    skeleton: Skeleton,
    lowered: Array,
    hidden: Array,
    leg_m: float,
    forward: Array,
    hips: Array,
    knees: Array,
    ankles: Array,
) -> tuple[Array, Array]:
    """The frames of sitting, and those in doubt. Doubt counts as squatting, which scores higher."""
    time_s = skeleton.time_s
    starts, stops = runs(lowered, time_s)
    weight = 0.33 * skeleton.middle("shoulder") + 0.42 * hips + 0.18 * knees + 0.07 * ankles
    margin = dot(ankles - weight, unit(forward + (knees - hips) / leg_m * [1, 1, 0])) / leg_m
    head_on = dot(forward, unit(hips * np.array([1, 1, 0], np.float32))) ** 2
    margin -= _ON_CAMERA + _HEAD_ON * np.nan_to_num(head_on, nan=1) if skeleton.from_camera else _BEHIND_FEET
    height, margin, lasts_s = (hips - ankles)[:, 2] / leg_m, np.nan_to_num(margin, nan=-1), durations_s(time_s)
    lean_deg = angle_between_deg(skeleton.middle("shoulder") - hips, UP)

    def descent(start: int, stop: int) -> Descent:
        own = np.nan_to_num(height[start:stop], nan=1)
        low = start + np.flatnonzero(own < np.sort(own)[len(own) // 5] + 0.05)
        middle, ranked = low[len(low) // 2], np.sort(margin[low])
        unseen = bool(hidden[low].mean() > 0.5)
        return Descent(
            hips[middle] / leg_m,
            height[middle],
            ranked[3 * len(low) // 4],
            lasts_s[low].sum(),
            unseen,
            bool(lean_deg[low].min() > _STOOP_DEG),
        )

    descents = [descent(start, stop) for start, stop in zip(starts.tolist(), stops.tolist())]
    seated, doubtful = np.zeros((2, len(descents)), bool)
    for numbers in _by_place(descents):
        here = [descents[number] for number in numbers]
        margins = [one.margin for one in here if _speaks(one)] or [-1]
        seat = max(margins) > _CLEARLY or np.median(margins) > 0
        own = np.array([one.margin for one in here])
        # Someone may also crouch where the seat is, and their weight is then clearly over their feet.
        seated[numbers] = seat & (own > -2 * _NEARLY - _CLEARLY)
        doubtful[numbers] = [_may_be_either(one, seat) for one in here]
    sitting, doubt = (cover(starts[which], stops[which], len(time_s)) for which in (seated, doubtful))
    return sitting, doubt


def _speaks(one: Descent) -> bool:
    """Hidden legs or hips can be drawn as seated in a crouch too, so they count only once the hips are at rest."""
    if one.stooped:
        return one.rest_s >= _REST_S
    return not one.hidden or one.rest_s >= (1 if one.margin > _CLEARLY else _REST_S)


def _may_be_either(one: Descent, seat: bool) -> bool:
    if seat:
        return one.hidden
    return one.margin > 0 or one.rest_s >= (_PAUSE_S if one.margin > -_NEARLY or one.hidden else _REST_S)


def _by_place(descents: list[Descent]) -> list[Array]:
    """The numbers of those that end where the first of them does."""
    places = np.array([one.place[:2] for one in descents]).reshape(-1, 2)
    heights, left, groups = np.array([one.height for one in descents]), np.arange(len(descents)), []
    while len(left):
        near = norm(places[left] - places[left[0]]) < _SAME_PLACE
        near &= np.abs(heights[left] - heights[left[0]]) < _SAME_HEIGHT
        near[0] = True
        groups.append(left[near])
        left = left[~near]
    return groups
