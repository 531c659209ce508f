"""Saving and loading what a study holds. The format is described in docs/formats.md."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ergoscope.assessments.summary import is_current
from ergoscope.data.errors import InputError
from ergoscope.data.recording import Origin, Recording
from ergoscope.data.signals import Signals
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.data.tracks import TRACK_ARRAYS, Footage, Heads, Track
from ergoscope.formats.files import read_text, write_text
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.skeleton_table import read_our_skeletons, write_skeletons
from ergoscope.study.assessed import Summary
from ergoscope.study.edits import parse_edits
from ergoscope.study.journal import with_journal
from ergoscope.study.study import FORMAT_VERSION, Study
from ergoscope.study.task_file import MAX_TASK_BYTES, parse_task

MANIFEST, TASK, EDITS, SUMMARY = "study.json", "task.toml", "edits.json", "summary.json"
SKELETON, FOOTAGE, TABLES = "skeleton.parquet", "footage.safetensors", ("imu", "features", "inclination")
MEASURED = (SKELETON, FOOTAGE, *(f"{name}.parquet" for name in TABLES))
_HEAD_ARRAYS = ("start_s", "end_s", "circle")
_DAMAGE = (
    json.JSONDecodeError,
    ValidationError,
    KeyError,
    TypeError,
    OSError,
    SafetensorError,
    pl.exceptions.PolarsError,
)


def is_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False))


def stored_summary(folder: Path) -> Summary | None:
    """The figures as last written, which may be behind the edits. None unless this version would have given them."""
    try:
        summary: Summary = json.loads((folder / SUMMARY).read_text("utf-8"))
        return summary if is_current(summary) else None
    except (OSError, ValueError, AttributeError):
        return None


def read_task_text(path: Path) -> str:
    text = read_text(path, MAX_TASK_BYTES)
    parse_task(text, path)
    return text


def save_study(study: Study, folder: Path) -> None:
    """Everything but the edits, which only `save_edits` writes."""
    write_text(folder / TASK, study.task_text)
    recording = study.recording
    if recording.skeletons:
        write_skeletons(folder / SKELETON, recording.skeletons)
    if footage := recording.footage:
        arrays = {"size_px": footage.size_px} | {f"heads.{name}": getattr(footage.heads, name) for name in _HEAD_ARRAYS}
        arrays |= {f"{track.person}.{name}": getattr(track, name) for track in footage.tracks for name in TRACK_ARRAYS}
        save_file({name: np.ascontiguousarray(values) for name, values in arrays.items()}, folder / FOOTAGE)
    for name, table in recording.tables.items():
        write_signals(folder / f"{name}.parquet", table)
    manifest = {
        "format_version": FORMAT_VERSION,
        "origin": recording.origin.model_dump(),
        "files": [name for name in MEASURED if (folder / name).is_file()],
        "action_risk": recording.action_risk,
        "cycle_starts_s": recording.cycle_starts_s,
        "timeline": list(recording.timeline),
    }
    write_json(folder / MANIFEST, manifest)


def save_edits(study: Study, folder: Path) -> None:
    write_json(folder / EDITS, {"edits": [edit.model_dump() for edit in study.edits], "revisions": study.revisions})


def load_edits(folder: Path) -> dict[str, Any]:
    """The `edits` and `revisions` of a study."""
    try:
        saved = json.loads(read_text(folder / EDITS)) if (folder / EDITS).exists() else {}
        return {"edits": parse_edits(saved.get("edits")), "revisions": saved.get("revisions", [])}
    except (*_DAMAGE, AttributeError):
        raise InputError(
            "is damaged. Restore it from a copy, or remove it to drop the edits.", folder / EDITS
        ) from None


def load_origin(folder: Path) -> tuple[Origin, dict[str, Any]]:
    if not is_study(folder):
        raise InputError("is not a study. Name a folder that `ergoscope analyze` made.", folder)
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError("was saved by a newer Ergoscope. Upgrade to open it.", folder)
        return Origin.model_validate(manifest["origin"]), manifest
    except _DAMAGE as error:
        raise _damaged(folder, error) from None


def load_study(folder: Path) -> Study:
    origin, manifest = load_origin(folder)
    try:
        files = manifest["files"]
        recording = Recording(
            origin,
            read_our_skeletons(folder / SKELETON) if SKELETON in files else [],
            _load_footage(folder / FOOTAGE) if FOOTAGE in files else None,
            Timeline(tuple(Segment(*row) for row in manifest["timeline"])),
            {name: _load_table(folder / f"{name}.parquet") for name in TABLES if f"{name}.parquet" in files},
            manifest["action_risk"],
            manifest["cycle_starts_s"],
        )
        return Study(with_journal(recording, folder), read_task_text(folder / TASK), **load_edits(folder))
    except _DAMAGE as error:
        raise _damaged(folder, error) from None


def _damaged(folder: Path, error: Exception) -> InputError:
    reason = str(error).partition("\n")[0]
    return InputError(f"is a damaged study ({reason}). Analyse the recording again with --overwrite.", folder)


def _load_table(path: Path) -> Signals:
    table = pl.read_parquet(path, glob=False)
    return Signals(table["time_s"].to_numpy(), tuple(table.columns[1:]), table.drop("time_s").to_numpy())


def _load_footage(path: Path) -> Footage:
    arrays = load_file(path)
    people = sorted(int(name.partition(".")[0]) for name in arrays if name.endswith(".xy"))
    tracks = [Track(**{name: arrays[f"{person}.{name}"] for name in TRACK_ARRAYS}, person=person) for person in people]
    return Footage(arrays["size_px"], tracks, Heads(*(arrays[f"heads.{name}"] for name in _HEAD_ARRAYS)))
