"""From frames to the people in them."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file, save_file

from ergoscope.data.arrays import Array
from ergoscope.data.tracks import TRACK_ARRAYS, Footage, Track
from ergoscope.pose import heads
from ergoscope.pose.detectors import Detector, face_detector, person_detector, tiles
from ergoscope.pose.evidence import SURE
from ergoscope.pose.flips import repair_flips
from ergoscope.pose.identities import SHORTEST_S, Appearance, link
from ergoscope.pose.identity_switches import appearances
from ergoscope.pose.landmarks import Landmarker
from ergoscope.pose.outliers import repair_outliers
from ergoscope.pose.runtime import WORKERS
from ergoscope.pose.tracker import Tracker, steps
from ergoscope.pose.tracklet import Tracklet
from ergoscope.video.decode import Frame


class Networks:
    def __init__(self, folder: Path, exact: bool) -> None:
        """They are compiled in the background, and each waits for its own when it is first used."""
        pool = ThreadPoolExecutor(1)
        self._people, self._landmarks = (
            pool.submit(person_detector, folder, exact),
            pool.submit(Landmarker, folder, exact),
        )
        self._faces = pool.submit(face_detector, folder, exact)
        pool.shutdown(wait=False)

    @property
    def people(self) -> Detector:
        return self._people.result()

    @property
    def landmarks(self) -> Landmarker:
        return self._landmarks.result()

    @property
    def faces(self) -> Detector:
        return self._faces.result()


load_networks = cache(Networks)


@dataclass(frozen=True)
class Observation:
    """What one stretch of video shows. Stretches are observed apart, so that a long video can be resumed."""

    size_px: Array
    """Width and height."""
    people: list[Appearance]
    head_rows: Array

    def save(self, path: Path) -> None:
        arrays = {"size_px": self.size_px, "head_rows": self.head_rows}
        for index, person in enumerate(self.people):
            arrays |= {f"{index}.{name}": getattr(person.track, name) for name in TRACK_ARRAYS}
            arrays[f"{index}.colours"] = person.colours
        save_file({name: np.ascontiguousarray(values) for name, values in arrays.items()}, path.with_suffix(".tmp"))
        path.with_suffix(".tmp").replace(path)

    @classmethod
    def load(cls, path: Path) -> "Observation":
        arrays = load_file(path)
        people = [
            Appearance(
                Track(**{name: arrays[f"{index}.{name}"] for name in TRACK_ARRAYS}, person=0),
                arrays[f"{index}.colours"],
            )
            for index in range(sum(name.endswith(".colours") for name in arrays))
        ]
        return cls(arrays["size_px"], people, arrays["head_rows"])


def observe(networks: Networks, frames: Iterable[Frame], sweep_faces: bool) -> Observation:
    """`sweep_faces` also searches every frame for faces, which is needed only if the frames are to be shown."""
    cv2.setNumThreads(1)
    times, size = [], np.ones(2)
    with ThreadPoolExecutor(WORKERS) as pool:
        tracker = Tracker(networks.people, networks.landmarks, pool)
        faces = heads.FaceSearch(networks.faces, pool) if sweep_faces else None
        for step in steps(frames):
            bodies = tracker.update(step)
            if faces:
                faces.update(step[-1], [(body.xy, body.visibility) for body in bodies])
            times += [frame.time_s for frame in step]
            size = np.array(step[0].image.shape[1::-1])
    people = appearances([tracklet for tracklet in tracker.tracklets if _is_person(tracklet, np.ptp(times))])

    rows = [heads.track_heads(tracklet.track()) for tracklet in tracker.tracklets]
    tracked = heads.as_heads(rows)
    sighted = np.array([(time_s, *face / size.max()) for time_s, face in tracker.untracked_faces]).reshape(-1, 4)
    untracked_faces = sighted[~heads.covered(tracked, sighted[:, 0], sighted[:, 1:] * [1, 1, 0])]
    rows += [heads.face_heads(untracked_faces[:, 0], untracked_faces[:, 1:]), *(faces.rows(tracked) if faces else [])]
    return Observation(size, people, np.concatenate(rows))


def identify(observations: Sequence[Observation]) -> Footage:
    """Everyone's landmarks, the main worker's first, and the regions to blur."""
    size = observations[0].size_px
    tracks = link([person for part in observations for person in part.people], size / size.max() / 2)
    repaired = [repair_outliers(repair_flips(track)) for track in tracks]
    return Footage(size, repaired, heads.as_heads(part.head_rows for part in observations))


def _is_person(tracklet: Tracklet, clip_s: float) -> bool:
    weights = [weight for _, weight in tracklet.checks]
    lasts = bool(np.ptp(tracklet.times) >= min(SHORTEST_S, clip_s / 2))
    return clip_s == 0 or (max(weights) >= SURE and lasts)


def heads_in(networks: Networks, footage: Footage, frame: Frame) -> Array:
    """Circles to blur in a still. It can be studied at leisure, so it gets a full search for faces of its own."""
    image, long_side = frame.image, max(frame.image.shape[:2])
    bodies = [(track.xy[at] * long_side, track.visibility[at]) for track, at in footage.present(frame.time_s)]
    regions = [tile for level in range(3) for tile in tiles(image, level)]
    with ThreadPoolExecutor(WORKERS) as pool:
        found = heads.faces_in_regions(networks.faces, pool, image, regions, bodies)
    faces = heads.face_heads(np.zeros(len(found)), np.array(found) / long_side)[:, 2:]
    return np.vstack([footage.heads.at(frame.time_s), faces])
