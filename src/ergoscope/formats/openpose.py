"""OpenPose's JSON: a file for each frame, with the 2D keypoints of everyone in it."""

import json
import re
from pathlib import Path

import numpy as np

from ergoscope.data import progress
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError, NoPersonError
from ergoscope.data.keypoints import Keypoints
from ergoscope.formats.capture import Hints
from ergoscope.formats.files import read_text
from ergoscope.formats.keypoints import as_keypoints, frame_times_s, require_options
from ergoscope.formats.layouts import misfits, variant
from ergoscope.formats.points import Points, blank_missing

MAX_FILES = 500_000


def is_openpose_folder(path: Path) -> bool:
    return path.is_dir() and any(_is_frame(file) for file in _json_files(path)[:20])


def _json_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix.lower() == ".json" and file.name[0] != ".")


def _is_frame(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return re.search(rb'"people"\s*:\s*\[\s*(\]|\{[^{}]*"pose_keypoints)', opened.read(4096)) is not None


def read_openpose(path: Path, hints: Hints) -> Keypoints:
    """A folder of frames, or one frame. Other programs write their own layouts in this format too."""
    files = _numbered(path) if path.is_dir() else {0: path}
    frames = [_people(next(iter(files.values())))]
    require_options(hints, str(path), in_picture=True, counts_frames=len(files) > 1)
    assert hints.picture_size_px
    time_s = frame_times_s(np.array(list(files), float), hints, str(path))
    for file in list(files.values())[1:]:
        progress.report("Reading the keypoints", len(frames) / len(files))
        frames.append(_people(file))
    people = [person for frame in frames for person in frame]
    if not people:
        raise NoPersonError("shows no person, so there is no score.", path)
    if len(counts := sorted({len(person) for person in people})) > 1:
        raise InputError(f"mixes poses of {counts[0]} and {counts[1]} points. Keep one run's files in a folder.", path)
    values = np.stack(people)
    xy = blank_missing(values[..., :2])
    fits = misfits(xy)
    if not fits:
        remedy = "Export BODY_25, BODY_25B, COCO or Halpe."
        raise InputError(f"holds 2D keypoints in an unknown layout of {counts[0]} points. {remedy}", path)
    layout = variant(min(fits, key=lambda name: fits[name]), counts[0])
    points = Points(dict(zip(layout, xy.swapaxes(0, 1))), dict(zip(layout, values[..., 2].T)))
    frame = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    return as_keypoints(points, time_s, frame, hints.picture_size_px, str(path))


def _numbered(folder: Path) -> dict[int, Path]:
    """The frames in order, by the last number in each name. Other JSON files are left out."""
    files = _json_files(folder)
    if len(files) > MAX_FILES:
        raise InputError(f"has {len(files):,} JSON files, and the limit is {MAX_FILES:,}. Split it.", folder)
    series: dict[tuple[str, str], list[tuple[int, Path]]] = {}
    for file in files:
        found = re.fullmatch(r"(.*?)(\d*)(\D*)", file.stem, re.DOTALL)
        assert found
        series.setdefault((found[1], found[3]), []).append((int(found[2] or 0), file))
    videos = [sorted(frames) for frames in series.values() if any(_is_frame(file) for _, file in frames)]
    if len(videos) > 1 or len(dict(videos[0])) < len(videos[0]):
        first, second = [frames[0][1].name for frames in videos[:2]] if videos[1:] else [files[0].name, files[-1].name]
        remedy = "Keep each video's files in a folder of its own, with each frame's number once."
        raise InputError(f"holds the frames of several videos, such as {first} and {second}. {remedy}", folder)
    return dict(videos[0])


def _people(file: Path) -> list[Array]:
    """Each one's (points, 3): x, y and a score."""
    text = read_text(file)
    try:
        listed = [one.get("pose_keypoints_2d", one.get("pose_keypoints")) for one in json.loads(text)["people"] if one]
        return [np.array(values, np.float64).reshape(-1, 3) for values in listed if len(values)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
        remedy = "It needs people, each with pose_keypoints_2d. Labels go after --labels."
        raise InputError(f"is not OpenPose's JSON, or was cut short. {remedy}", file) from None
