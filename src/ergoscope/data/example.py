"""One recording's streams, on one clock, with its labels if it has any."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Timeline

STREAMS = ("video", "skeleton", "imu", "features")
INPUTS = ("skeleton", "pose", "image", "imu", "features")


class Pictures(NamedTuple):
    """A live camera's last frames, which stand in for a video file."""

    time_s: Array
    images: Array


@dataclass(frozen=True)
class Example:
    name: str
    subject: str = ""
    labels: Timeline = field(default_factory=Timeline)
    skeleton: Skeleton | None = None
    imu: Signals | None = None
    features: Signals | None = None
    video: Path | None = None
    video_span_s: tuple[float, float] | None = None
    pose: Skeleton | None = None
    """The worker as estimated from the video."""
    image: Signals | None = None
    """Features of the video's frames."""

    @property
    def streams(self) -> list[str]:
        return [stream for stream in STREAMS if getattr(self, stream) is not None]

    @property
    def timed(self) -> dict[str, Skeleton | Signals]:
        """Every input that is a table over time, be it a stream or made from the video."""
        return {name: data for name in INPUTS if (data := getattr(self, name)) is not None}

    @property
    def span_s(self) -> tuple[float, float]:
        """From the first sample of any stream to the end of the last."""
        spans = [(data.time_s[0], data.time_s[-1] + usual_step_s(data.time_s)) for data in self.timed.values()]
        starts, ends = zip(*spans, *([self.video_span_s] if self.video and self.video_span_s else []))
        return float(min(starts)), float(max(ends))

    def only(self, *streams: str) -> "Example":
        kept = {*streams, *(("pose", "image") if "video" in streams else ())}
        return replace(self, **dict.fromkeys({*STREAMS, *INPUTS} - kept))  # type: ignore[arg-type]

    def cut(self, start_s: float, end_s: float) -> "Example":
        """A part of the recording, on the same clock. A stream with no sample in it is left out."""
        parts = {}
        for stream, data in self.timed.items():
            first, stop = np.searchsorted(data.time_s, [start_s - 1e-6, end_s - 1e-6])
            parts[stream] = data.take(slice(first, stop)) if stop > first else None
        labels = self.labels.painted(-np.inf, start_s, "").painted(end_s, np.inf, "")
        return replace(self, labels=labels, video_span_s=(start_s, end_s), **parts)  # type: ignore[arg-type]
