"""From an input of any kind to a recording."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ergoscope.data import progress
from ergoscope.data.cache import file_hash
from ergoscope.data.errors import InputError, NoPersonError
from ergoscope.data.recording import Kind, Origin, Recording
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals
from ergoscope.formats.features import is_feature_table, read_features
from ergoscope.formats.files import check_file
from ergoscope.formats.imu.reader import is_sensor_source, read_sensors
from ergoscope.formats.skeletons import SKELETON_SUFFIXES, is_skeleton_table, read_skeletons
from ergoscope.pipeline import wearables
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.steps import with_steps

Input = PathName
"""What `analyze`, `assess` and `predict` take."""


def prepare_recording(source: Input, how: Reading, resumable: Path | None = None) -> Recording:
    """The recording with its wearables, inclinations, steps and cycle."""
    recording = read_recording(source, how, resumable)
    origin, tables = recording.origin, recording.tables
    if how.sensors and "imu" not in tables:
        tables["imu"], note = wearables.synchronised(how.sensors, recording.worker, how.sync, Path(source))
        origin.notes.append(note)
    if how.reference and "imu" in tables:
        tables["inclination"] = wearables.inclinations(tables["imu"], how.reference, how.placement)
    recording = with_steps(recording, how)
    if origin.kind == "features" and not len(recording.timeline):
        remedy = "Name its joints like left_shoulder_x or its sensors like acc_x, or give --model or --labels."
        raise InputError(
            f"has neither joints nor sensor axes, so it can only be read as features. {remedy}", origin.name
        )
    return recording


def read_recording(source: Input, how: Reading, resumable: Path | None = None) -> Recording:
    """Only what the input itself holds. If it is a wearable's, the further sensors are read with it."""
    path = Path(source)
    if not path.is_dir():
        check_file(path)
    with ThreadPoolExecutor(1) as thread:
        digest = thread.submit(lambda: "" if path.is_dir() else file_hash(path))
        if is_sensor_source(path) and not is_skeleton_table(path):
            recording = _from_table("wearables", "imu", read_sensors(list(dict.fromkeys([path, *how.sensors]))))
        elif is_feature_table(path) and not is_skeleton_table(path):
            recording = _from_table("features", "features", read_features(path))
        elif path.suffix.lower() in SKELETON_SUFFIXES:
            recording = _from_skeleton_file(path, how)
        else:
            recording = _from_footage(path, how, resumable)
    about = {"name": path.resolve().name, "path": str(path.resolve()), "sha256": digest.result()}
    about |= {"person": how.person, "privacy": how.privacy}  # type: ignore[dict-item]
    return replace(recording, origin=Origin.model_validate(recording.origin.model_dump() | about))


def _from_table(kind: Kind, name: str, table: Signals) -> Recording:
    step_s = usual_step_s(table.time_s)
    origin = Origin(kind=kind, name="", duration_s=float(table.time_s[-1]) + step_s, rate_hz=1 / step_s)
    return Recording(origin, [], tables={name: table})


def _from_skeleton_file(path: Path, how: Reading) -> Recording:
    progress.report("Reading the skeleton", 0)
    skeletons, notes = read_skeletons(path, how.hints)
    step_s = usual_step_s(skeletons[0].time_s)
    duration_s = max(float(skeleton.time_s[-1]) for skeleton in skeletons) + step_s
    return Recording(
        Origin(kind="skeleton", name="", duration_s=duration_s, rate_hz=1 / step_s, notes=notes), skeletons
    )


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

    stature_m = how.hints.height_m or STATURE_M
    notes = [
        "Angles come from one camera; each ± is the error expected of it.",
        f"The worker's height is {'entered' if how.hints.height_m else 'assumed'} as {stature_m:.2f} m.",
    ]
    kind: Kind = "photo" if source.is_photo else "video"
    origin = Origin(kind=kind, name="", duration_s=source.duration_s, rate_hz=rate_hz, annotated=annotated, notes=notes)
    return Recording(origin, [estimate_3d(track, footage.centre, stature_m) for track in footage.tracks], footage)
