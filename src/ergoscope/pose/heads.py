"""Finding every head that must be blurred: tracked people's, the person detector's, and the face detector's."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import gap_after, usual_step_s
from ergoscope.data.skeleton import SEEN, SIDES, opposite
from ergoscope.data.tracks import Heads, Track
from ergoscope.pose.detectors import Detector, tiles
from ergoscope.pose.layout import FACE, LANDMARK, SHOULDERS, body_size
from ergoscope.pose.runtime import Region
from ergoscope.video.decode import Frame

HOLD_S = 0.6
"""How long a blur outlasts the last sighting of its head, and precedes the first. It is wider then."""
SWEEP_S = 0.5
"""The time in which every tile is searched for faces once."""
FACE_SCORE, LARGE_FACE_SCORE, CLEAR_FACE_SCORE = 0.5, 0.7, 0.85
_RADIUS_PER_WIDTH = 0.85
_NEAR_S, _WIDER, _MAX_FOLLOWED = 0.1, 1.7, 40
_CHAINS = ("ear", "shoulder", "elbow", "wrist", "index"), ("shoulder", "hip", "knee", "ankle", "toe")
_PAIRS = [(f"{side}_{a}", f"{side}_{b}") for side in SIDES for chain in _CHAINS for a, b in pairwise(chain)]
_PAIRS += [("nose", "left_ear"), ("nose", "right_ear"), ("left_hip", "right_hip"), ("left_shoulder", "right_shoulder")]
_PAIRS += [(f"{side}_shoulder", opposite(f"{side}_hip")) for side in SIDES]
_BONES = np.array([[LANDMARK[name] for name in pair] for pair in _PAIRS])
Pose = tuple[Array, Array]
"""A body's landmarks in pixels, and their visibility."""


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


def faces_in_regions(
    detector: Detector, pool: Executor, image: Array, regions: Sequence[Region], bodies: Sequence[Pose]
) -> list[Array]:
    """Faces as x, y and width. A large face is plain to see, so a doubtful large one is a torso or a table.

    The detector also takes chests, knees and hands for faces. Blurring those would hide the posture, so a face on one
    of the tracked `bodies` counts only if it is clear.
    """
    large_px = 0.07 * max(image.shape[:2])
    found = [hit for hits in pool.map(lambda region: detector(image, region, FACE_SCORE), regions) for hit in hits]
    return [
        hit.face
        for hit in found
        if (hit.face[2] < large_px or hit.score >= LARGE_FACE_SCORE)
        and (hit.score >= CLEAR_FACE_SCORE or not any(is_body_part(body, hit.face) for body in bodies))
    ]


def is_body_part(body: Pose, face: Array) -> bool:
    """Whether a supposed face lies on the visible head, trunk or limbs, and is too large to be a distant person's."""
    xy, visibility = body
    size, seen = body_size(xy), (visibility[_BONES] >= SEEN).all(1)
    points = xy[_BONES[seen, 0]] + np.linspace(0, 1, 9)[:, None, None] * np.diff(xy[_BONES[seen]], axis=1)[:, 0]
    return bool(face[2] > 0.1 * size and (np.linalg.norm(points - face[:2], axis=-1) < 0.16 * size).any())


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
        self._turn, self._swept_s, self._long_side = 0.0, -np.inf, 1

    def update(self, frame: Frame, bodies: Sequence[Pose]) -> None:
        self._tiles = self._tiles or [tile for level in range(3) for tile in tiles(frame.image, level)]
        self._long_side = max(frame.image.shape[:2])
        self._active = [face for face in self._active if frame.time_s - face.times[-1] <= HOLD_S]
        # A tracked body's own face needs no crop, since its head is blurred anyway.
        boxes = [face.boxes[-1] for face in self._active]
        boxes = [box for box in boxes if all(np.hypot(*(xy[0] - box[:2])) > box[2] / 2 for xy, _ in bodies)]
        crops = [Region(x, y, 7 * width) for x, y, width in boxes[:_MAX_FOLLOWED]]
        turn = self._turn + len(self._tiles) * min(1, (frame.time_s - self._swept_s) / SWEEP_S)
        regions = crops + [self._tiles[index % len(self._tiles)] for index in range(int(self._turn), int(turn))]
        self._turn, self._swept_s = turn, frame.time_s
        for box in faces_in_regions(self._detector, self._pool, frame.image, regions, bodies):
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
