"""A data set's folder: which recordings it has, in which streams, and their labels."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ergoscope.data.errors import InputError
from ergoscope.data.example import STREAMS
from ergoscope.formats.imu.datasets import NATIVE
from ergoscope.formats.labels import LabelRow, read_label_table
from ergoscope.formats.tables import read_table

MAX_RECORDINGS = 100_000


@dataclass
class Entry:
    name: str
    subject: str
    files: dict[str, Path] = field(default_factory=dict)
    """By stream."""
    rows: list[LabelRow] = field(default_factory=list)
    label_file: Path | None = None
    """Where the rows came from; without rows, a label file of this recording's own."""


def _children(folder: Path) -> dict[str, Path]:
    return {path.name.casefold(): path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))}


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def list_dataset(folder: Path, labelled: bool) -> list[Entry]:
    if not folder.is_dir():
        raise InputError(
            "is not a folder. A data set has labels.csv beside video/, skeleton/, imu/ or features/.", folder
        )
    top = _children(folder)
    entries: dict[str, Entry] = {}
    for stream in (stream for stream in STREAMS if stream in top and top[stream].is_dir()):
        for path in _children(top[stream]).values():
            if path.name.casefold() not in ("thumbs.db", "desktop.ini") and path.suffix.lower() not in (
                ".md",
                ".partial",
            ):
                entry = entries.setdefault(_stem(path).casefold(), Entry(_stem(path), _stem(path)))
                if entry.files.setdefault(stream, path) != path:
                    raise InputError(
                        f"and {entry.files[stream].name} are both recording {entry.name}. Remove one.", path
                    )
    if not entries:
        return _native(folder)
    if len(entries) > MAX_RECORDINGS:
        raise InputError(f"has {len(entries):,} recordings, and the limit is {MAX_RECORDINGS:,}.", folder)
    if labelled:
        _attach_labels(folder, top, entries)
    return list(entries.values())


def _native(folder: Path) -> list[Entry]:
    """PAMAP2 has a file for each subject, and WARD a folder. Both hold their own labels."""
    paths = sorted(path for depth in ("*", "*/*") for path in folder.glob(depth) if path.suffix.lower() in NATIVE)
    if not paths:
        raise InputError("has no recordings in a folder named video, skeleton, imu or features. Add them.", folder)
    return [
        Entry(f"{p.parent.name}_{p.stem}", p.stem if p.suffix == ".dat" else p.parent.name, {"imu": p}, label_file=p)
        for p in paths
    ]


def _attach_labels(folder: Path, top: dict[str, Path], entries: dict[str, Entry]) -> None:
    if "labels.csv" in top:
        for row in read_label_table(top["labels.csv"]):
            only = next(iter(entries.values())) if len(entries) == 1 and not row.recording else None
            entry = only or entries.get(row.recording.casefold()) or entries.get(Path(row.recording).stem.casefold())
            if entry is None:
                found = f"{row.place} names the recording “{row.recording}”, which has no file"
                raise InputError(
                    f"{found}. The recordings include {', '.join(e.name for e in list(entries.values())[:5])}.",
                    top["labels.csv"],
                )
            if entry.rows and row.subject and entry.subject != row.subject.casefold():
                raise InputError(f"{row.place} gives {entry.name} a second subject, {row.subject}.", top["labels.csv"])
            entry.rows.append(row)
            entry.subject, entry.label_file = row.subject.casefold() or entry.subject, top["labels.csv"]
    elif "labels" in top and top["labels"].is_dir():
        for path in _children(top["labels"]).values():
            if path.suffix.lower() != ".pfsx":
                if _stem(path).casefold() not in entries:
                    raise InputError("has no recording of the same name. Rename or remove it.", path)
                entries[_stem(path).casefold()].label_file = path
    else:
        raise InputError("has no labels.csv, and no labels folder with a file for each recording. Add one.", folder)
    if "subjects.csv" in top:
        table = read_table(
            top["subjects.csv"], lambda names: {"recording", "subject"} <= set(names), "recording and subject"
        )
        for name, subject in zip(table.text("recording"), table.text("subject")):
            if name.casefold() in entries:
                entries[name.casefold()].subject = subject


def read_action_risk(path: Path) -> dict[str, float]:
    """Typed risks: `label,reba`. Several rows for one label give their median."""
    table = read_table(path, lambda names: {"label", "reba"} <= set(names), "label and reba")
    scores: dict[str, list[float]] = {}
    for line, label, (score,) in zip(table.lines(), table.text("label"), table.numbers(["reba"]).tolist()):
        if not 1 <= score <= 15:
            raise InputError(f"row {line} has a REBA of {score:g}. It runs from 1 to 15.", path)
        scores.setdefault(" ".join(label.split()).casefold(), []).append(score)
    return {label: median(values) for label, values in scores.items()}
