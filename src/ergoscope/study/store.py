"""Saving and loading what a study holds. The format is described in docs/formats.md."""

import json
from pathlib import Path

import numpy as np
import polars as pl
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ergoscope.data.errors import InputError
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.data.tracks import TRACK_ARRAYS, Footage, Heads, Track
from ergoscope.formats.files import read_text
from ergoscope.formats.skeleton_table import read_our_skeletons, write_skeletons
from ergoscope.study.study import FORMAT_VERSION, Origin, Study
from ergoscope.study.task import MAX_TASK_BYTES, parse_task

MANIFEST, TASK, SKELETON, FOOTAGE = "study.json", "task.toml", "skeleton.parquet", "footage.safetensors"
_HEAD_ARRAYS = ("start_s", "end_s", "circle")


def is_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_task_text(path: Path) -> str:
    text = read_text(path, MAX_TASK_BYTES)
    parse_task(text, path)
    return text


def save_study(study: Study, folder: Path) -> None:
    (folder / TASK).write_text(study.task_text, "utf-8")
    if study.skeletons:
        write_skeletons(folder / SKELETON, study.skeletons)
    if footage := study.footage:
        arrays = {"size_px": footage.size_px} | {f"heads.{name}": getattr(footage.heads, name) for name in _HEAD_ARRAYS}
        arrays |= {f"{track.person}.{name}": getattr(track, name) for track in footage.tracks for name in TRACK_ARRAYS}
        save_file({name: np.ascontiguousarray(values) for name, values in arrays.items()}, folder / FOOTAGE)
    manifest = {"format_version": FORMAT_VERSION, "origin": study.origin.model_dump(), "timeline": list(study.timeline)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1, ensure_ascii=False), "utf-8")


def load_study(folder: Path) -> Study:
    if not is_study(folder):
        raise InputError("is not a study. Name a folder that `ergoscope analyze` made.", folder)
    task_text = read_task_text(folder / TASK)
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError("was saved by a newer Ergoscope. Upgrade to open it.", folder)
        origin = Origin.model_validate(manifest["origin"])
        skeletons = [] if origin.kind in ("wearables", "features") else read_our_skeletons(folder / SKELETON)
        footage = _load_footage(folder / FOOTAGE) if origin.kind in ("video", "photo") else None
        timeline = Timeline(tuple(Segment(*row) for row in manifest["timeline"]))
    except (
        json.JSONDecodeError,
        ValidationError,
        KeyError,
        TypeError,
        OSError,
        SafetensorError,
        pl.exceptions.PolarsError,
    ) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"is a damaged study ({reason}). Analyse the recording again with --overwrite.", folder
        ) from None
    return Study(origin, task_text, skeletons, footage, timeline)


def _load_footage(path: Path) -> Footage:
    arrays = load_file(path)
    people = sorted(int(name.partition(".")[0]) for name in arrays if name.endswith(".xy"))
    tracks = [Track(**{name: arrays[f"{person}.{name}"] for name in TRACK_ARRAYS}, person=person) for person in people]
    return Footage(arrays["size_px"], tracks, Heads(*(arrays[f"heads.{name}"] for name in _HEAD_ARRAYS)))
