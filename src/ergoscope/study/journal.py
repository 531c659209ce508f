"""A study that is still being recorded, as small parts that are each written in one step."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from ergoscope.data.recording import Recording
from ergoscope.data.skeleton import Skeleton, joined
from ergoscope.data.timeline import Timeline
from ergoscope.formats.files import write_text
from ergoscope.formats.skeleton_table import read_our_skeletons, write_skeletons

JOURNAL, PART_S = "journal", 2.0


def write_part(folder: Path, number: int, frames: list[Skeleton], labels: list[tuple[float, str, float]]) -> None:
    """`labels` are times with their action and its confidence."""
    (folder / JOURNAL).mkdir(exist_ok=True)
    if frames:
        write_skeletons(folder / JOURNAL / f"{number:07}.parquet", [joined(frames)])
    write_text(folder / JOURNAL / f"{number:07}.json", json.dumps(labels))


def with_journal(recording: Recording, folder: Path) -> Recording:
    """The recording with what its journal holds, if it has one."""
    parts = sorted((folder / JOURNAL).glob("*.json"))
    rows = [row for part in parts for row in json.loads(part.read_text("utf-8"))]
    if not rows:
        return recording
    frames = [read_our_skeletons(path)[0] for part in parts if (path := part.with_suffix(".parquet")).exists()]
    time_s, labels, confidence = zip(*rows)
    duration_s = time_s[-1] + 0.1
    origin = recording.origin.model_copy(update={"duration_s": duration_s, "rate_hz": len(rows) / duration_s})
    timeline = Timeline.from_frames(np.array(time_s), np.array(labels, object), np.array(confidence))
    return replace(recording, origin=origin, skeletons=[joined(frames)] if frames else [], timeline=timeline)
