"""`ergoscope convert`."""

from collections.abc import Sequence
from pathlib import Path

from ergoscope.api import options
from ergoscope.api.options import PathName
from ergoscope.data.errors import InputError
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.formats.skeletons import read_skeletons


def convert(
    inputs: PathName | Sequence[PathName],
    output: PathName,
    *,
    units: str | None = None,
    up: str | None = None,
    height: str | float | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a skeleton file as a plain table, in metres with z up."""
    paths, target = options.paths(inputs), options.new_file(output, (".parquet", ".csv"), overwrite)
    if len(paths) != 1:
        raise InputError(f"{len(paths)} files were named. Convert one skeleton file at a time.")
    write_skeletons(target, read_skeletons(paths[0], options.hints(units, up, height))[0])
    return target
