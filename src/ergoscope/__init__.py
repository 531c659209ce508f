"""Ergoscope: what a worker does, and how much it strains them.

Every command has a function of the same name here:

>>> import ergoscope
>>> summary = ergoscope.analyze("lift.mp4", "lift", load="12kg")  # doctest: +SKIP
"""

from importlib import import_module
from typing import Any

from ergoscope.data.errors import InputError

__version__ = "0.1.0"

_HOMES = {
    "analyze": "analysis",
    "demo": "demonstration",
    "rescore": "outputs",
    "convert": "conversion",
    "models": "networks",
}
_HOMES |= {
    "train": "learning",
    "predict": "learning",
    "evaluate": "evaluation",
    "tabulate": "papers",
    "images": "papers",
}
_HOMES |= {"niosh": "calculators", "compare": "comparison", "export": "exports", "batch": "batches"}
_HOMES |= {"live": "..web.station", "node": "nodes", "review": "..web.server"}
__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    """Load a function when it is first used, so that `ergoscope --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'ergoscope' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name] if "." in _HOMES[name] else f".{_HOMES[name]}", "ergoscope.api"), name)


def __dir__() -> list[str]:
    return __all__
