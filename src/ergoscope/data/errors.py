"""The error that bad input raises."""

from collections.abc import Collection
from difflib import get_close_matches
from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message names the file, what was found and the remedy."""

    def __init__(self, problem: str, path: str | PathLike[str] | None = None) -> None:
        super().__init__(problem if path is None else f"{path}: {problem}")


class NoPersonError(InputError):
    """Footage in which nobody is found."""


def unknown_name(name: str, known: Collection[str]) -> str:
    """The message for an entry or option that does not exist."""
    near = get_close_matches(name, known, 1)
    remedy = f"Did you mean {near[0]}?" if near else f"The names are {', '.join(known)}."
    return f"“{name}” is not a known name. {remedy}"
