"""`ergoscope convert`."""

from collections.abc import Sequence
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.formats.hint_use import refuse_hints
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.registry import format_of
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.formats.skeletons import read_poses
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.skeletons import in_3d


@taking()
def convert(
    inputs: PathName | Sequence[PathName],
    output: PathName,
    *,
    units: str | None = None,
    up: str | None = None,
    height: str | float | None = None,
    picture_size: str | tuple[int, int] | None = None,
    frame_rate: float | str | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a skeleton file, 2D keypoints, or one device's files, folder or zip, as a plain table in standard units.

    Parameters
    ----------
    inputs : path or sequence of paths
        One skeleton file, one file or folder of 2D keypoints, or the files of one recording by wearables.
    output : path
        A file that ends in .parquet or .csv. Joints are written in metres with z up, and sensors in m/s² and rad/s.
    units : {"m", "cm", "mm", "in"}, optional
        Of a skeleton file, if they cannot be judged from the body's size.
    up : {"x", "y", "z", "-x", "-y", "-z"}, optional
        Of a skeleton file, if it cannot be judged from the posture.
    height : str or float, optional
        The person's, such as "175cm", for 2D keypoints and for files without a unit. The default is 1.70 m.
    picture_size : (int, int) or str, optional
        Width and height in pixels, for 2D keypoints.
    frame_rate : float, optional
        Frames per second, for a file that counts frames.
    overwrite : bool, default False
        Whether to replace `output`.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("demo")
    >>> table = ergoscope.convert("demo/skeleton.parquet", "joints.csv")
    >>> table.read_text().split(",")[:3]
    ['time_s', 'person', 'neck_x']
    """
    paths, target = options.paths(inputs), options.new_file(output, (".parquet", ".csv"), overwrite)
    hints = options.hints(units, up, height, picture_size, frame_rate)
    if paths and (found := format_of(paths[0])).kind == "wearables":
        refuse_hints(hints, "holds wearables", paths[0])
        write_signals(target, found.read(paths))
        return target
    if len(paths) != 1:
        raise InputError(f"{len(paths)} files were named. Convert one skeleton file at a time.")
    write_skeletons(target, in_3d(read_poses(paths[0], hints), hints, str(paths[0])))
    return target
