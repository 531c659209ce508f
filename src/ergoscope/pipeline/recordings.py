"""From an input of any kind to a recording."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ergoscope.data import progress
from ergoscope.data.cache import file_hash
from ergoscope.data.errors import InputError, NoPersonError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.recording import Kind, Origin, Recording
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import HEIGHT_UNUSED, Hints
from ergoscope.formats.data_frames import DataFrame, is_data_frame, memory_table
from ergoscope.formats.hint_use import refuse_hints
from ergoscope.formats.registry import format_of
from ergoscope.formats.skeletons import read_poses
from ergoscope.formats.tables import TableSource
from ergoscope.pipeline import wearables
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.skeletons import camera_notes, from_first_frame, in_3d
from ergoscope.pipeline.steps import with_steps

Input = PathName | Skeleton | Sequence[Skeleton] | DataFrame
"""What `analyze`, `assess` and `predict` take: a path, one person's skeleton or several people's, or a plain table."""


def prepare_recording(source: Input, how: Reading, resumable: Path | None = None) -> Recording:
    """The recording with its wearables, inclinations, steps and cycle."""
    recording = read_recording(source, how, resumable)
    origin, tables = recording.origin, recording.tables
    _check_sensor_options(how, origin)
    if how.sensors and "imu" not in tables:
        path = Path(source if isinstance(source, str | PathLike) else origin.name)
        tables["imu"], note = wearables.synchronised(how.sensors, recording.worker, how.sync, path)
        origin.notes.append(note)
    if how.reference:
        tables["inclination"] = wearables.inclinations(tables["imu"], how.reference, how.placement)
    recording = with_steps(recording, how)
    if origin.kind == "features" and not len(recording.timeline):
        remedy = "Name its joints like left_shoulder_x or its sensors like acc_x, or give --model or --labels."
        raise InputError(
            f"has neither joints nor sensor axes, so it can only be read as features. {remedy}", origin.name
        )
    return recording


def _check_sensor_options(how: Reading, origin: Origin) -> None:
    if origin.kind == "wearables" and how.sync is not None:
        remedy = "--sync is for matching sensors to a video or a skeleton. Leave it out."
        raise InputError(f"holds wearables alone, and {remedy}", origin.name)
    if (how.reference or how.placement) and not (how.sensors or origin.kind == "wearables"):
        option = "--reference" if how.reference else "--placement"
        raise InputError(
            f"has no wearables, which {option} is for. Give them with --imu, or leave it out.", origin.name
        )
    if how.placement and not how.reference:
        raise InputError("--placement is for inclinations, which need --reference too: a span of standing, like 0-3.")


def read_recording(source: Input, how: Reading, resumable: Path | None = None) -> Recording:
    """Only what the input itself holds. If it is a wearable's, the further sensors are read with it."""
    if isinstance(source, str | PathLike):
        path = Path(source)
        with ThreadPoolExecutor(1) as thread:
            digest = thread.submit(lambda: file_hash(path) if path.is_file() else "")
            recording = _read(path, how, resumable)
        sha256 = digest.result() or (_content_hash(recording) if recording.skeletons else "")
        about = {"name": path.resolve().name, "path": str(path.resolve()), "sha256": sha256}
    else:
        name, recording = _from_memory(source, how)
        about = {"name": name, "sha256": _content_hash(recording)}
    if how.rate_hz and recording.origin.kind not in ("video", "photo"):
        raise InputError("is no video, and --rate chooses the frames of one. Leave it out.", about["name"])
    chosen = {"person": how.person, "privacy": how.privacy}
    return replace(recording, origin=Origin.model_validate(recording.origin.model_dump() | about | chosen))


def _read(source: TableSource, how: Reading, resumable: Path | None) -> Recording:
    found = format_of(source)
    if found.kind != "skeleton":
        refuse_hints(how.hints, f"holds {found.kind}", str(source), but=("height_m",))
    match found.kind:
        case "wearables":
            return _from_table("wearables", "imu", found.read(list(dict.fromkeys([source, *how.sensors]))), how)
        case "features":
            return _from_table("features", "features", found.read(source), how)
        case "skeleton":
            progress.report("Reading the skeleton", 0)
            poses = read_poses(source, how.hints)
            skeletons = in_3d(poses, how.hints, str(source))
            return _from_skeletons(skeletons, poses if isinstance(poses, Keypoints) else skeletons[0])
    assert isinstance(source, Path)
    return _from_footage(source, how, resumable)


def _from_memory(source: object, how: Reading) -> tuple[str, Recording]:
    """A name for the input, and its recording."""
    if is_data_frame(source):
        table = memory_table(source)
        return table.name, _read(table, how, None)
    people: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not people or not all(isinstance(one, Skeleton) for one in people):
        raise InputError(
            f"The input cannot be this {type(source).__name__}. Give one path, a Skeleton, a list of Skeletons, or a "
            "Polars or pandas data frame. For an array, use ergoscope.Skeleton.from_array(xyz, joints, rate_hz)."
        )
    if how.hints != Hints():
        remedy = "Give units, up, height, picture_size and the rate to Skeleton.from_array."
        raise InputError(f"A Skeleton already has its times and its size, and is in metres with z up. {remedy}")
    name = "skeleton" if len(people) == 1 else "skeletons"
    skeletons = from_first_frame(people, name)
    return name, _from_skeletons(skeletons, skeletons[0])


def _content_hash(recording: Recording) -> str:
    """For an input that is no single file."""
    digest = hashlib.sha256(repr([table.names for table in recording.tables.values()]).encode())
    arrays = [array for one in recording.skeletons for array in (one.time_s, one.position_m, one.confidence)]
    for array in arrays + [array for one in recording.tables.values() for array in (one.time_s, one.values)]:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _from_table(kind: Kind, name: str, table: Signals, how: Reading) -> Recording:
    step_s = usual_step_s(table.time_s)
    origin = Origin(kind=kind, name="", duration_s=float(table.time_s[-1]) + step_s, rate_hz=1 / step_s)
    if how.hints.height_m:
        origin.notes.append(HEIGHT_UNUSED)
    return Recording(origin, [], tables={name: table})


def _from_skeletons(skeletons: list[Skeleton], clock: Skeleton | Keypoints) -> Recording:
    step_s = usual_step_s(clock.time_s)
    duration_s = max(float(time_s[-1]) for time_s in (clock.time_s, *(one.time_s for one in skeletons))) + step_s
    origin = Origin(kind="skeleton", name="", duration_s=duration_s, rate_hz=1 / step_s, notes=list(skeletons[0].notes))
    return Recording(origin, skeletons)


def _from_footage(path: Path, how: Reading, resumable: Path | None) -> Recording:
    from ergoscope.pipeline.tracking import track_people
    from ergoscope.pose.pose3d import STATURE_M, estimate_3d
    from ergoscope.video.source import open_source

    source = open_source(path)
    rate_hz = min(how.rate_hz or source.default_rate_hz, source.frame_rate_hz)
    annotated = how.annotated and not source.is_photo
    footage = track_people(source, rate_hz, how.exact, annotated, resumable)
    if not footage.tracks and not (how.model and how.model.reads_pictures):
        remedy = "A score needs the head, shoulders and hips in view: film the whole worker, in good light."
        raise NoPersonError(
            f"shows no person, so there is no score. Hands or objects alone do not count. {remedy}", path
        )

    stature_m, notes = how.hints.height_m or STATURE_M, camera_notes(how.hints)
    kind: Kind = "photo" if source.is_photo else "video"
    origin = Origin(kind=kind, name="", duration_s=source.duration_s, rate_hz=rate_hz, annotated=annotated, notes=notes)
    return Recording(origin, [estimate_3d(track, footage.centre, stature_m) for track in footage.tracks], footage)
