"""`ergoscope models`."""

from os import PathLike
from pathlib import Path

from ergoscope.data import progress
from ergoscope.pose import weights


def warm_up(path: Path, exact: bool) -> None:
    """For a video, start compiling the networks, so that it overlaps with loading the rest of the program."""
    if path.suffix.lower() in (".mp4", ".mov", ".mkv", ".avi", ".jpg") and not weights.missing(weights.models_folder()):
        from ergoscope.pose.people import load_networks

        load_networks(weights.models_folder(), exact)


def models(folder: str | PathLike[str] | None = None) -> Path:
    """Download the pose networks unless they are there, and return their folder."""
    folder = Path(folder) if folder else weights.models_folder()
    if weights.missing(folder):
        progress.report("Downloading the pose networks (35 MB, once)", 0)
        weights.fetch(folder)
    return folder
