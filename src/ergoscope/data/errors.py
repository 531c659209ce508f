"""The error that bad input raises."""

from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message names the file, what was found and the remedy."""

    def __init__(self, problem: str, path: str | PathLike[str] | None = None) -> None:
        super().__init__(problem if path is None else f"{path}: {problem}")


class NoPersonError(InputError):
    """Footage in which nobody is found."""
