"""Where costly features are kept between runs. They hold numbers only, never pictures."""

import hashlib
import os
from pathlib import Path

import platformdirs

from ergoscope import __version__

FOLDER_SETTING = "ERGOSCOPE_CACHE"


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cache_path(source: Path, recipe: object, suffix: str) -> Path:
    """The place for what `recipe` makes of the file `source`."""
    folder = Path(
        os.environ.get(FOLDER_SETTING) or platformdirs.user_cache_path("ergoscope", appauthor=False) / "features"
    )
    folder.mkdir(parents=True, exist_ok=True)
    return folder / (hashlib.sha256(repr((__version__, file_hash(source), recipe)).encode()).hexdigest()[:32] + suffix)
