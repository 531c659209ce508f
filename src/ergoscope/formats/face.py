"""The head's place and turn, from the nose and the ears."""

from collections.abc import Mapping

import numpy as np

from ergoscope.data.arrays import Array, across, dot, known_mean, unit
from ergoscope.data.skeleton import JOINT, Skeleton

NOSE_BELOW_GAZE_DEG = 14.5
"""With a level gaze, the tip of the nose lies 85 mm ahead of the ears and 22 mm below them."""
_HEAD_RADIUS_M = 0.1


def set_head(skeleton: Skeleton, face: Mapping[str, Array]) -> None:
    """In place, in the frames that show the nose and both ears. `face` is in the skeleton's axes."""
    if not {"nose", "left_ear", "right_ear"} <= set(face):
        return
    head, left = (face["left_ear"] + face["right_ear"]) / 2, unit(face["left_ear"] - face["right_ear"])
    to_nose = across(face["nose"] - head, left)
    drop = np.radians(NOSE_BELOW_GAZE_DEG)
    forward = np.cos(drop) * to_nose + np.sin(drop) * np.cross(to_nose, left)
    # A source that gives the head's facing itself knows it better.
    frames = np.isfinite(forward[:, 0]) & np.isnan(skeleton.seen("head_front")[:, 0])
    for name, offset in (("head", 0 * left), ("head_front", forward), ("head_top", np.cross(forward, left))):
        skeleton.position_m[frames, JOINT[name]] = (head + _HEAD_RADIUS_M * offset)[frames]
        skeleton.confidence[frames, JOINT[name]] = 1


def nose_ahead_m(skeleton: Skeleton, face: Mapping[str, Array]) -> float:
    """How far the nose lies ahead of the ears, or else of the chest. NaN if there is none."""
    if "nose" not in face:
        return np.nan
    chest, left = skeleton.middle("shoulder"), skeleton.seen("left_shoulder") - skeleton.seen("right_shoulder")
    ears = (face.get("left_ear", chest) + face.get("right_ear", chest)) / 2
    return float(known_mean(dot(face["nose"] - ears, unit(np.cross(left, chest - skeleton.middle("hip")))), 0))
