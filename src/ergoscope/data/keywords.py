"""Keyword arguments that several functions share, declared once as a TypedDict."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import ParamSpec, TypeVar

from ergoscope.data.errors import InputError, unknown_name

_P = ParamSpec("_P")
_R = TypeVar("_R")


def taking(shared: type | None = None, **defaults: object) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """An unknown keyword raises `InputError`. With `**given: Unpack[shared]`, `help` shows those keywords too."""

    def decorate(function: Callable[_P, _R]) -> Callable[_P, _R]:
        declared = signature(function)
        known = {name: one for name, one in declared.parameters.items() if one.kind != one.VAR_KEYWORD}
        for name, kind in shared.__annotations__.items() if shared else ():
            known[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=defaults.get(name), annotation=kind)

        @wraps(function)
        def checked(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
            for name in keywords:
                if name not in known:
                    raise InputError(unknown_name(name, known))
            return function(*arguments, **keywords)

        checked.__signature__ = declared.replace(parameters=list(known.values()))  # type: ignore[attr-defined]
        return checked

    return decorate
