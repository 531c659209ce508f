"""Telling people apart in 2D keypoints, which show no clothes: by where each was last seen."""

import numpy as np

from ergoscope.data.arrays import Array, known_mean, norm
from ergoscope.data.keypoints import Keypoints

_GATE, _GATE_PER_S = 0.5, 1.0
"""How far someone may be from where they were last seen, in body sizes, and how fast that grows."""
_NO_MATCH = 1e6


def person_numbers(keypoints: Keypoints) -> Array:
    """For each detection, from 1. Detections are matched to people frame by frame, by the Hungarian method."""
    from scipy.optimize import linear_sum_assignment

    xy, numbers = keypoints.xy, np.zeros(len(keypoints.frame), int)
    sizes = norm(np.fmax.reduce(xy, axis=1) - np.fmin.reduce(xy, axis=1)) + 1e-4
    last = np.zeros(0, int)
    for now in np.split(np.arange(len(xy)), 1 + np.flatnonzero(np.diff(keypoints.frame))):
        gap_s = keypoints.time_s[keypoints.frame[now[0]]] - keypoints.time_s[keypoints.frame[last]]
        size, old_size = sizes[now, None], sizes[last]
        distance = known_mean(norm(xy[now, None] - xy[last]), 2) / np.maximum(size, old_size)
        # Whoever was seen a moment ago has the better claim.
        cost = distance + 0.3 * np.abs(np.log(size / old_size)) + 0.3 * np.minimum(gap_s, 1)
        cost = np.where(distance < _GATE + _GATE_PER_S * gap_s, cost, _NO_MATCH)
        rows, people = linear_sum_assignment(cost)
        matched = cost[rows, people] < _NO_MATCH
        last[people[matched]] = now[rows[matched]]
        last = np.r_[last, np.delete(now, rows[matched])]
        current = np.flatnonzero(last >= now[0])
        numbers[last[current]] = current + 1
    return numbers
