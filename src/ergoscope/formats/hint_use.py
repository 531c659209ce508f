"""What the user says of an input must take effect, or be refused."""

from os import PathLike

from ergoscope.data.errors import InputError
from ergoscope.formats.capture import Hints

_PURPOSES = {
    "units": ("--units", "files of 3D joints"),
    "up": ("--up", "files of 3D joints"),
    "height_m": ("--height", "video, 2D keypoints and joints without a unit"),
    "picture_size_px": ("--picture-size", "2D keypoints"),
    "frame_rate_hz": ("--frame-rate", "keypoints or joints that count frames"),
}


def refuse_hints(hints: Hints, found: str, source: str | PathLike[str], but: tuple[str, ...] = ()) -> None:
    """Any that is given, `but` those named. `found` says what the source is, such as "holds 3D joints"."""
    for name, (option, purpose) in _PURPOSES.items():
        if name not in but and getattr(hints, name):
            raise InputError(f"{found}, and {option} is for {purpose}. Leave it out.", source)


def refuse_frame_rate(hints: Hints, source: str) -> None:
    refuse_hints(Hints(frame_rate_hz=hints.frame_rate_hz), "has its own times", source)
