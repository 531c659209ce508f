"""What every recogniser provides, and the pieces that they share.

A recogniser is a module with `fit(examples, classes, options) -> Trained` and
`predict(trained, example) -> Prediction`. Users choose one with `--method`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.series import usual_step_s
from ergoscope.data.signals import Signals

if TYPE_CHECKING:
    from ergoscope.activity.sensor_windows import SensorWindows

UNKNOWN, NOVEL = -1, -2
"""In place of a class: nothing can be said, and the time is unlike any class."""

_MODULES = {"default": "default.method", "sparse-network": "sparse.method"}
_MODULES |= dict.fromkeys(("ed-tcn", "d-tcn", "bilstm", "svm", "ms-tcn"), "parsa.method")
_MODULES |= dict.fromkeys(("frequency-cnn", "orientation-cnn", "frame-cnn", "clip-cnn", "four-modal"), "tao.method")
RECOGNISERS = tuple(_MODULES)


@dataclass(frozen=True)
class Options:
    method: str = "default"
    seed: int = 0
    epochs: int | None = None
    video_features: str = "pose"
    backbone: str = "resnet18.a1_in1k"
    c3d_weights: str | None = None
    augment: str = "kinematic"
    fusion: str = "average"
    node_features: str = "statistics"


@dataclass
class Trained:
    """All that a method has learned: JSON and arrays, so that nothing is pickled."""

    settings: dict[str, Any] = field(default_factory=dict)
    tensors: dict[str, Array] = field(default_factory=dict)

    def __repr__(self) -> str:
        size_mb = sum(values.nbytes for values in self.tensors.values()) / 1e6
        return f"<Trained: {len(self.settings)} settings, {len(self.tensors)} tensors, {size_mb:.1f} MB>"

    def put(self, prefix: str, tensors: dict[str, Array]) -> None:
        self.tensors |= {f"{prefix}/{name}": values for name, values in tensors.items()}

    def get(self, prefix: str) -> dict[str, Array]:
        return {
            name[len(prefix) + 1 :]: values for name, values in self.tensors.items() if name.startswith(f"{prefix}/")
        }


class Prediction(NamedTuple):
    edges_s: Array
    """One more than there are steps."""
    classes: Array
    confidence: Array


class Recogniser(Protocol):
    def fit(self, examples: Sequence[Example], classes: Sequence[str], options: Options) -> Trained: ...

    def predict(self, trained: Trained, example: Example) -> Prediction: ...


class BatchRecogniser(Protocol):
    """A recogniser on windows that are cut already. `truth` numbers the classes from 0, and leaves none out."""

    def fit(self, windows: "SensorWindows", truth: Array, groups: Array, options: Options) -> Trained: ...

    def probabilities(self, trained: Trained, windows: "SensorWindows") -> Array: ...


def recogniser_named(name: str) -> Recogniser:
    return import_module(f"ergoscope.activity.{_MODULES[name]}")


def batch_recogniser_named(name: str) -> BatchRecogniser:
    """The module `batch` beside a recogniser."""
    return import_module(f"ergoscope.activity.{_MODULES[name].removesuffix('method')}batch")


def steps(example: Example, hop_s: float) -> tuple[Array, Array]:
    """The edges of even steps over a recording, and the time at which each step is sampled."""
    start_s, end_s = example.span_s
    edges_s = start_s + hop_s * np.arange(max(1, round((end_s - start_s) / hop_s)) + 1)
    edges_s[-1] = end_s
    return edges_s, edges_s[:-1] + max(0, hop_s - sample_step_s([example])) / 2


def classes_at(example: Example, classes: Sequence[str], time_s: Array) -> Array:
    numbers = [classes.index(segment.label) if segment.label in classes else UNKNOWN for segment in example.labels]
    return np.array([*numbers, UNKNOWN])[example.labels.index_at(time_s)]


def sample_step_s(examples: Sequence[Example]) -> float:
    """The usual step of the fastest input."""
    fastest = [min((usual_step_s(data.time_s) for data in one.timed.values()), default=0.04) for one in examples[:50]]
    return float(f"{np.median(fastest):.4g}")


def durations_by_class(examples: Sequence[Example], classes: Sequence[str]) -> list[Array]:
    segments = [segment for example in examples for segment in example.labels]
    return [np.array([s.end_s - s.start_s for s in segments if s.label == label]) for label in classes]


def layout(examples: Sequence[Example]) -> dict[str, list[str]]:
    """Each input that any example has, with every column that any has."""
    found: dict[str, dict[str, None]] = {}
    for example in examples:
        for name, data in example.timed.items():
            found.setdefault(name, {}).update(dict.fromkeys(data.names if isinstance(data, Signals) else ()))
    return {name: list(columns) for name, columns in found.items()}


def by_sensor(names: Sequence[str]) -> dict[str, list[str]]:
    sensors: dict[str, list[str]] = {}
    for name in names:
        sensors.setdefault(name.rpartition(".")[0], []).append(name)
    return sensors


def are_clips(examples: Sequence[Example]) -> bool:
    """Whether each recording is one short action, rather than a stream of them."""
    lone = [len(one.labels) == 1 and np.ptp(one.span_s) <= 20 for one in examples]
    return bool(np.mean(lone) > 0.9)


def softmax(logits: Array) -> Array:
    """Not SciPy's, whose import takes longer than labelling a short recording."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
