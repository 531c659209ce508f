"""`ergoscope models`."""

from os import PathLike
from pathlib import Path

from ergoscope.data import progress
from ergoscope.formats.registry import is_footage
from ergoscope.pose import weights


def warm_up(path: Path, exact: bool) -> None:
    """For a video, start compiling the networks, so that it overlaps with loading the rest of the program."""
    if is_footage(path) and path.is_file() and not weights.missing(weights.models_folder()):
        from ergoscope.pose.people import load_networks

        load_networks(weights.models_folder(), exact)


def models(folder: str | PathLike[str] | None = None) -> Path:
    """Download the pose networks unless they are there, and return their folder.

    Only videos and photos need them, and the first one that is analysed downloads them too.

    Parameters
    ----------
    folder : path, optional
        Where to keep them (35 MB). The default is `ERGOSCOPE_MODELS` if that is set, or else the user's cache.

    Returns
    -------
    Path
        The folder. Copy it to a computer without a network, and point `ERGOSCOPE_MODELS` at it there.

    Examples
    --------
    >>> import ergoscope
    >>> ergoscope.models("networks").name  # doctest: +SKIP
    'networks'
    """
    folder = Path(folder) if folder else weights.models_folder()
    if weights.missing(folder):
        progress.report("Downloading the pose networks (35 MB, once)", 0)
        weights.fetch(folder)
    return folder
