"""Cutting tracklets where they slid from one person onto another, as can happen when two cross."""

from collections.abc import Sequence

import numpy as np

from ergoscope.data.arrays import Array, known_mean
from ergoscope.pose.identities import SAME_CLOTHES, Appearance, clothes_distance, log_colours
from ergoscope.pose.tracklet import Tracklet

_CLEAR_S, _REACH_S = 0.8, 4.0
"""Clothes are compared this long before and after a meeting: past the overlap, and before the light has changed."""


def appearances(tracklets: Sequence[Tracklet]) -> list[Appearance]:
    """Each tracklet, in pieces that show one person each."""
    looks = [(np.array(sorted(t.looks)), np.array([t.looks[at_s] for at_s in sorted(t.looks)])) for t in tracklets]
    meetings = [
        (end(tracklet.times), known_mean(log_colours(colours), 0))
        for tracklet, (_, colours) in zip(tracklets, looks)
        for end in (min, max)
    ]
    pieces = []
    for tracklet, (looked_s, colours) in zip(tracklets, looks):
        logs, track = log_colours(colours), tracklet.track()
        gaps = np.array([gap for meeting in meetings if (gap := _identity_switch(looked_s, logs, *meeting))]).reshape(
            -1, 2
        )
        frames, glances = _piece_numbers(track.time_s, gaps), _piece_numbers(looked_s, gaps)
        for number in np.intersect1d(frames[frames >= 0], glances):
            pieces.append(Appearance(track.take(frames == number), colours[glances == number]))
    return pieces


def _piece_numbers(time_s: Array, gaps: Array) -> Array:
    """How many gaps lie before each time; -1 inside one."""
    begun, ended = ((time_s[:, None] >= edges_s).sum(1) for edges_s in gaps.T)
    return np.where(begun == ended, ended, -1)


def _identity_switch(time_s: Array, colours: Array, met_s: float, other: Array) -> tuple[float, float] | None:
    """The span in which the clothes change to or from those of an `other`, who vanishes or appears at `met_s`."""
    near = np.abs(time_s - met_s) <= _REACH_S
    sides = [near & (way * (time_s - met_s) >= _CLEAR_S) for way in (-1, 1)]
    if min(side.sum() for side in sides) < 2:
        return None
    before, after = (known_mean(colours[side], 0) for side in sides)
    change, was, becomes = (clothes_distance(*pair) for pair in ((before, after), (before, other), (after, other)))
    if change <= SAME_CLOTHES or min(was, becomes) > change / 2:
        return None
    leaning = np.cumsum([clothes_distance(look, after) - clothes_distance(look, before) for look in colours[near]])
    at_s = float(time_s[near][leaning[:-1].argmax() + 1])
    # The piece that shows the other must not overlap their own tracklet, or the two could not be joined.
    return (min(at_s, met_s), at_s) if was < becomes else (at_s, max(at_s, met_s + 1e-3))
