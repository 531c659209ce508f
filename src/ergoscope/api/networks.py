"""`ergoscope models`."""

from os import PathLike
from pathlib import Path

from ergoscope.data import progress
from ergoscope.pose import weights


def models(folder: str | PathLike[str] | None = None) -> Path:
    """Download the pose networks unless they are there, and return their folder."""
    folder = Path(folder) if folder else weights.models_folder()
    if weights.missing(folder):
        progress.report("Downloading the pose networks (35 MB, once)", 0)
        weights.fetch(folder)
    return folder
