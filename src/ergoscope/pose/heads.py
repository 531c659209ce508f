"""Finding every head that must be blurred: tracked people's, the person detector's, and the face detector's."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import gap_after, usual_step_s
from ergoscope.data.tracks import FACE, SHOULDERS, Heads, Track, body_size
from ergoscope.pose.detectors import Detector, tiles
from ergoscope.pose.runtime import Region
from ergoscope.video.decode import Frame

HOLD_S = 0.6
"""How long a blur outlasts the last sighting of its head, and precedes the first. It is wider then."""
SWEEP_S = 0.5
"""The time in which every tile is searched for faces once."""
FACE_SCORE, LARGE_FACE_SCORE = 0.5, 0.7
_RADIUS_PER_WIDTH = 0.85
_NEAR_S, _WIDER, _MAX_FOLLOWED = 0.1, 1.7, 40


def track_heads(track: Track) -> Array:
    """Rows of start, end, x, y and radius for a tracked body, whichever way its head is turned."""
    centre = track.xy[:, FACE].mean(1)
    spread = np.linalg.norm(track.xy[:, FACE] - centre[:, None], axis=-1).max(1)
    neck = np.linalg.norm(track.xy[:, SHOULDERS].mean(1) - centre, axis=-1)
    radius = np.max([0.3 * body_size(track.xy), 1.6 * spread, 0.65 * neck], axis=0)
    last = gap_after(track.time_s)
    circles = np.column_stack([centre, radius])
    return _held(track.time_s, circles, np.roll(last, 1), last, min(usual_step_s(track.time_s), HOLD_S))


def _held(time_s: Array, circles: Array, first: Array, last: Array, step_s: float) -> Array:
    near_s, wide = max(_NEAR_S, 1.1 * step_s), circles * [1, 1, _WIDER]
    rows = [
        np.column_stack([time_s - near_s, time_s + near_s, circles]),
        np.column_stack([time_s - HOLD_S, time_s - 1e-3, wide])[first],
        np.column_stack([time_s + 1e-3, time_s + HOLD_S, wide])[last],
    ]
    return np.concatenate(rows)


def face_heads(time_s: Array, faces: Array) -> Array:
    """Rows for faces (x, y, width) that a detector reported at scattered times."""
    circles = faces.reshape(-1, 3) * [1, 1, _RADIUS_PER_WIDTH]
    return np.column_stack([time_s - HOLD_S, time_s + HOLD_S, circles])


def as_heads(rows: Iterable[Array]) -> Heads:
    table = np.concatenate([np.empty((0, 5)), *rows])
    return Heads(table[:, 0], table[:, 1], table[:, 2:].astype(np.float32))


def faces_in_regions(detector: Detector, pool: Executor, image: Array, regions: Sequence[Region]) -> list[Array]:
    """Faces as x, y and width. A large face is plain to see, so a doubtful large one is a torso or a table."""
    large_px = 0.07 * max(image.shape[:2])
    found = [hit for hits in pool.map(lambda region: detector(image, region, FACE_SCORE), regions) for hit in hits]
    return [hit.face for hit in found if hit.face[2] < large_px or hit.score >= LARGE_FACE_SCORE]


@dataclass
class _Face:
    times: list[float]
    boxes: list[Array]


class FaceSearch:
    """Sweeps tiles of three sizes for faces, and follows each from frame to frame in a crop of its own."""

    def __init__(self, detector: Detector, pool: Executor) -> None:
        self._detector, self._pool = detector, pool
        self._faces: list[_Face] = []
        self._active: list[_Face] = []
        self._tiles: list[Region] = []
        self._turn, self._swept_s, self._long_side = 0, -np.inf, 1

    def update(self, frame: Frame) -> None:
        self._tiles = self._tiles or [tile for level in range(3) for tile in tiles(frame.image, level)]
        self._long_side = max(frame.image.shape[:2])
        count = int(np.ceil(len(self._tiles) * min(1, (frame.time_s - self._swept_s) / SWEEP_S)))
        regions = [self._tiles[(self._turn + index) % len(self._tiles)] for index in range(count)]
        self._turn, self._swept_s = self._turn + count, frame.time_s
        self._active = [face for face in self._active if frame.time_s - face.times[-1] <= HOLD_S]
        crops = [Region(x, y, 7 * width) for x, y, width in (face.boxes[-1] for face in self._active[:_MAX_FOLLOWED])]
        for box in faces_in_regions(self._detector, self._pool, frame.image, crops + regions):
            self._note(frame.time_s, box)

    def _note(self, time_s: float, box: Array) -> None:
        for face in self._active:
            last = face.boxes[-1]
            if np.hypot(*(box - last)[:2]) < 0.6 * last[2] and 0.7 < box[2] / last[2] < 1.4:
                if face.times[-1] < time_s:
                    face.times.append(time_s)
                    face.boxes.append(box)
                return
        self._faces.append(_Face([time_s], [box]))
        self._active.append(self._faces[-1])

    def rows(self, tracked: Heads) -> Sequence[Array]:
        """Rows for the faces that the tracked heads do not already cover."""
        rows = []
        for face in self._faces:
            time_s, circles = np.array(face.times), np.array(face.boxes) * [1, 1, _RADIUS_PER_WIDTH] / self._long_side
            last = np.diff(time_s, append=np.inf) > 2 * _NEAR_S
            held = _held(time_s, circles, np.roll(last, 1), last, 0)
            bare = ~covered(tracked, time_s, circles)
            rows.append(held[np.concatenate([bare, bare[np.roll(last, 1)], bare[last]])])
        return rows


def covered(heads: Heads, time_s: Array, faces: Array) -> Array:
    """Whether each face (x, y, width), at rising times, lies well inside a circle that is blurred at its time."""
    inside = np.zeros(len(time_s), bool)
    for start in range(0, len(time_s), 64):
        block = slice(start, start + 64)
        near, when_s = heads.during(time_s[block][0], time_s[block][-1]), time_s[block, None]
        apart = np.linalg.norm(faces[block, None, :2] - near.circle[:, :2], axis=-1)
        within = apart + 0.5 * faces[block, 2:] <= near.circle[:, 2]
        inside[block] = (within & (near.start_s <= when_s) & (when_s <= near.end_s)).any(1)
    return inside
