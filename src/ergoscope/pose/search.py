"""Looking for people who are not yet tracked.

The detector sees 224 pixels, so distant people show only in tiles. Searching them all in every frame would cost many
times the tracking; each search takes the whole picture and the few tiles that changed most since their last turn.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.pose.detectors import tiles
from ergoscope.pose.landmarks import Body
from ergoscope.pose.runtime import Region

_THUMBNAIL_PX = 96
_AGE_WEIGHT = 0.02
"""A tile that waits one second gains as much as one in which this share of the pixels changes."""


class TileQueue:
    def __init__(self, image: Array) -> None:
        self._whole = tiles(image, 0)
        self._tiles = tiles(image, 1) + tiles(image, 2)
        self._scale = _THUMBNAIL_PX / max(image.shape[:2])
        self._size = [max(1, round(side * self._scale)) for side in image.shape[1::-1]]
        self._windows = [
            self._window(*(np.array(tile[:2]) + sign * tile.side / 2 for sign in (-1, 1))) for tile in self._tiles
        ]
        self._priority = np.zeros(len(self._tiles))
        self._previous: tuple[float, Array] | None = None

    def next(self, time_s: float, image: Array, tracked: Sequence[Body], count: int) -> list[Region]:
        """The regions to search now: all of them the first time, then the whole picture and `count` tiles."""
        fine = cv2.resize(image, [4 * side for side in self._size], interpolation=cv2.INTER_NEAREST)
        thumbnail = cv2.resize(fine, self._size, interpolation=cv2.INTER_AREA)
        previous, self._previous = self._previous, (time_s, thumbnail)
        if previous is None:
            # Someone bent over, or filling the picture, shows better turned or from further away.
            turned = [self._whole[0]._replace(side=1.3 * self._whole[0].side, angle=angle) for angle in (0, -0.9, 0.9)]
            return self._whole + turned + self._tiles
        changed = cv2.absdiff(thumbnail, previous[1]).max(-1) > 14
        for body in tracked:
            margin = 0.1 * body.region.side
            changed[self._window(body.xy.min(0) - margin, body.xy.max(0) + margin)] = False
        change = np.array([changed[window].mean() for window in self._windows])
        self._priority += 2 * change.clip(0, 0.1) + _AGE_WEIGHT * (time_s - previous[0])
        chosen = np.argsort(-self._priority, kind="stable")[:count]
        self._priority[chosen] = 0
        return self._whole + [self._tiles[index] for index in chosen]

    def _window(self, low: Array, high: Array) -> tuple[slice, slice]:
        (left, top), (right, bottom) = (np.array([low, high]) * self._scale).clip(0).astype(int)
        return slice(top, bottom + 1), slice(left, right + 1)
