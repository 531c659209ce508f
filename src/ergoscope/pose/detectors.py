"""The two single-shot detectors. Both box the face; the person detector also points out the body below it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.pose.runtime import Network, Region, sigmoid

HEAD_PER_BOX = 0.4
"""The person detector's box takes in the shoulders. A face is about this share of its width."""


class Detection(NamedTuple):
    score: float
    face: Array
    """x, y and width in pixels."""
    points: Array
    """From the person detector, first the middle of the hips and then a point above the head."""


class Detector:
    def __init__(self, path: Path, anchors_per_cell: dict[int, int], exact: bool) -> None:
        """`anchors_per_cell` is keyed by the stride of each output grid."""
        self._network = Network(path, (0, 1), signed=True, exact=exact)
        grids = []
        for stride, count in anchors_per_cell.items():
            centres = np.arange(stride / 2, self._network.size, stride, dtype=np.float32)
            grids.append(np.stack(np.meshgrid(centres, centres), -1).reshape(-1, 2).repeat(count, 0))
        self._anchors = np.concatenate(grids)

    def __call__(self, image: Array, region: Region, least_score: float) -> list[Detection]:
        """Detections in `region`, best first. Overlapping ones are averaged."""
        size = self._network.size
        boxes, logits = self._network(region.crop(image, size))
        hits = np.flatnonzero(logits[:, 0] > np.log(least_score / (1 - least_score)))
        hits = hits[np.argsort(-logits[hits, 0])]
        scores, pairs = sigmoid(logits[hits, 0]), boxes[hits].reshape(len(hits), boxes.shape[1] // 2, 2)
        points = region.to_picture((pairs + self._anchors[hits, None]) / size)
        widths = np.abs(pairs[:, 1, 0]) * region.side / size
        found, left = [], np.ones(len(hits), bool)
        while left.any():
            best = left.argmax()
            same = left & (np.linalg.norm(points[:, 0] - points[best, 0], axis=1) <= 0.6 * widths[best])
            weights = scores[same] / scores[same].sum()
            mean = np.tensordot(weights, points[same], 1)
            found.append(Detection(float(scores[best]), np.append(mean[0], weights @ widths[same]), mean[2:]))
            left &= ~same
        return found


def person_detector(folder: Path, exact: bool) -> Detector:
    return Detector(folder / "pose_detection.tflite", {8: 2, 16: 2, 32: 6}, exact)


def face_detector(folder: Path, exact: bool) -> Detector:
    return Detector(folder / "face_detection_full_range_sparse.tflite", {4: 1}, exact)


def tiles(image: Array, level: int) -> list[Region]:
    """Overlapping squares that cover the picture, of its longer side halved `level` times."""
    height, width = image.shape[:2]
    side = max(height, width) / 2**level * (1.15 if level else 1)

    def centres(length: int) -> Array:
        count = int(np.ceil((length - side) / (0.75 * side) - 0.05)) + 1
        return np.linspace(side / 2, length - side / 2, count) if count > 1 else np.array([length / 2])

    return [Region(float(x), float(y), side) for y in centres(height) for x in centres(width)]
