"""Repairing lone frames in which the landmark network draws the whole body wrongly."""

from dataclasses import replace

import numpy as np

from ergoscope.data.arrays import norm
from ergoscope.data.skeleton import both_sides
from ergoscope.data.tracks import TRACK_ARRAYS, Track
from ergoscope.pose.layout import LANDMARK, body_size

_JOINTS = [LANDMARK[name] for name in both_sides("shoulder", "elbow", "wrist", "hip", "knee", "ankle")]
_JUMP, _WITHIN_S = 0.15, 0.18
"""No one moves most of their joints this many trunk lengths away and back within this time. One fast hand does not."""


def repair_outliers(track: Track) -> Track:
    """Put such a frame halfway between its neighbours."""
    xy = track.xy[:, _JOINTS]
    jump = np.median(norm(xy[1:-1] - (xy[:-2] + xy[2:]) / 2), axis=1)
    travel = np.median(norm(xy[2:] - xy[:-2]), axis=1)
    brief = track.time_s[2:] - track.time_s[:-2] < _WITHIN_S
    wrong = 1 + np.flatnonzero(brief & (jump > np.maximum(travel, _JUMP * body_size(track.xy)[:-2])))
    arrays = {name: getattr(track, name).copy() for name in TRACK_ARRAYS[1:]}
    for values in arrays.values():
        values[wrong] = (values[wrong - 1] + values[wrong + 1]) / 2
    return replace(track, **arrays)
