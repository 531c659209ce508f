"""The list of assessment methods: whatever lies in `methods/`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ergoscope.assessments import methods as folder
from ergoscope.assessments.method import Method
from ergoscope.assessments.posture.method import PostureMethod
from ergoscope.data.errors import InputError, unknown_name


@cache
def methods() -> tuple[Method, ...]:
    names = [module.name for module in iter_modules(folder.__path__)]
    found: list[Method] = [import_module(f"{folder.__name__}.{name}").METHOD for name in names]
    return tuple(sorted(found, key=lambda method: (method.order, method.name)))


def posture_methods() -> list[PostureMethod]:
    """Those that score every frame, and have a worksheet for it."""
    return [method for method in methods() if isinstance(method, PostureMethod)]


def calculators() -> dict[str, Method]:
    return {method.name: method for method in methods() if method.calculator}


def calculator_named(name: str) -> Method:
    known, name = calculators(), str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if name not in known:
        raise InputError(unknown_name(name, known))
    return known[name]
