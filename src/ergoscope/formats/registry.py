"""What a path is. Everything that takes recordings asks here.

Readers are named and not imported, because some take longer to load than a short file takes to score.
"""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from ergoscope.data.errors import InputError
from ergoscope.data.media import CAMERA_PHOTO_SUFFIXES, PHOTO_SUFFIXES, VIDEO_SUFFIXES
from ergoscope.formats.files import TABLE_SUFFIXES, check_file

if TYPE_CHECKING:
    from ergoscope.formats.tables import TableSource

FOLDER, DATA_FRAME = "<folder>", "<data frame>"
_TABLES = (*TABLE_SUFFIXES, DATA_FRAME)


@dataclass(frozen=True)
class Format:
    kind: Literal["footage", "skeleton", "wearables", "features"]
    suffixes: tuple[str, ...]
    reader: str = ""
    """`module:function` in this package. A skeleton's takes the source and the user's `Hints`, and returns a `Capture`
    for each person, or 2D `Keypoints`. Wearables' takes a list of sources, and that of features one; both return
    `Signals`."""
    test: str = ""
    """Likewise: a function that tells from the content, where the ending does not."""
    in_batches: bool = True
    """Whether a batch takes such files unasked. It takes any that its manifest names."""
    counts_frames: bool = False
    """Whether its reader takes the user's frame rate. For any other format, that is refused."""

    def read(self, *arguments: object) -> Any:
        return resolve_name(f"{__package__}.{self.reader}")(*arguments)

    def accepts(self, source: "TableSource") -> bool:
        return not self.test or resolve_name(f"{__package__}.{self.test}")(source)


FORMATS = (
    Format("footage", (*VIDEO_SUFFIXES, *CAMERA_PHOTO_SUFFIXES)),
    Format("footage", PHOTO_SUFFIXES, in_batches=False),
    Format("skeleton", (".bvh",), "bvh:read_bvh"),
    Format("skeleton", (".mvnx",), "mvnx:read_mvnx"),
    Format("skeleton", (".trc",), "trc:read_trc"),
    Format("skeleton", (".c3d",), "c3d:read_c3d"),
    Format("skeleton", (".json",), "openpose:read_openpose", in_batches=False, counts_frames=True),
    Format(
        "skeleton",
        (FOLDER,),
        "openpose:read_openpose",
        "openpose:is_openpose_folder",
        in_batches=False,
        counts_frames=True,
    ),
    Format("skeleton", (".parquet",), "skeleton_table:read_our_skeletons", "skeleton_table:is_ours"),
    Format("skeleton", _TABLES, "skeleton_table:read_joint_table", "skeleton_table:is_joint_table"),
    Format("wearables", (".zip", ".gz"), "imu.reader:read_sensors"),
    Format("wearables", (FOLDER, ".dat", ".mat"), "imu.reader:read_sensors", in_batches=False),
    Format("wearables", _TABLES, "imu.reader:read_sensors", "imu.reader:is_sensor_table"),
    Format(
        "skeleton",
        _TABLES,
        "landmark_table:read_landmark_table",
        "landmark_table:is_landmark_table",
        counts_frames=True,
    ),
    Format("features", _TABLES, "features:read_features", "features:is_feature_table"),
    Format("skeleton", TABLE_SUFFIXES, "kinect:read_kinect", "kinect:is_kinect_table"),
    Format("skeleton", _TABLES, "skeleton_table:read_joint_table"),
)
"""The first that fits wins. The last says what a table of no known kind lacks."""
FOOTAGE_SUFFIXES = frozenset(suffix for one in FORMATS if one.kind == "footage" for suffix in one.suffixes)


def format_of(source: "TableSource") -> Format:
    """By the ending and, where that is not enough, the content. Any other file is left to the video decoder."""
    if isinstance(source, Path) and not source.is_dir():
        check_file(source)
    return next((one for one in _candidates(source) if one.accepts(source)), FORMATS[0])


def skeleton_format(source: "TableSource") -> Format:
    """For a source that has to hold joints. A file of another ending, such as .gz, is tried as a table."""
    found = format_of(source)
    if found.kind == "skeleton":
        return found
    if isinstance(source, Path) and (source.is_dir() or source.suffix.lower() in FOOTAGE_SUFFIXES):
        raise InputError("is not a skeleton file. Give BVH, TRC, C3D, MVNX, OpenPose's JSON or a table.", source)
    return next(one for one in FORMATS if one.kind == "skeleton" and ".csv" in one.suffixes and one.accepts(source))


def is_table(source: "TableSource") -> bool:
    return FORMATS[-1] in _candidates(source)


def is_footage(path: Path) -> bool:
    """Whether `path` goes to the video decoder. No file is opened."""
    return all(one.kind == "footage" for one in _candidates(path))


def is_listed_in_batches(path: Path) -> bool:
    """No file is opened."""
    return any(one.in_batches for one in _candidates(path))


def _candidates(source: "TableSource") -> list[Format]:
    suffix = DATA_FRAME if not isinstance(source, Path) else FOLDER if source.is_dir() else source.suffix.lower()
    return [one for one in FORMATS if suffix in one.suffixes]
