"""Opening a video or a photo, and choosing which of its frames to analyse."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.media import PHOTO_SUFFIXES
from ergoscope.data.series import usual_step_s

MAX_PIXELS = 120_000_000
MAX_HOURS = 24
DEFAULT_RATE_HZ = 14.9
"""The default takes every n-th frame, or two in three, keeping this rate: 15 Hz, allowing for 29.97 frames/s."""

_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv,gif"
"""Playlists are left out: they would make the decoder open other files or addresses."""
_REMEDY = "Give a video (MP4, MOV, MKV, AVI, WebM), a photo (JPEG, PNG) or a skeleton file, copied in full."


@dataclass(frozen=True)
class Source:
    path: Path
    time_s: Array
    """The time of every frame, from the first."""
    first_s: float = 0.0
    """The first frame's time on the container's clock."""

    @property
    def is_photo(self) -> bool:
        return self.path.suffix.lower() in PHOTO_SUFFIXES

    @property
    def frame_rate_hz(self) -> float:
        steps = np.diff(self.time_s)
        # Containers that round to milliseconds make the median step 2% off, so average the steps near it.
        usual = steps[np.abs(steps / usual_step_s(self.time_s) - 1) < 0.2]
        return 1 / (float(usual.mean()) if usual.size else usual_step_s(self.time_s))

    @property
    def duration_s(self) -> float:
        return float(self.time_s[-1]) + 1 / self.frame_rate_hz

    @property
    def default_rate_hz(self) -> float:
        most = self.frame_rate_hz / DEFAULT_RATE_HZ
        return self.frame_rate_hz / (1.5 if 1.5 <= most < 2 else max(1, int(most)))

    def sample(self, rate_hz: float) -> Array:
        """The times of the first frame in each period. A rate at or above the video's own takes every frame."""
        if rate_hz >= 0.999 * self.frame_rate_hz:
            return self.time_s
        period = np.floor((self.time_s + 0.5 / self.frame_rate_hz) * rate_hz)
        return self.time_s[np.diff(period, prepend=-1) > 0]


@contextmanager
def opened(path: Path) -> Iterator[av.container.InputContainer]:
    try:
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
            yield container
    except av.FFmpegError as error:
        raise InputError(f"is not a readable video, or was cut short ({error.strerror}). {_REMEDY}", path) from None


def open_source(path: Path) -> Source:
    """Read every frame's timestamp, without decoding. Frame counts in headers are never used."""
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return Source(path, np.zeros(1))
    if path.suffix.lower() in (".heic", ".heif"):
        raise InputError("is a HEIC photo, which cannot be read. Export it as JPEG.", path)
    with opened(path) as container:
        video = container.streams.best("video")
        if video is None:
            raise InputError(f"holds no picture. {_REMEDY}", path)
        times, last_s, broken = [], 0.0, False
        for packet in container.demux():
            if packet.pts is not None and packet.time_base is not None:
                last_s = max(last_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                broken = packet.is_corrupt
                if packet.stream_index == video.index and not packet.is_discard:
                    times.append(float(packet.pts * packet.time_base))
        stated_s = (container.duration or 0) / av.time_base
    if not times:
        raise InputError(f"holds no timed frames. {_REMEDY}", path)
    time_s = np.unique(times)
    if broken or last_s < stated_s - max(0.5, 0.02 * stated_s):
        found = f"is cut short: it should last {stated_s:.1f} s and its data ends at {last_s:.1f} s"
        raise InputError(f"{found}. Copy it again from the camera.", path)
    if time_s[-1] - time_s[0] > MAX_HOURS * 3600:
        raise InputError(f"lasts over {MAX_HOURS} hours, which is the limit. Split it.", path)
    return Source(path, time_s - time_s[0], float(time_s[0]))
