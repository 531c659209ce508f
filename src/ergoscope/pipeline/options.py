"""Checking the options that several commands share."""

import re
from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.quantities import stature_m
from ergoscope.formats.capture import AXES, UNITS_M, Hints

PathName = str | PathLike[str]


def choice(option: str, value: str, allowed: Collection[str]) -> str:
    if str(value).lower() not in allowed:
        raise InputError(f"--{option} cannot be “{value}”. Choose from {', '.join(allowed)}.")
    return value.lower()


def hints(
    units: str | None,
    up: str | None,
    height: str | float | None,
    picture_size: str | Sequence[int] | None = None,
    frame_rate: str | float | None = None,
) -> Hints:
    return Hints(
        units and choice("units", units, UNITS_M),
        None if up in (None, "") else choice("up", str(up).removeprefix("+"), AXES),
        None if height is None else stature_m(height),
        None if picture_size is None else _picture_size_px(picture_size),
        None if frame_rate is None else _frame_rate_hz(frame_rate),
    )


def _picture_size_px(size: str | Sequence[int]) -> tuple[int, int]:
    text = "x".join(map(str, size)) if isinstance(size, Iterable) and not isinstance(size, str) else str(size)
    found = re.fullmatch(r"\s*(\d{2,5})(?:\.0)?\s*[x×*, ]\s*(\d{2,5})(?:\.0)?\s*", text.lower())
    if not found or min(int(found[1]), int(found[2])) < 10:
        raise InputError(f"--picture-size cannot be “{text:.40}”. Give the width and height in pixels, like 1920x1080.")
    return int(found[1]), int(found[2])


def _frame_rate_hz(rate: str | float) -> float:
    if not 0.01 <= (value := _hertz(rate)) <= 10_000:
        raise InputError(f"--frame-rate cannot be “{rate}”. Give frames per second, from 0.01 to 10,000.")
    return value


def _hertz(rate: str | float) -> float:
    """0 for what is not a rate."""
    try:
        return float(str(rate).lower().removesuffix("hz").removesuffix("fps").replace("all", "inf").replace(",", "."))
    except ValueError:
        return 0


def rate_hz(rate: str | float | None) -> float | None:
    if rate is None:
        return None
    if not (value := _hertz(rate)) >= 0.5:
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
