"""The keyword arguments that `train`, `evaluate` and `tabulate` share. `train` describes them."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from inspect import signature
from os import PathLike
from typing import TypedDict

from ergoscope.data.errors import InputError


class NetworkOptions(TypedDict, total=False):
    seed: int
    epochs: int | None
    backbone: str | None
    c3d_weights: str | PathLike[str] | None


class TrainingOptions(NetworkOptions, total=False):
    method: str
    streams: str | Sequence[str] | None
    video_features: str | None
    augment: str | None
    fusion: str | None
    node_features: str | None
    up: str | None


def refuse_unknown(function: Callable[..., object], given: Iterable[str], shared: type) -> None:
    """`function` takes its own parameters, and the keys of the TypedDict `shared`."""
    own = [name for name, one in signature(function).parameters.items() if one.kind != one.VAR_KEYWORD]
    known = [*own, *shared.__annotations__]
    for name in given:
        if name not in known:
            nearest = get_close_matches(name, known, 1)
            remedy = f"Did you mean “{nearest[0]}”?" if nearest else f"Choose from {', '.join(known)}."
            raise InputError(f"{function.__name__} has no option “{name}”. {remedy}")
