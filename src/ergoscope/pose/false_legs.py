"""Noticing legs that the landmark network has drawn on the arms or folded up, because something hides the real ones."""

import numpy as np

from ergoscope.data.arrays import Array, norm
from ergoscope.data.series import window_mean
from ergoscope.data.skeleton import both_sides
from ergoscope.data.tracks import Track
from ergoscope.pose.layout import LANDMARK, body_size

_PARTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_UPRIGHT, _KNEES, _ANKLES = 0.5, -0.08, 0.45
"""In trunk lengths down the picture: from the shoulders to the hips, and from the hips to the knees and the ankles."""
_ON_THE_ARM, _DOUBTED = 0.55, 0.7


def false_legs(track: Track, ahead: float) -> Array:
    """The frames in which the knees are above the hips of an upright trunk, and the feet are doubted or on the hands.

    Someone who really sits on the floor has feet that are clearly seen, away from their hands.
    """
    index = {part: [LANDMARK[name] for name in both_sides(part)] for part in _PARTS}
    point = {part: track.xy[:, own] / body_size(track.xy)[:, None, None] for part, own in index.items()}
    below = {part: xy[..., 1].max(1) - point["hip"][..., 1].mean(1) for part, xy in point.items()}
    folded = (below["shoulder"] < -_UPRIGHT) & (below["knee"] < _KNEES) & (below["ankle"] < _ANKLES)
    apart = [
        norm(point[a][:, :, None] - point[b][:, None]).min((1, 2)) for a, b in (("ankle", "wrist"), ("knee", "elbow"))
    ]
    unreal = (np.maximum(*apart) < _ON_THE_ARM) | (track.visibility[:, index["ankle"]].min(1) < _DOUBTED)
    return window_mean(folded & unreal, track.time_s, 0.3, 0.3 * ahead) > 0.3
