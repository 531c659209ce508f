"""Loading a data set, or a folder of corrected studies, as examples."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ergoscope.activity.model import Model
from ergoscope.data import progress
from ergoscope.data.cache import cache_path
from ergoscope.data.errors import InputError, NoPersonError
from ergoscope.data.example import STREAMS, Example
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.capture import Hints
from ergoscope.formats.dataset import Entry, list_dataset
from ergoscope.formats.features import read_features
from ergoscope.formats.hint_use import refuse_hints
from ergoscope.formats.imu.datasets import NATIVE
from ergoscope.formats.imu.reader import read_sensors
from ergoscope.formats.keypoints import OptionsNeeded
from ergoscope.formats.label_files import read_labels
from ergoscope.formats.labels import as_timeline
from ergoscope.formats.skeleton_table import read_our_skeletons, write_skeletons
from ergoscope.formats.skeletons import read_poses
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.recordings import Input, read_recording
from ergoscope.pipeline.skeletons import in_3d
from ergoscope.pipeline.steps import for_a_model
from ergoscope.study.store import is_study, load_study


def load_examples(folder: Path, streams: Sequence[str], labelled: bool, pose: bool, hints: Hints) -> list[Example]:
    """With the given `streams` only. `pose` also estimates the worker's skeleton from each video."""
    if studies := _studies(folder):
        refuse_hints(hints, "has been read already", folder)
        return [load_study(path).example(path.name).only(*streams, "video") for path in studies]
    entries = [entry for entry in list_dataset(folder, labelled) if entry.label_file or not labelled]
    if entries and not any("skeleton" in entry.files for entry in entries):
        refuse_hints(hints, "has no skeleton files", folder)
    examples: list[Example] = []
    with ThreadPoolExecutor(4) as pool:
        for example in pool.map(lambda entry: _load(entry, streams, labelled, hints), entries):
            progress.report("Reading recordings", len(examples) / len(entries))
            examples.append(example)
    return [replace(one, pose=cached_pose(one.video)) if pose and one.video else one for one in examples]


def examples_to_label(source: Input, model: Model, how: Reading) -> list[Example]:
    """The recordings of a data set or of studies, or the one recording that any other input holds."""
    path = Path(source) if isinstance(source, str | PathLike) else None
    if path and _is_dataset(path):
        if how.person != 1:
            raise InputError("is a data set or a study, and --person is for one recording. Leave it out.", path)
        return load_examples(path, STREAMS, False, bool({"pose", "skeleton"} & set(model.columns)), how.hints)
    example = for_a_model(read_recording(source, how))
    # A file goes by the name that it would have in a data set's labels.
    return [replace(example, name=Path(path.name.removesuffix(".gz")).stem) if path and path.is_file() else example]


def _studies(folder: Path) -> list[Path]:
    return [path for path in (folder, *sorted(folder.glob("*"))) if is_study(path)]


def _is_dataset(path: Path) -> bool:
    """Any other folder is taken for a device's export."""
    return path.is_dir() and (
        bool(_studies(path))
        or any(child.name.casefold() in STREAMS and child.is_dir() for child in path.iterdir())
        or any(file.suffix.lower() in NATIVE for depth in ("*", "*/*") for file in path.glob(depth))
    )


def _load(entry: Entry, streams: Sequence[str], labelled: bool, hints: Hints) -> Example:
    data: dict[str, Any] = {}
    for stream, path in entry.files.items():
        if stream == "video" and stream in streams:
            from ergoscope.video.source import open_source

            data |= {"video": path, "video_span_s": (0.0, open_source(path).duration_s)}
        elif stream in streams:
            readers = {
                "imu": lambda p: read_sensors([p]),
                "features": read_features,
                "skeleton": lambda p: _worker(p, hints, labelled),
            }
            data[stream] = readers[stream](path)
    example = Example(entry.name, entry.subject, **data)
    if not labelled or not data or entry.label_file is None:
        return example
    if entry.rows:
        labels = as_timeline(entry.rows, entry.label_file, example.span_s[1])
    elif entry.label_file.suffix.lower() in NATIVE:
        labels = NATIVE[entry.label_file.suffix.lower()](entry.label_file)[1]
    else:
        labels = read_labels(entry.label_file, entry.name, example.span_s[1])
    return replace(example, labels=labels)


def _worker(path: Path, hints: Hints, labelled: bool) -> Skeleton:
    try:
        return in_3d(read_poses(path, hints), hints, str(path))[0]
    except OptionsNeeded:
        if not labelled:
            raise
    remedy = "To learn from it, make a skeleton file of it with ergoscope convert."
    raise InputError(f"does not state its picture's size or its frame rate. {remedy}", path)


def cached_pose(video: Path) -> Skeleton | None:
    saved = cache_path(video, "pose", ".parquet")
    if not saved.is_file():
        try:
            write_skeletons(saved, read_recording(video, Reading()).skeletons[:1])
        except NoPersonError:
            return None
    return read_our_skeletons(saved)[0]


def require_streams(examples: Sequence[Example], streams: Sequence[str], folder: Path) -> None:
    if lacking := set(streams) - {name for example in examples for name in example.streams}:
        raise InputError(f"has no {' or '.join(sorted(lacking))} stream. Correct --streams.", folder)
