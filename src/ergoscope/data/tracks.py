"""What a picture shows of people: their landmarks, and the regions that hold their heads."""

from dataclasses import dataclass, replace

import numpy as np

from ergoscope.data.arrays import Array

TRACK_ARRAYS = ("time_s", "xy", "visibility", "rough_m")


@dataclass(frozen=True)
class Track:
    """One person's landmarks over time. Picture units are its longer side, from the top left corner."""

    time_s: Array
    xy: Array
    """(frames, landmarks, 2), in picture units."""
    visibility: Array
    """(frames, landmarks), from 0 to 1; 0 outside the picture."""
    rough_m: Array
    """(frames, landmarks, 3): the landmark network's own 3D guess, around the hips, in the camera's axes."""
    person: int = 1

    def __len__(self) -> int:
        return len(self.time_s)

    def take(self, frames: Array | slice) -> "Track":
        arrays = {name: getattr(self, name)[frames] for name in TRACK_ARRAYS}
        return replace(self, **arrays)


@dataclass(frozen=True)
class Heads:
    """Circles that cover heads, each with the time for which it stays blurred."""

    start_s: Array
    end_s: Array
    circle: Array
    """(heads, 3): x, y and radius in picture units."""

    def at(self, time_s: float) -> Array:
        return self.circle[(self.start_s <= time_s) & (time_s <= self.end_s)]

    def during(self, start_s: float, end_s: float) -> "Heads":
        kept = (self.start_s <= end_s) & (start_s <= self.end_s)
        return Heads(self.start_s[kept], self.end_s[kept], self.circle[kept])


@dataclass(frozen=True)
class Footage:
    """What is kept of a video or photo. It holds no pixels."""

    size_px: Array
    """Width and height of the upright picture."""
    tracks: list[Track]
    heads: Heads

    @property
    def centre(self) -> Array:
        return self.size_px / self.size_px.max() / 2

    def present(self, time_s: float) -> list[tuple[Track, int]]:
        """The tracks that have a frame at this time, each with that frame's number."""
        found = [(track, int(np.searchsorted(track.time_s, time_s - 1e-4))) for track in self.tracks]
        return [(track, at) for track, at in found if at < len(track) and track.time_s[at] < time_s + 1e-4]
