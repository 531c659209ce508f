"""The keyword arguments that `train`, `evaluate` and `tabulate` share. `train` describes them."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import wraps
from inspect import Parameter, signature
from os import PathLike
from typing import ParamSpec, TypedDict, TypeVar

from ergoscope.activity.interface import Options
from ergoscope.data.errors import InputError

_P = ParamSpec("_P")
_R = TypeVar("_R")
_DEFAULTS = {"method": Options.method, "seed": Options.seed}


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


def taking(shared: type) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """For a function with `**given: Unpack[shared]`: `help` shows those keywords, and any other is refused."""

    def decorate(function: Callable[_P, _R]) -> Callable[_P, _R]:
        declared = signature(function)
        known = {name: one for name, one in declared.parameters.items() if one.kind != one.VAR_KEYWORD}
        for name, kind in shared.__annotations__.items():
            known[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=kind)

        @wraps(function)
        def checked(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
            for name in keywords:
                if name not in known:
                    nearest = get_close_matches(name, known, 1)
                    remedy = f"Did you mean “{nearest[0]}”?" if nearest else f"Choose from {', '.join(known)}."
                    raise InputError(f"{function.__name__} has no option “{name}”. {remedy}")
            return function(*arguments, **keywords)

        checked.__signature__ = declared.replace(parameters=list(known.values()))  # type: ignore[attr-defined]
        return checked

    return decorate
