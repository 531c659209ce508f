"""Checking the options that several commands share."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.quantities import stature_m
from ergoscope.formats.capture import AXES, UNITS_M, Hints

PathName = str | PathLike[str]


def choice(option: str, value: str, allowed: Collection[str]) -> str:
    if value.lower() not in allowed:
        raise InputError(f"--{option} cannot be “{value}”. Choose from {', '.join(allowed)}.")
    return value.lower()


def hints(units: str | None, up: str | None, height: str | float | None) -> Hints:
    return Hints(
        units and choice("units", units, UNITS_M),
        up and choice("up", up.removeprefix("+"), AXES),
        None if height is None else stature_m(height),
    )


def rate_hz(rate: str | float | None) -> float | None:
    if rate is None:
        return None
    try:
        value = float(str(rate).lower().removesuffix("hz").replace("all", "inf").replace(",", "."))
    except ValueError:
        value = 0
    if not value >= 0.5:
        raise InputError(f"--rate cannot be “{rate}”. Give frames per second, from 0.5 up, or all.")
    return value


def paths(names: PathName | Sequence[PathName] | None) -> list[Path]:
    return [Path(names)] if isinstance(names, str | PathLike) else [Path(name) for name in names or ()]


def names(given: str | Sequence[str] | None) -> list[str]:
    """A list, or names with commas between them."""
    return [name.strip() for name in (given.split(",") if isinstance(given, str) else given or ()) if name.strip()]


def new_file(name: PathName, suffixes: Sequence[str], overwrite: bool) -> Path:
    path = Path(name)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot be written. Name a file that ends in {' or '.join(suffixes)}.", path)
    if path.exists() and not overwrite:
        raise InputError("exists. Choose another name after -o, or add --overwrite.", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
