"""From a recording of any kind to the skeletons in it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ergoscope.data import progress
from ergoscope.data.cache import file_hash
from ergoscope.data.errors import NoPersonError
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.tracks import Footage
from ergoscope.formats.capture import Hints
from ergoscope.formats.features import is_feature_table, read_features
from ergoscope.formats.files import check_file
from ergoscope.formats.imu.reader import is_sensor_source, read_sensors
from ergoscope.formats.skeletons import SKELETON_SUFFIXES, is_skeleton_table, read_skeletons


@dataclass(frozen=True)
class Filming:
    """How to analyse a video."""

    rate_hz: float | None = None
    exact: bool = False
    sweep_faces: bool = False
    needs_person: bool = True


@dataclass(frozen=True)
class Recording:
    skeletons: list[Skeleton]
    facts: dict[str, Any] = field(default_factory=dict)
    """For the study's `Origin`."""
    footage: Footage | None = None
    tables: dict[str, Signals] = field(default_factory=dict)


def read_recording(
    path: Path, hints: Hints, filming: Filming, resumable: Path | None = None, sensors: Sequence[Path] = ()
) -> Recording:
    """If `path` is itself a wearable's, the further `sensors` are read with it."""
    if not path.is_dir():
        check_file(path)
    with ThreadPoolExecutor(1) as thread:
        digest = thread.submit(lambda: "" if path.is_dir() else file_hash(path))
        if is_sensor_source(path) and not is_skeleton_table(path):
            recording = _from_table("wearables", "imu", read_sensors(list(dict.fromkeys([path, *sensors]))))
        elif is_feature_table(path) and not is_skeleton_table(path):
            recording = _from_table("features", "features", read_features(path))
        elif path.suffix.lower() in SKELETON_SUFFIXES:
            recording = _from_skeleton_file(path, hints)
        else:
            recording = _from_footage(path, hints, filming, resumable)
    recording.facts.update(name=path.resolve().name, path=str(path.resolve()), sha256=digest.result())
    return recording


def _from_table(kind: str, name: str, table: Signals) -> Recording:
    step_s = usual_step_s(table.time_s)
    return Recording(
        [], {"kind": kind, "duration_s": float(table.time_s[-1]) + step_s, "rate_hz": 1 / step_s}, tables={name: table}
    )


def _from_skeleton_file(path: Path, hints: Hints) -> Recording:
    progress.report("Reading the skeleton", 0)
    skeletons, notes = read_skeletons(path, hints)
    step_s = usual_step_s(skeletons[0].time_s)
    duration_s = max(float(skeleton.time_s[-1]) for skeleton in skeletons) + step_s
    return Recording(skeletons, {"kind": "skeleton", "duration_s": duration_s, "rate_hz": 1 / step_s, "notes": notes})


def _from_footage(path: Path, hints: Hints, filming: Filming, resumable: Path | None) -> Recording:
    from ergoscope.api.watching import watch
    from ergoscope.pose.lifter import STATURE_M, lift
    from ergoscope.video.source import open_source

    source = open_source(path)
    rate_hz = min(filming.rate_hz or source.default_rate_hz, source.frame_rate_hz)
    footage = watch(source, source.sample(rate_hz), filming, resumable)
    if not footage.tracks and filming.needs_person:
        remedy = "A score needs the head, shoulders and hips in view: film the whole worker, in good light."
        raise NoPersonError(
            f"shows no person, so there is no score. Hands or objects alone do not count. {remedy}", path
        )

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
