"""The keyword arguments that `train`, `evaluate` and `tabulate` share. `train` describes them."""

from collections.abc import Sequence
from os import PathLike
from typing import TypedDict

from ergoscope.activity.interface import Options

DEFAULTS = {"method": Options.method, "seed": Options.seed}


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
