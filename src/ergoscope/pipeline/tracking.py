"""Tracking the people of a video in stretches: side by side, since one stretch is serial work, and resumably."""

import ctypes
import hashlib
import platform
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ergoscope import __version__
from ergoscope.data import progress
from ergoscope.data.tracks import Footage
from ergoscope.data.waiting import Checkpoint, side_by_side
from ergoscope.pipeline.networks import models
from ergoscope.pose.people import Observation, identify, load_networks, observe
from ergoscope.pose.runtime import WORKERS
from ergoscope.video.decode import Frame, read_frames
from ergoscope.video.source import Source

STRETCH_S = 120.0
AT_ONCE = min(4, WORKERS)


def _stretch_count(duration_s: float) -> int:
    """It depends on the video alone, so that every computer gives the same result."""
    return max(round(duration_s / STRETCH_S), 4 if duration_s >= 60 else 2 if duration_s >= 12 else 1)


def _trim_heap() -> None:
    """glibc keeps each ended thread's freed frames, which over half an hour of video come to 600 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def track_people(source: Source, rate_hz: float, exact: bool, sweep_faces: bool, resumable: Path | None) -> Footage:
    time_s = source.sample(rate_hz)
    networks, stats = load_networks(models(), exact), source.path.stat()
    job = hashlib.sha256(
        repr((__version__, source.path.name, stats.st_size, stats.st_mtime_ns, rate_hz, exact, sweep_faces)).encode()
    ).hexdigest()[:16]
    stretches = np.array_split(time_s, min(len(time_s), _stretch_count(source.duration_s)))
    done = np.zeros(len(stretches))

    def frames(number: int, checkpoint: Checkpoint) -> Iterator[Frame]:
        for frame in read_frames(source, stretches[number]):
            checkpoint()
            done[number] += 1
            progress.report("Finding people", done.sum() / len(time_s))
            yield frame

    def one(number: int, checkpoint: Checkpoint) -> Observation:
        saved = resumable / f"{job}-{number}.safetensors" if resumable and len(stretches) > 1 else None
        if saved and saved.is_file():
            done[number] = len(stretches[number])
            return Observation.load(saved)
        observation = observe(networks, frames(number, checkpoint), sweep_faces)
        if saved:
            observation.save(saved)
        _trim_heap()
        return observation

    return identify(side_by_side(one, len(stretches), AT_ONCE))
