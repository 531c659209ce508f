"""Files, folders and zips of sensor exports, as one table on one clock."""

import csv
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl

from ergoscope.data.arrays import Array, dot, known_median, unit
from ergoscope.data.errors import InputError
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import AXES, Signals, channel_names, continuous, resample, up_in_sensor
from ergoscope.formats.data_frames import MemoryTable
from ergoscope.formats.files import MAX_DATA_BYTES, TABLE_SUFFIXES, check_file, read_text
from ergoscope.formats.imu.columns import kind_of_file
from ergoscope.formats.imu.datasets import NATIVE
from ergoscope.formats.imu.device_clock import UNIX_FROM_S
from ergoscope.formats.imu.device_file import Series, is_sensor_header, read_device_file
from ergoscope.formats.tables import TableSource, column_name, has_header, write_table

MAX_FILES, MAX_ZIP_RATIO = 500, 200
_SUFFIXES = (*TABLE_SUFFIXES, ".gz")
_IGNORED = re.compile(r"^\.|uncalibrated|magnet|emg|headphone", re.IGNORECASE)


def is_sensor_table(source: TableSource) -> bool:
    return has_header(source, lambda names: is_sensor_header(names, source))


def read_sensors(paths: Sequence[TableSource]) -> Signals:
    """Only what the source holds.

    Slower signals are interpolated onto the clock of the fastest, but not across gaps.
    """
    if isinstance(paths[0], Path) and paths[0].suffix.lower() in NATIVE:
        return NATIVE[paths[0].suffix.lower()](paths[0])[0]
    with ExitStack() as stack:
        files = [pair for path in paths for pair in _files(path, stack)]
        devices: dict[str, list[Series]] = {}
        for device, file in files:
            devices.setdefault(device, []).extend(_apples_sign(one, file) for one in read_device_file(file))
    if not any(devices.values()):
        raise InputError("holds no acceleration, angular rate or orientation. Name the device's export.", str(paths[0]))
    starts = {device: min(one.time_s[0] for one in series) for device, series in devices.items() if series}
    first_end = min(max(one.time_s[-1] for one in devices[device]) for device in starts)
    # Devices whose clocks never overlap were not synchronised, so each is taken from its own start.
    shared = max(starts.values()) < first_end
    sensors: dict[str, dict[str, Series]] = {}
    for device, start_s in starts.items():
        for one in devices[device]:
            name = "_".join(filter(None, (device if len(starts) > 1 else "", one.sensor)))
            if one.kind in sensors.setdefault(name, {}) and one.kind not in ("quat", "linear_acc"):
                remedy = "Name one recording's files, or put each sensor's in a folder of its own."
                raise InputError(f"holds two {one.kind} signals for one sensor. {remedy}", str(paths[0]))
            sensors[name][one.kind] = one._replace(time_s=one.time_s - (min(starts.values()) if shared else start_s))
    start_s = float(min(starts.values()))
    return _joined(sensors, start_s if shared and start_s > UNIX_FROM_S else None)


def _files(path: TableSource, stack: ExitStack) -> Iterator[tuple[str, TableSource]]:
    """Each file of signals, with the name of the device that it belongs to."""
    if isinstance(path, MemoryTable):
        yield column_name(path.name), path
        return
    if path.suffix.lower() == ".zip":
        path = _unzipped(path, Path(stack.enter_context(tempfile.TemporaryDirectory())) / path.stem)
    if not path.is_dir():
        check_file(path)
        yield _device(path), path
        return
    found = sorted(
        file for depth in ("*", "*/*", "*/*/*") for file in path.glob(depth) if file.suffix.lower() in _SUFFIXES
    )
    if len(found) > MAX_FILES:
        raise InputError(f"holds {len(found)} tables, and the limit for one recording is {MAX_FILES}.", path)
    for file in found:
        if not _IGNORED.search(file.name) and file.stat().st_size and _holds_signals(file):
            yield _device(file), file


def _holds_signals(file: Path) -> bool:
    return file.suffix.lower() == ".gz" or is_sensor_table(file)


def _device(file: Path) -> str:
    """A file named after its signal shares a device with its folder. Other files are named after theirs."""
    address = re.search(r"_([0-9A-F]{12})_", file.name)
    by_signal = kind_of_file(file.stem) or file.stem.lower() in ("sensors", "raw data")
    name = address[1] if address else file.resolve().parent.name if by_signal else file.name.partition(".")[0]
    return column_name(re.sub(r"_\d{8}_\d{6}.*", "", name)).replace(".", "_")


def _unzipped(path: Path, folder: Path) -> Path:
    check_file(path, MAX_DATA_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member for member in archive.infolist() if Path(member.filename).suffix.lower() in TABLE_SUFFIXES
            ]
            size = sum(member.file_size for member in members)
            if len(members) > MAX_FILES or size > min(MAX_DATA_BYTES, 1e6 + MAX_ZIP_RATIO * path.stat().st_size):
                raise InputError(
                    f"unpacks to {len(members)} files of {size / 1e6:,.0f} MB, which is over the limit.", path
                )
            folder.mkdir()
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, RuntimeError, EOFError) as error:
        raise InputError(f"is not a readable zip file ({error}). Export it again.", path) from None
    return folder


def _apples_sign(one: Series, file: TableSource) -> Series:
    """Sensor Logger on an iPhone reverses accelerations, unless its standardisation is on."""
    if isinstance(file, MemoryTable):
        return one
    about = file.with_name("Metadata.csv")
    if file.stem.lower() in ("accelerometer", "gravity") and one.kind in ("linear_acc", "gravity") and about.is_file():
        row = next(csv.DictReader(read_text(about).lower().splitlines()), {})
        if row.get("platform") == "ios" and row.get("standardisation") != "true":
            return one._replace(values=-one.values)
    return one


def _joined(sensors: dict[str, dict[str, Series]], unix_start_s: float | None) -> Signals:
    every = [one for kinds in sensors.values() for one in kinds.values()]
    time_s = max(every, key=lambda one: len(one.time_s)).time_s
    step_s = usual_step_s(time_s)
    for one in every:
        # Where the fastest signal has dropped out, the others keep their own samples.
        alone = (
            np.isnan(resample(np.zeros((len(time_s), 1)), time_s, one.time_s)[:, 0])
            if one.time_s is not time_s
            else False
        )
        time_s = np.union1d(time_s, one.time_s[alone]) if np.sum(alone) * step_s > 0.5 else time_s
    names, columns = [], []
    for sensor, kinds in sensors.items():
        values = {
            kind: resample(continuous(one.values) if kind == "quat" else one.values, one.time_s, time_s)
            for kind, one in kinds.items()
        }
        if "acc" not in values and {"linear_acc", "gravity"} <= set(values):
            values["acc"] = values.pop("linear_acc") + values["gravity"]
        if "quat" in values:
            values["quat"] = _sensor_to_world(continuous(values["quat"]), values.get("acc"))
        for kind in (kind for kind in AXES if kind in values):
            names += channel_names(sensor, kind)
            columns.append(values[kind])
    if not columns:
        raise InputError("The sensor files hold gravity alone. Export acceleration or angular rate too.")
    first_s = float(time_s[0])
    return Signals(
        (time_s - first_s).round(7), tuple(names), np.hstack(columns), unix_start_s and unix_start_s + first_s
    )


def _sensor_to_world(quaternions: Array, acc: Array | None) -> Array:
    """Some devices, such as NGIMU, give the inverse rotation. Gravity tells which."""
    if acc is None:
        return quaternions
    inverse = quaternions * np.array([1, -1, -1, -1], np.float32)
    as_is, inverted = (known_median(dot(up_in_sensor(q), unit(acc))) for q in (quaternions, inverse))
    return inverse if inverted > 0.9 and 1 - inverted < (1 - as_is) / 3 else quaternions


def write_signals(path: Path, signals: Signals) -> None:
    table = pl.from_numpy(signals.values, list(signals.names)).fill_nan(None)
    write_table(table.insert_column(0, pl.Series("time_s", signals.time_s)), path)
