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
    from ergoscope.api.analysis import assess as assess
    from ergoscope.api.analysis import rescore as rescore
    from ergoscope.api.calculators import calculate as calculate
    from ergoscope.api.calculators import niosh as niosh
    from ergoscope.api.classifier import Classifier as Classifier
    from ergoscope.api.conversion import convert as convert
    from ergoscope.api.demo_job import demo as demo
    from ergoscope.api.evaluation import evaluate as evaluate
    from ergoscope.api.exports import compare as compare
    from ergoscope.api.exports import export as export
    from ergoscope.api.learning import predict as predict
    from ergoscope.api.learning import train as train
    from ergoscope.api.metrics import timeline_metrics as timeline_metrics
    from ergoscope.api.papers import images as images
    from ergoscope.api.papers import tabulate as tabulate
    from ergoscope.api.result import Result as Result
    from ergoscope.api.skeleton import Skeleton as Skeleton
    from ergoscope.batches.running import batch as batch
    from ergoscope.pipeline.networks import models as models
    from ergoscope.station.nodes import node as node
    from ergoscope.station.running import live as live
    from ergoscope.web.server import review as review
else:
    _NAMES = {
        "activity.model": ("Model",),
        "api.analysis": ("analyze", "assess", "rescore"),
        "api.calculators": ("calculate", "niosh"),
        "api.classifier": ("Classifier",),
        "api.conversion": ("convert",),
        "api.demo_job": ("demo",),
        "api.evaluation": ("evaluate",),
        "api.exports": ("compare", "export"),
        "api.learning": ("predict", "train"),
        "api.metrics": ("timeline_metrics",),
        "api.papers": ("images", "tabulate"),
        "api.result": ("Result",),
        "api.skeleton": ("Skeleton",),
        "batches.running": ("batch",),
        "pipeline.networks": ("models",),
        "station.nodes": ("node",),
        "station.running": ("live",),
        "web.server": ("review",),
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
