"""An unbroken run of sightings of one body, with what is needed to tell whose it is."""

from dataclasses import dataclass, field

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES
from ergoscope.data.tracks import Track
from ergoscope.pose.landmarks import Body
from ergoscope.pose.layout import HIPS, LANDMARK, SHOULDERS
from ergoscope.video.decode import Frame

_CORE = [LANDMARK["nose"], *SHOULDERS, *HIPS]
_COLOUR_SAMPLE_EVERY_S = 0.25


def _patches() -> Array:
    """(patches, samples, LANDMARKS): weights that place points on the chest, belly, upper arms, thighs and shins."""
    point = np.eye(len(LANDMARK))
    spans = [("shoulder", "hip", 0.1, 0.45), ("shoulder", "hip", 0.5, 0.85), ("shoulder", "elbow", 0.1, 0.9)]
    patches = []
    for top, bottom, start, end in [*spans, ("hip", "knee", 0.2, 0.9), ("knee", "ankle", 0.1, 0.7)]:
        along = np.linspace(start, end, 12)[:, None]
        left, right = (
            (1 - along) * point[LANDMARK[f"{s}_{top}"]] + along * point[LANDMARK[f"{s}_{bottom}"]] for s in SIDES
        )
        inward = 0.25 if bottom == "hip" else 0
        patches.append(np.concatenate([left + inward * (right - left), right + inward * (left - right)]))
    return np.array(patches, np.float32)


_PATCHES = _patches()


def clothing(image: Array, body: Body) -> Array:
    """(patches, 3): the median colour of each patch; NaN where it is hidden."""
    x, y = (_PATCHES @ body.xy).clip(0, np.array(image.shape[1::-1]) - 1).astype(int).transpose(2, 0, 1)
    seen = (_PATCHES @ body.visibility).mean(1, keepdims=True) > 0.6
    return np.where(seen, np.sort(image[y, x], axis=1)[:, _PATCHES.shape[1] // 2], np.nan)


def separation(a: Body, b: Body) -> float:
    """How far apart two bodies' heads and trunks are, as a share of their squares. Left and right may be swapped."""
    offset = a.xy[_CORE] - b.xy[_CORE]
    distance = np.hypot(*offset[0]) + np.hypot(*offset[1:3].mean(0)) + 0.5 * np.hypot(*offset[3:].mean(0))
    return float(distance) / 2.5 / max(a.region.side, b.region.side)


@dataclass(eq=False)
class Tracklet:
    body: Body
    """The latest sighting."""
    seen_s: float
    checks: list[tuple[float, float]]
    """Each time that the evidence for a person was weighed, with its weight."""
    times: list[float] = field(default_factory=list)
    rows: list[Array] = field(default_factory=list)
    looks: dict[float, Array] = field(default_factory=dict)
    """The colours of the clothes, by time."""
    _looked_s: float = -np.inf

    def add(self, frame: Frame, body: Body) -> None:
        if frame.time_s >= self.seen_s:
            self.body, self.seen_s = body, frame.time_s
        self.times.append(frame.time_s)
        self.rows.append(np.column_stack([body.xy / max(frame.image.shape[:2]), body.visibility, body.rough_m]))
        if abs(frame.time_s - self._looked_s) >= _COLOUR_SAMPLE_EVERY_S:
            self._looked_s = frame.time_s
            self.looks[frame.time_s] = clothing(frame.image, body)

    def forget_from(self, time_s: float) -> None:
        while len(self.times) > 1 and self.times[-1] >= time_s:
            del self.times[-1], self.rows[-1]

    def forget_before(self, time_s: float) -> None:
        """Keeps the best check, which tells a person from a thing, and the last three."""
        kept = [index for index, at_s in enumerate(self.times) if at_s >= time_s] or [len(self.times) - 1]
        self.times, self.rows = [self.times[index] for index in kept], [self.rows[index] for index in kept]
        self.looks = dict([self.looks.popitem()])
        if len(self.checks) > 4:
            self.checks = [max(self.checks[:-3], key=lambda check: check[1]), *self.checks[-3:]]

    def track(self) -> Track:
        order = np.argsort(self.times)
        rows = np.array(self.rows, np.float32)[order]
        return Track(np.array(self.times)[order], rows[..., :2], rows[..., 2], rows[..., 3:])
