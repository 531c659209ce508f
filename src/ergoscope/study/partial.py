"""Building a result in a `.partial` folder, so that interrupted work never looks finished."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ergoscope.data.errors import InputError, NoPersonError

_MARK = ".unfinished"


class Workspace(NamedTuple):
    staged: Path
    """What is written here appears in the result, once all of it is written."""
    resumable: Path
    """What is written here outlives an interruption."""


def check_target(folder: Path, mark: str, what: str, overwrite: bool) -> bool:
    """Whether `folder` holds an earlier result, which has a file named `mark`. Refuses to replace anything unasked."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return False
    if not (folder / mark).is_file():
        raise InputError(f"exists and is not a {what}. Choose another name after -o.", folder)
    if not overwrite:
        raise InputError(f"already holds a {what}. Choose another name after -o, or add --overwrite.", folder)
    return True


@contextmanager
def building(folder: Path, outdated: Iterable[str] = ()) -> Iterator[Workspace]:
    """Move the staged files into `folder` at the end. Files of its own stay, except the `outdated` ones."""
    folder = folder.resolve()
    partial = folder.with_name(folder.name + ".partial")
    check_target(partial, _MARK, "folder of unfinished work", overwrite=True)
    space = Workspace(partial / "staged", partial / "resumable")
    space.resumable.mkdir(parents=True, exist_ok=True)
    (partial / _MARK).touch()
    shutil.rmtree(space.staged, ignore_errors=True)
    space.staged.mkdir()
    try:
        yield space
    except BaseException as error:
        shutil.rmtree(
            space.staged if any(space.resumable.iterdir()) and not isinstance(error, NoPersonError) else partial,
            ignore_errors=True,
        )
        raise
    if folder.exists():
        names = sorted(path.name for path in space.staged.iterdir())
        for name in set(outdated) - set(names):
            (folder / name).unlink(missing_ok=True)
        for name in names:
            (space.staged / name).replace(folder / name)
    else:
        space.staged.rename(folder)
    shutil.rmtree(partial)
