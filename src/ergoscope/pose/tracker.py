"""Following every person through a stream of frames. It reads one step ahead, and revisits the last second."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.pose.detectors import HEAD_PER_BOX, Detection, Detector
from ergoscope.pose.evidence import FALSE_POSITIVE, LIKELY, evidence, is_head_of
from ergoscope.pose.landmarks import Body, Landmarker, body_region
from ergoscope.pose.layout import FACE
from ergoscope.pose.runtime import Region
from ergoscope.pose.search import TileQueue
from ergoscope.pose.tracklet import Tracklet, separation
from ergoscope.video.decode import Frame

MAX_PEOPLE = 12
"""Tracked at once. The heads of any more are still blurred."""
STEP_S = 0.06
"""Frames closer together than this are cropped alike, so that they can run side by side."""
SEARCH_EVERY_S, EMPTY_SEARCH_EVERY_S, CHECK_EVERY_S = 0.5, 0.25, 3.0
MAX_LOST_S = 0.4
"""How long a lost body is looked for where it was."""
PRESENT, DETECTED, UNTRACKED = 0.5, 0.45, 0.65
SAME_BODY, JUMP = 0.055, 0.2
"""Separations: below the first, two sightings are of one person; above the second, a track has left its person."""
_REJECTION_COOLDOWN_S = 3.0
_MEMORY_S, _MEMORY_BYTES = 1.2, 80e6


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
        self.untracked_faces: list[tuple[float, Array]] = []
        """The times and faces of strong detections away from every tracked body."""
        self._active: list[Tracklet] = []
        self._recent: deque[tuple[Frame, list[Body]]] = deque()
        self._queue: TileQueue | None = None
        self._searched_s = -np.inf
        self._rejected: list[tuple[float, Detection]] = []
        self._evidence = partial(evidence, detector, landmarker)

    def update(self, step: Sequence[Frame]) -> list[Body]:
        """Take the next frames, from `steps`. Returns the bodies in the last."""
        jobs = [(frame, tracklet, tracklet.body.region) for frame in step for tracklet in self._active]
        run = self._pool.map if len(jobs) > 1 else map
        bodies = iter(list(run(lambda job: self._landmarker(job[0].image, job[2]), jobs)))
        followed = list(self._active)
        for frame in step:
            self._recent.append((frame, self._assign(frame, [(tracklet, next(bodies)) for tracklet in followed])))
        frame, present = self._recent[-1]
        while (
            frame.time_s - self._recent[0][0].time_s > _MEMORY_S
            or (len(self._recent) - 1) * frame.image.nbytes > _MEMORY_BYTES
        ):
            self._recent.popleft()
        self._active = [tracklet for tracklet in self._active if frame.time_s - tracklet.seen_s <= MAX_LOST_S]
        complete = bool(present) and len(present) >= len(self._active)
        if frame.time_s - self._searched_s >= (SEARCH_EVERY_S if complete else EMPTY_SEARCH_EVERY_S) - 1e-3:
            self._search(frame, present)
        return present

    def forget_before(self, time_s: float) -> list[Tracklet]:
        """Drop the older past, which a live stream would pile up, and return the tracklets that go on."""
        self.tracklets, self.untracked_faces = list(self._active), []
        for tracklet in self.tracklets:
            tracklet.forget_before(time_s)
        return self.tracklets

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
        found = [
            hit
            for hits in self._pool.map(lambda tile: self._detector(frame.image, tile, DETECTED), regions)
            for hit in hits
        ]
        self._check(frame)
        candidates = self._candidates(frame.time_s, found)
        judged = list(self._pool.map(lambda hit: self._verify(frame.image, hit), candidates))
        self._rejected += [(frame.time_s, hit) for hit, (weight, _) in zip(candidates, judged) if weight < LIKELY]
        for weight, body in sorted(judged, key=lambda pair: -pair[0]):
            if body is not None and weight >= LIKELY:
                self._admit(frame, body, weight)
        for hit in found:
            if hit.score >= UNTRACKED and not any(_lies_on(body, hit.face[:2]) for body in present):
                self.untracked_faces.append((frame.time_s, hit.face * [1, 1, HEAD_PER_BOX]))

    def _check(self, frame: Frame) -> None:
        """Weigh the evidence for tracked bodies again, and end those that have stuck to something else."""
        due = [t for t in self._seen(frame.time_s) if frame.time_s - t.checks[-1][0] >= _check_after_s(t)]
        for tracklet, weight in zip(due, self._pool.map(lambda t: self._evidence(frame.image, t.body), due)):
            tracklet.checks.append((frame.time_s, weight))
            if max(weight, tracklet.checks[-2][1]) < FALSE_POSITIVE:
                self._active.remove(tracklet)
                tracklet.forget_from(tracklet.checks[-2][0])

    def _seen(self, time_s: float) -> list[Tracklet]:
        return [tracklet for tracklet in self._active if tracklet.seen_s == time_s]

    def _candidates(self, time_s: float, found: list[Detection]) -> list[Detection]:
        """The detections worth a closer look: not a sure person's, and not where one was just turned down."""
        self._rejected = [(when_s, hit) for when_s, hit in self._rejected if time_s - when_s < _REJECTION_COOLDOWN_S]
        sure = [tracklet.body for tracklet in self._seen(time_s) if tracklet.checks[-1][1] >= LIKELY]
        chosen: list[Detection] = []
        for hit in sorted(found, key=lambda hit: -hit.score):
            turned_down = any(_same_face(hit, other) and hit.score < other.score + 0.1 for _, other in self._rejected)
            known = any(is_head_of(body, hit.face) for body in sure) or (turned_down and hit.score < 0.8)
            if not known and sum(_same_face(hit, other) for other in chosen) < 2:
                chosen.append(hit)
        return chosen[: 2 * (MAX_PEOPLE - len(sure))]

    def _verify(self, image: Array, hit: Detection) -> tuple[float, Body | None]:
        body = self._refine(image, body_region(*hit.points[:2]))
        return (FALSE_POSITIVE, None) if body is None else (self._evidence(image, body), body)

    def _admit(self, frame: Frame, body: Body, weight: float) -> None:
        """Track a new body, unless it is one that is tracked as well or better."""
        face = np.append(body.xy[FACE].mean(0), 0)
        rivals = [
            t for t in self._seen(frame.time_s) if is_head_of(t.body, face) or separation(body, t.body) < SAME_BODY
        ]
        if len(self._active) >= MAX_PEOPLE or any(rival.checks[-1][1] > weight - 1.5 for rival in rivals):
            return
        for rival in rivals:
            self._active.remove(rival)
            rival.forget_from(frame.time_s)
        self._recent[-1][1].append(body)
        self._start(frame, body, weight)

    def _refine(self, image: Array, region: Region) -> Body | None:
        """Let the landmark network correct the detector's rough square."""
        body = self._landmarker(image, region)
        for attempt in range(3):
            if body.presence < 0.1:
                return None
            before, body = body, self._landmarker(image, body.region)
            if body.presence >= PRESENT and (separation(before, body) < 0.015 or attempt == 2):
                return body
        return None

    def _start(self, frame: Frame, body: Body, weight: float) -> None:
        """Begin a tracklet, and follow it back to where the person came into view."""
        tracklet = Tracklet(body, frame.time_s, [(frame.time_s, weight)])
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


def _check_after_s(tracklet: Tracklet) -> float:
    return CHECK_EVERY_S if len(tracklet.checks) > 2 and tracklet.checks[-1][1] >= LIKELY else EMPTY_SEARCH_EVERY_S


def _lies_on(body: Body, point: Array) -> bool:
    """The detector also takes knees and hands for heads. A real face there is left to the face detector."""
    return bool(np.linalg.norm(body.xy - point, axis=1).min() < 0.07 * body.region.side)


def _same_face(a: Detection, b: Detection) -> bool:
    return bool(np.hypot(*(a.face - b.face)[:2]) < min(a.face[2], b.face[2]))
