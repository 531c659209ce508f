"""The worker in a live picture, by the same stages as in a file, run causally and in bounded memory."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import Skeleton
from ergoscope.pose.evidence import SURE
from ergoscope.pose.heads import track_heads
from ergoscope.pose.identities import prominence
from ergoscope.pose.people import Networks
from ergoscope.pose.pose3d import estimate_3d
from ergoscope.pose.runtime import WORKERS
from ergoscope.pose.tracker import Tracker
from ergoscope.pose.tracklet import Tracklet
from ergoscope.video.decode import Frame
from ergoscope.video.hide import blur_background, blur_circles

MEMORY_S, SPACING_S = 3.0, 0.06


class LivePose:
    def __init__(self, networks: Networks, stature_m: float) -> None:
        cv2.setNumThreads(1)
        self._stature_m, self._pool = stature_m, ThreadPoolExecutor(WORKERS)
        self._tracker = Tracker(networks.people, networks.landmarks, self._pool)
        self._worker: Tracklet | None = None
        self._chosen_s = 0.0
        self._shown: tuple[Array, Array, Array | None] | None = None

    def update(self, frame: Frame) -> Skeleton | None:
        """The worker in this frame: whoever stood out most in the first seconds, until they are lost."""
        self._tracker.update([frame])
        present = self._tracker.forget_before(frame.time_s - MEMORY_S)
        people = [
            one for one in present if one.seen_s == frame.time_s and max(weight for _, weight in one.checks) >= SURE
        ]
        size = np.array(frame.image.shape[1::-1])
        centre = size / size.max() / 2
        if self._worker not in present:
            self._worker, self._chosen_s = None, frame.time_s
        if people and frame.time_s - self._chosen_s < MEMORY_S:
            self._worker = max(people, key=lambda one: prominence(one.track(), centre))
        worker = self._worker if self._worker in people else None
        heads = [track_heads(one.track().take(slice(-1, None)))[:, 2:] for one in present]
        self._shown = (
            frame.image,
            np.vstack([np.zeros((0, 3)), *heads]),
            worker.body.xy / max(frame.image.shape[:2]) if worker else None,
        )
        if worker is None:
            return None
        track = worker.track()
        spaced = np.diff(np.round((frame.time_s - track.time_s) / SPACING_S), append=-1) != 0
        return estimate_3d(track.take(spaced), centre, self._stature_m, causal=True).take(slice(-1, None))

    def picture(self) -> Array | None:
        """The last frame. A newcomer's face cannot be blurred ahead of time, so all but the worker's body is."""
        if self._shown is None:
            return None
        image, heads, outline = self._shown
        image = image.copy()
        blur_circles(image, heads)
        return blur_background(image, outline)

    def close(self) -> None:
        self._pool.shutdown()
