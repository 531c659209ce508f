"""Following every person through a stream of frames. It reads one step ahead, and revisits the last second."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.tracks import FACE
from ergoscope.pose.detectors import Detection, Detector
from ergoscope.pose.landmarks import Body, Landmarker, body_region
from ergoscope.pose.runtime import Region
from ergoscope.pose.search import TileQueue
from ergoscope.pose.tracklet import Tracklet, separation
from ergoscope.video.decode import Frame

MAX_PEOPLE = 12
"""Tracked at once. The heads of any more are still blurred."""
STEP_S = 0.06
"""Frames closer together than this are cropped alike, so that they can run side by side."""
SEARCH_EVERY_S, EMPTY_SEARCH_EVERY_S, CHECK_EVERY_S = 0.5, 0.25, 2.0
PATIENCE_S = 0.4
"""How long a lost body is looked for where it was."""
PRESENT, DETECTED = 0.5, 0.4
SAME_BODY, JUMP = 0.055, 0.2
"""Separations: below the first, two sightings are of one person; above the second, a track has left its person."""
_MEMORY_S, _MEMORY_BYTES = 1.2, 150e6


def steps(frames: Iterable[Frame]) -> Iterator[list[Frame]]:
    step: list[Frame] = []
    for frame in frames:
        if step and frame.time_s - step[0].time_s >= STEP_S:
            yield step
            step = []
        step.append(frame)
    if step:
        yield step


class Tracker:
    def __init__(self, detector: Detector, landmarker: Landmarker, pool: Executor) -> None:
        self._detector, self._landmarker, self._pool = detector, landmarker, pool
        self.tracklets: list[Tracklet] = []
        self.sightings: list[tuple[float, Detection]] = []
        """Everything that the person detector reported, tracked or not."""
        self._active: list[Tracklet] = []
        self._recent: deque[tuple[Frame, list[Body]]] = deque()
        self._queue: TileQueue | None = None
        self._searched_s = self._checked_s = -np.inf

    def update(self, step: Sequence[Frame]) -> None:
        """Take the next frames, from `steps`."""
        jobs = [(frame, tracklet, tracklet.body.region) for frame in step for tracklet in self._active]
        run = self._pool.map if len(jobs) > 1 else map
        bodies = iter(list(run(lambda job: self._landmarker(job[0].image, job[2]), jobs)))
        followed = list(self._active)
        for frame in step:
            self._recent.append((frame, self._assign(frame, [(tracklet, next(bodies)) for tracklet in followed])))
        frame, present = self._recent[-1]
        while frame.time_s - self._recent[0][0].time_s > _MEMORY_S or (len(self._recent) - 1) * frame.image.nbytes > _MEMORY_BYTES:
            self._recent.popleft()
        self._active = [tracklet for tracklet in self._active if frame.time_s - tracklet.seen_s <= PATIENCE_S]
        complete = bool(present) and len(present) >= len(self._active)
        if frame.time_s - self._searched_s >= (SEARCH_EVERY_S if complete else EMPTY_SEARCH_EVERY_S) - 1e-3:
            self._search(frame, present)

    def _assign(self, frame: Frame, results: list[tuple[Tracklet, Body]]) -> list[Body]:
        """Give each tracklet its new sighting, unless it has lost its person or slid onto another's."""
        kept: list[Body] = []
        for tracklet, body in sorted(results, key=lambda pair: separation(pair[0].body, pair[1])):
            if tracklet not in self._active or not _continues(tracklet.body, body, frame.time_s - tracklet.seen_s):
                continue
            if any(separation(body, other) < SAME_BODY for other in kept):
                self._active.remove(tracklet)
                continue
            tracklet.add(frame, body)
            kept.append(body)
        return kept

    def _search(self, frame: Frame, present: list[Body]) -> None:
        self._searched_s = frame.time_s
        self._queue = self._queue or TileQueue(frame.image)
        regions = self._queue.next(frame.time_s, frame.image, present, 2 if present else 3)
        found = [hit for hits in self._pool.map(lambda tile: self._detector(frame.image, tile, DETECTED), regions) for hit in hits]
        self.sightings += [(frame.time_s, hit) for hit in found]
        tried: list[Detection] = []
        for hit in sorted(found, key=lambda hit: -hit.score):
            repeats = sum(np.hypot(*(hit.face - other.face)[:2]) < hit.face[2] for other in tried)
            if repeats < 2 and len(self._active) < MAX_PEOPLE and not any(_is_head_of(body, hit) for body in present):
                tried.append(hit)
                body = self._settle(frame.image, body_region(*hit.points[:2]))
                if body is not None and all(separation(body, other) >= SAME_BODY for other in present):
                    present.append(body)
                    self._start(frame, body)
        due = frame.time_s - self._checked_s >= CHECK_EVERY_S
        self._checked_s = frame.time_s if due else self._checked_s
        for tracklet in self._active:
            if tracklet.seen_s == frame.time_s and (due or len(tracklet.checks) < 4):
                tracklet.checks.append(self._check(frame.image, tracklet.body))

    def _settle(self, image: Array, region: Region) -> Body | None:
        """Let the landmark network correct the detector's rough square. A real body stays put as it does."""
        body = self._landmarker(image, region)
        for _ in range(3):
            if body.presence < 0.1:
                return None
            before, body = body, self._landmarker(image, body.region)
            if body.presence >= PRESENT and separation(before, body) < 0.02:
                return body
        return None

    def _check(self, image: Array, body: Body) -> float:
        """The detector's score for a person where the landmarks say that one is."""
        hits = self._detector(image, body.region._replace(side=0.9 * body.region.side), 0.1)
        return max((hit.score for hit in hits if _is_head_of(body, hit)), default=0.0)

    def _start(self, frame: Frame, body: Body) -> None:
        """Begin a tracklet, and follow it back to where the person came into view."""
        tracklet = Tracklet(body, frame.time_s)
        tracklet.add(frame, body)
        self.tracklets.append(tracklet)
        self._active.append(tracklet)
        seen_s = frame.time_s
        for earlier, present in reversed(list(self._recent)[:-1]):
            before = self._landmarker(earlier.image, body.region)
            if not _continues(body, before, seen_s - earlier.time_s):
                break
            if any(separation(before, other) < SAME_BODY for other in present):
                break
            tracklet.add(earlier, before)
            present.append(before)
            body, seen_s = before, earlier.time_s


def _continues(before: Body, body: Body, elapsed_s: float) -> bool:
    return body.presence >= PRESENT and separation(before, body) < JUMP + 0.3 * elapsed_s


def _is_head_of(body: Body, hit: Detection) -> bool:
    return bool(np.hypot(*(body.xy[FACE].mean(0) - hit.face[:2])) < max(0.7 * hit.face[2], 0.05 * body.region.side))
