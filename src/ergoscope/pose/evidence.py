"""Telling people from things. The landmark network draws a confident body on hands, furniture and other people's legs.

Three signs count: the detector finds a person at that head, the network is sure, and it draws the same body when the
picture is mirrored and turned a little. What it invents rarely survives that.
"""

import cv2
import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import both_sides
from ergoscope.pose.detectors import Detector
from ergoscope.pose.landmarks import Body, Landmarker
from ergoscope.pose.layout import FACE, LANDMARK, OPPOSITE_LANDMARK
from ergoscope.pose.runtime import Region

FALSE_POSITIVE, LIKELY, SURE = -1.5, 1.0, 2.2
"""Levels of evidence, which is roughly the log odds of a person."""

_COMPARED = [LANDMARK[name] for name in ("nose", *both_sides("shoulder", "elbow", "hip", "knee"))]
_UPSIDE_DOWN = np.radians(130)


def evidence(detector: Detector, landmarker: Landmarker, image: Array, body: Body) -> float:
    region = body.region
    hits = detector(image, region._replace(side=0.9 * region.side), 0.1)
    score = max((hit.score for hit in hits if is_head_of(body, hit.face)), default=0.1)
    width = image.shape[1]
    mirrored = landmarker(cv2.flip(image, 1), Region(width - region.x, region.y, 1.1 * region.side, 0.2 - region.angle))
    apart = np.linalg.norm(mirrored.xy[OPPOSITE_LANDMARK] * [-1, 1] + [width, 0] - body.xy, axis=1)
    disagreement = np.average(apart[_COMPARED], weights=body.visibility[_COMPARED] + 1e-3) / region.side
    presence = _log_odds(min(body.presence, mirrored.presence), 8)
    return float(_log_odds(score, 3) + 0.3 * presence - 50 * disagreement - (abs(region.angle) > _UPSIDE_DOWN))


def is_head_of(body: Body, face: Array) -> bool:
    """Whether a face, given as x, y and width, is this body's."""
    return bool(np.hypot(*(body.xy[FACE].mean(0) - face[:2])) < max(0.7 * face[2], 0.05 * body.region.side))


def _log_odds(chance: float, most: float) -> float:
    return min(most, float(np.log((chance + 1e-6) / (1 + 1e-6 - chance))))
