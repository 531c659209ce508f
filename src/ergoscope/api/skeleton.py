"""`ergoscope.Skeleton`."""

import re
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ergoscope.data import skeleton as data
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.keywords import taking
from ergoscope.formats.arrays import NAME, read_array
from ergoscope.pipeline import options
from ergoscope.pipeline.skeletons import in_3d


class Skeleton(data.Skeleton):
    """One person's joints over time, in metres, right-handed, with z up. Make one with `from_array`.

    Parameters
    ----------
    time_s : ndarray of shape (frames,)
        Seconds, strictly rising.
    position_m : ndarray of shape (frames, joints, 3)
        Metres. An unknown position is NaN. `joint(name)` gives one joint's.
    confidence : ndarray of shape (frames, joints)
        From 0 to 1. A joint under 0.5 counts as unknown in scores.
    angle_error_deg : ndarray of shape (frames, angles), optional
        The expected error of each angle in degrees, for a skeleton from one camera.
    person : int, default 1
        The person's number.
    notes : tuple of str
        What was assumed in reading it. The report repeats them.

    Examples
    --------
    >>> import ergoscope
    >>> names = ["left_shoulder", "right_shoulder", "left_hip", "right_hip"]
    >>> pose = [[0.3, 0.2, 1.3], [0.3, -0.2, 1.3], [0, 0.1, 0.9], [0, -0.1, 0.9]]
    >>> skeleton = ergoscope.Skeleton.from_array(pose, joints=names)
    >>> skeleton
    <Skeleton of person 1: 1 frame, 4 joints>
    >>> skeleton.joint("left_knee").tolist()
    [[nan, nan, nan]]
    """

    @classmethod
    @taking()
    def from_array(
        cls,
        xyz: ArrayLike,
        joints: str | Sequence[str],
        rate_hz: float | None = None,
        *,
        time_s: ArrayLike | None = None,
        confidence: ArrayLike | None = None,
        units: str | None = None,
        up: str | None = None,
        height: str | float | None = None,
        picture_size: tuple[int, int] | str | None = None,
    ) -> Self:
        """Make a skeleton from 3D joints, or from any pose network's 2D keypoints.

        Parameters
        ----------
        xyz : array-like of shape (frames, joints, 3) or (joints, 3)
            Positions in metres with z up, unless `units` and `up` say otherwise. With `picture_size`, (x, y) or
            (x, y, confidence), in pixels or from 0 to 1, from the top left corner. NaN, and a point that is all zeros,
            is unknown. It is not changed.
        joints : str or sequence of str
            A name for each joint, such as "left_shoulder" or "LKnee", or a layout: "coco", "halpe", "mediapipe",
            "h36m" or "openpose". Both shoulders and both hips are required. The nose and ears give the neck.
        rate_hz : float, optional
            Frames per second. More than one frame needs this or `time_s`.
        time_s : array-like of shape (frames,), optional
            Each frame's time in seconds, rising.
        confidence : array-like of shape (frames, joints), optional
            From 0 to 1. A 3D joint or a MediaPipe landmark counts as seen from 0.5, and other 2D keypoints from 0.3.
        units : {"m", "cm", "mm", "in"}, optional
            Of 3D joints.
        up : {"x", "y", "z", "-x", "-y", "-z"}, optional
            The axis that points against gravity, for 3D joints.
        height : str or float, optional
            The person's, such as "175cm" or 1.75. It scales 2D keypoints, for which the default is 1.70 m, and 3D
            joints that have no unit.
        picture_size : (int, int), optional
            Width and height in pixels. It marks the array as 2D keypoints.

        Returns
        -------
        Skeleton
            Its `notes` say what was assumed.

        Raises
        ------
        InputError
            If the array does not fit `joints`, or plainly has other units or axes than were given.

        Examples
        --------
        >>> import ergoscope
        >>> import numpy as np
        >>> names = ["left_shoulder", "right_shoulder", "left_hip", "right_hip"]
        >>> pose_mm = [[200, 1400, 50], [-200, 1400, 50], [100, 900, 0], [-100, 900, 0]]
        >>> xyz = np.tile(pose_mm, (61, 1, 1))
        >>> skeleton = ergoscope.Skeleton.from_array(xyz, joints=names, rate_hz=30, units="mm", up="y")
        >>> skeleton
        <Skeleton of person 1: 61 frames over 2.0 s, 4 joints>
        >>> skeleton.notes
        ('Lengths are in mm. Up is y.',)

        2D keypoints go through the 2D-to-3D network, which needs no download:

        >>> xy = [[1040, 300], [880, 300], [1010, 550], [910, 550]]
        >>> ergoscope.Skeleton.from_array(xy, joints=names, picture_size=(1920, 1080)).from_camera
        True
        """
        try:
            hints = options.hints(units, up, height, picture_size, rate_hz)
            found = read_array(xyz, joints, time_s, confidence, hints)
        except InputError as error:
            raise InputError(re.sub(r"--([a-z-]+)", _as_keyword, str(error))) from None
        if isinstance(found, Keypoints):
            found = _in_every_frame(in_3d(found, hints, NAME)[0], found.time_s)
        return cls(**vars(found))


def _as_keyword(option: re.Match[str]) -> str:
    return "rate_hz=" if option[1] == "frame-rate" else f"{option[1].replace('-', '_')}="


def _in_every_frame(skeleton: data.Skeleton, time_s: Array) -> data.Skeleton:
    """Unknown in the frames that do not show the person, so that frames keep their numbers and time its length."""
    frames = np.searchsorted(time_s, skeleton.time_s)

    def spread(values: Array, blank: float) -> Array:
        whole = np.full((len(time_s), *values.shape[1:]), blank, values.dtype)
        whole[frames] = values
        return whole

    assert skeleton.angle_error_deg is not None
    position_m, error_deg = spread(skeleton.position_m, np.nan), spread(skeleton.angle_error_deg, np.nan)
    return data.Skeleton(time_s, position_m, spread(skeleton.confidence, 0), error_deg, notes=skeleton.notes)
