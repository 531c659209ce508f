"""`ergoscope convert`."""

from collections.abc import Sequence
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.formats.imu.reader import is_sensor_source, read_sensors, write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.formats.skeletons import is_skeleton_table, read_skeletons
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName


def convert(
    inputs: PathName | Sequence[PathName],
    output: PathName,
    *,
    units: str | None = None,
    up: str | None = None,
    height: str | float | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a skeleton file, or one device's files, folder or zip, as a plain table in standard units."""
    paths, target = options.paths(inputs), options.new_file(output, (".parquet", ".csv"), overwrite)
    if is_sensor_source(paths[0]) and not is_skeleton_table(paths[0]):
        write_signals(target, read_sensors(paths))
        return target
    if len(paths) != 1:
        raise InputError(f"{len(paths)} files were named. Convert one skeleton file at a time.")
    write_skeletons(target, read_skeletons(paths[0], options.hints(units, up, height))[0])
    return target
