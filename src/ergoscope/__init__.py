"""Ergoscope: what a worker does, and how much it strains them.

Every command has a function of the same name here. `assess`, `Skeleton`, `Classifier` and `timeline_metrics` work in
memory. Bad input raises `InputError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ergoscope.data.errors import InputError as InputError

__version__ = "0.2.0"

if TYPE_CHECKING:
    from ergoscope.activity.model import Model as Model
    from ergoscope.api.analysis import analyze as analyze
else:
    _NAMES = {
        "activity.model": ("Model",),
        "api.analysis": ("analyze",),
        "api.demonstration": ("demo",),
        "pipeline.outputs": ("rescore",),
        "api.conversion": ("convert",),
        "pipeline.networks": ("models",),
        "api.skeleton": ("Skeleton",),
        "api.learning": ("train", "predict"),
        "api.evaluation": ("evaluate",),
        "api.papers": ("tabulate", "images"),
        "api.classifier": ("Classifier",),
        "api.metrics": ("timeline_metrics",),
        "api.calculators": ("niosh",),
        "api.comparison": ("compare",),
        "pipeline.exports": ("export",),
        "batches.running": ("batch",),
        "web.station": ("live",),
        "web.server": ("review",),
        "station.nodes": ("node",),
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = ["InputError", *_MODULES]

    def __getattr__(name: str) -> object:
        """Load a name when it is first used, so that `ergoscope --help` answers at once."""
        if name not in _MODULES:
            raise AttributeError(f"module 'ergoscope' has no attribute {name!r}")
        return getattr(import_module(f"ergoscope.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
