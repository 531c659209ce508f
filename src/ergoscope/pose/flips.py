"""Repairing moments in which the landmark network swaps left and right."""

from dataclasses import replace

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import durations_s, gap_after
from ergoscope.data.tracks import TRACK_ARRAYS, Track
from ergoscope.pose.layout import LANDMARK, OPPOSITE_LANDMARK, body_size

_POINTS = np.arange(len(LANDMARK))
_GROUPS = (_POINTS, _POINTS[LANDMARK["left_knee"] :], _POINTS[LANDMARK["left_elbow"] : LANDMARK["left_hip"]])
"""The whole body, then the legs alone, then the arms alone."""
_SWAP_COST_PER_S = 0.6
"""The price of contradicting the network for a second, in trunk lengths of jump that must be saved."""
_SWITCH_COST = 0.04


def repair_flips(track: Track) -> Track:
    """Swap sides back wherever that removes the jumps into and out of a brief stretch."""
    for group in _GROUPS:
        xy = track.xy / np.float32(np.median(body_size(track.xy)))
        stay, switch = (
            np.linalg.norm(xy[1:, points] - xy[:-1, group], axis=-1).mean(1)
            for points in (group, OPPOSITE_LANDMARK[group])
        )
        switch_cost = np.where(gap_after(track.time_s)[:-1], 0, switch - stay + _SWITCH_COST)
        if (switch_cost < 0).any():
            swapped = _viterbi(switch_cost, _SWAP_COST_PER_S * durations_s(track.time_s))
            order = np.where(swapped[:, None] & np.isin(_POINTS, group), OPPOSITE_LANDMARK, _POINTS)
            rows = np.arange(len(track))[:, None]
            track = replace(track, **{name: getattr(track, name)[rows, order] for name in TRACK_ARRAYS[1:]})
    return track


def _viterbi(switch_cost: Array, swapped_cost: Array) -> Array:
    """Viterbi over two states, kept and swapped."""
    kept, swapped, switches = 0.0, float(swapped_cost[0]) + _SWITCH_COST, []
    for switch, price in zip(switch_cost.tolist(), swapped_cost[1:].tolist()):
        switches.append((swapped + switch < kept, kept + switch < swapped))
        kept, swapped = min(kept, swapped + switch), min(swapped, kept + switch) + price
    path = [swapped + _SWITCH_COST < kept]
    for came_by_switch in reversed(switches):
        path.append(path[-1] != came_by_switch[path[-1]])
    return np.array(path[::-1])
