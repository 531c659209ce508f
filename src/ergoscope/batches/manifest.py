"""A batch's recordings, and the manifest that gives each its job, task file, model and hours a day."""

from dataclasses import dataclass
from math import isnan
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.formats.registry import is_footage, is_listed_in_batches
from ergoscope.formats.tables import Table, read_table

MAX_RECORDINGS = 100_000
_COLUMNS = {
    "file": ("file", "recording"),
    "job": ("job",),
    "task": ("task", "task_file"),
    "model": ("model",),
    "load": ("load",),
    "lift_load": ("lift_load",),
    "picture_size": ("picture_size",),
    "frame_rate": ("frame_rate", "fps"),
}
_HOURS = ("hours_per_day", "hours_a_day", "hours")


@dataclass(frozen=True)
class Item:
    path: Path
    study: str
    """The name of its folder."""
    job: str
    task: Path | None = None
    model: Path | None = None
    load: str | None = None
    hours_per_day: float | None = None
    picture_size: str | None = None
    frame_rate: str | None = None
    lift_load: str | None = None

    @property
    def is_footage(self) -> bool:
        return is_footage(self.path)


def _recordings(folder: Path, skipped: set[Path]) -> list[Path]:
    """Also in subfolders, but not in studies, models or hidden folders."""
    found: list[Path] = []
    waiting = [folder]
    while waiting and len(found) <= MAX_RECORDINGS:
        for path in sorted(waiting.pop().iterdir()):
            if path.name.startswith((".", "~$")) or path.resolve() in skipped or path.suffix == ".partial":
                continue
            if (
                path.is_dir()
                and not path.is_symlink()
                and not any((path / mark).exists() for mark in ("study.json", "model.json", "batch.json"))
            ):
                waiting.append(path)
            elif path.is_file() and is_listed_in_batches(path):
                found.append(path)
    return found


def _with_named(found: list[Path], folder: Path, table: Table) -> list[Path]:
    """A folder of keypoints or sensor files is one recording, if the manifest names it. So is a JSON file."""
    names = {Path(_as_posix(name)) for name in table.text(str(table.find(*_COLUMNS["file"])))}
    inside = (folder / name for name in names if name.parts and not name.is_absolute() and ".." not in name.parts)
    named = {path for path in inside if path.exists() and not is_listed_in_batches(path)}
    return [*named, *(path for path in found if named.isdisjoint(path.parents))]


def _as_posix(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").removesuffix("/")


def list_batch(folder: Path, manifest: Path | None, output: Path) -> list[Item]:
    """A file that the manifest leaves out is a job of its own. The default manifest is the folder's manifest.csv."""
    if not folder.is_dir():
        raise InputError("is not a folder. Name the folder that holds the recordings.", folder)
    manifest = manifest or next((path for path in folder.iterdir() if path.name.lower() == "manifest.csv"), None)
    paths = _recordings(folder, {path.resolve() for path in (manifest, output) if path})
    table = _read_manifest(manifest) if manifest else None
    paths = sorted(_with_named(paths, folder, table) if table else paths)
    if not 0 < len(paths) <= MAX_RECORDINGS:
        hint = "" if paths else " A folder of OpenPose's files counts only if a manifest names it."
        raise InputError(f"must hold from 1 to {MAX_RECORDINGS:,} recordings, and has {len(paths):,}.{hint}", folder)
    names = {path: path.relative_to(folder).as_posix() for path in paths}
    rows = _rows(table, names) if table else {}
    items, taken = [], set()
    for path, name in names.items():
        # The ending is always part of the name, so that a study keeps its folder when a namesake arrives.
        study = f"{name.removesuffix(path.suffix).replace('/', ' - ')}_{path.suffix[1:]}"
        while study.casefold() in taken:
            study += "_"
        taken.add(study.casefold())
        items.append(Item(path.resolve(), study, **rows.get(path, {"job": name})))
    return items


def _read_manifest(manifest: Path) -> Table:
    return read_table(
        manifest,
        lambda header: bool(set(header) & set(_COLUMNS["file"])),
        "file, and any of job, task, model, load, lift_load and hours_per_day",
    )


def _rows(table: Table, names: dict[Path, str]) -> dict[Path, dict]:
    manifest = table.path
    cells = {key: table.text(column) for key, spellings in _COLUMNS.items() if (column := table.find(*spellings))}
    hours = table.seconds(column).tolist() if (column := table.find(*_HOURS)) else None
    if hours and column and any(":" in text for text in table.text(column)):
        hours = [value / 60 if ":" in text else value for value, text in zip(hours, table.text(column))]
    by_name, rows = {name.casefold(): path for path, name in names.items()}, {}
    jobs: dict[str, dict] = {}
    stated_in: dict[str, int] = {}
    for index, line in enumerate(table.lines()):
        row: dict = {key: values[index] for key, values in cells.items() if values[index]}
        name = _as_posix(row.pop("file", ""))
        if (path := by_name.get(name.casefold())) is None or path in rows:
            raise InputError(f"row {line} names “{name}”, which is not in the folder, or is named twice.", manifest)
        row |= {
            key: (manifest.parent / row[key].replace("\\", "/")).resolve() for key in ("task", "model") if key in row
        }
        job = jobs.setdefault(row.get("job", name).casefold(), {"job": row.get("job", name)})
        if hours and not isnan(given := hours[index]):
            if not 0 < given <= 24:
                raise InputError(f"row {line} gives {given:g} hours a day. Give more than 0, up to 24.", manifest)
            if (earlier := job.setdefault("hours_per_day", given)) != given:
                found = f"row {line} gives the job “{job['job']}” {given:g} hours a day"
                remedy = "A job has one figure: give its total, or name two jobs."
                raise InputError(f"{found}, but row {stated_in[job['job']]} gives it {earlier:g}. {remedy}", manifest)
            stated_in.setdefault(job["job"], line)
        rows[path] = row, job
    return {path: row | job for path, (row, job) in rows.items()}
