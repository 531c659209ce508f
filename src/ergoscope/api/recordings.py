"""From a recording of any kind to the skeletons in it."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ergoscope import __version__
from ergoscope.api.networks import models
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.series import usual_step_s
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.tracks import Footage
from ergoscope.formats.capture import Hints
from ergoscope.formats.files import check_file
from ergoscope.formats.skeletons import SKELETON_SUFFIXES, read_skeletons

if TYPE_CHECKING:
    from ergoscope.video.decode import Frame

STRETCH_S = 300.0
"""A long video is observed, and resumed, in stretches of this length."""


@dataclass(frozen=True)
class Filming:
    """How to analyse a video."""

    rate_hz: float | None = None
    exact: bool = False
    sweep_faces: bool = False


@dataclass(frozen=True)
class Recording:
    skeletons: list[Skeleton]
    facts: dict[str, Any] = field(default_factory=dict)
    """For the study's `Origin`."""
    footage: Footage | None = None


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_recording(path: Path, hints: Hints, filming: Filming, resumable: Path | None = None) -> Recording:
    check_file(path)
    with ThreadPoolExecutor(1) as thread:
        digest = thread.submit(file_hash, path)
        is_skeleton = path.suffix.lower() in SKELETON_SUFFIXES
        recording = _from_skeleton_file(path, hints) if is_skeleton else _from_footage(path, hints, filming, resumable)
    recording.facts.update(name=path.name, path=str(path.resolve()), sha256=digest.result())
    return recording


def _from_skeleton_file(path: Path, hints: Hints) -> Recording:
    progress.report("Reading the skeleton", 0)
    skeletons, notes = read_skeletons(path, hints)
    step_s = usual_step_s(skeletons[0].time_s)
    duration_s = max(float(skeleton.time_s[-1]) for skeleton in skeletons) + step_s
    return Recording(skeletons, {"kind": "skeleton", "duration_s": duration_s, "rate_hz": 1 / step_s, "notes": notes})


def reported(frames: "Iterable[Frame]", stage: str, duration_s: float) -> "Iterator[Frame]":
    for frame in frames:
        progress.report(stage, frame.time_s / duration_s)
        yield frame


def _from_footage(path: Path, hints: Hints, filming: Filming, resumable: Path | None) -> Recording:
    from ergoscope.pose.lifter import STATURE_M, lift
    from ergoscope.pose.people import Observation, identify, load_networks, observe
    from ergoscope.video.decode import read_frames
    from ergoscope.video.source import open_source

    source = open_source(path)
    rate_hz = min(filming.rate_hz or source.default_rate_hz, source.frame_rate_hz)
    time_s = source.sample(rate_hz)
    networks = load_networks(models(), filming.exact)
    job = hashlib.sha256(repr((__version__, path.name, path.stat().st_size, path.stat().st_mtime_ns, filming)).encode())
    stretches = np.array_split(time_s, int(np.clip(round(source.duration_s / STRETCH_S), 1, len(time_s))))
    observations = []
    for number, stretch in enumerate(stretches):
        saved = resumable / f"{job.hexdigest()[:16]}-{number}.safetensors" if resumable and len(stretches) > 1 else None
        if saved and saved.is_file():
            observations.append(Observation.load(saved))
            continue
        frames = reported(read_frames(source, stretch), "Finding people", source.duration_s)
        observations.append(observe(networks, frames, filming.sweep_faces and not source.is_photo))
        if saved:
            observations[-1].save(saved)
    footage = identify(observations)
    if not footage.tracks:
        remedy = "A score needs the head, shoulders and hips in view: film the whole worker, in good light."
        raise InputError(f"shows no person, so there is no score. Hands or objects alone do not count. {remedy}", path)

    stature_m = hints.height_m or STATURE_M
    skeletons = [lift(track, footage.centre, stature_m) for track in footage.tracks]
    notes = [
        "Angles come from one camera; each ± is the error expected of it.",
        f"The worker's height is {'entered' if hints.height_m else 'assumed'} as {stature_m:.2f} m.",
    ]
    kind = "photo" if source.is_photo else "video"
    return Recording(
        skeletons, {"kind": kind, "duration_s": source.duration_s, "rate_hz": rate_hz, "notes": notes}, footage
    )
