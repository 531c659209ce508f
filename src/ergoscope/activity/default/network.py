"""A small dilated network over time. The same code runs on NumPy arrays and, in training, on torch tensors."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

DILATIONS = (1, 2, 4, 8, 16, 32, 1, 3)
REACH = sum(DILATIONS)
Tensor = Any


class Operations(NamedTuple):
    normalise: Callable[[Tensor], Tensor]
    with_neighbours: Callable[[Tensor, int], Tensor]
    """Each step beside those `dilation` before and after it; zeros past the ends."""
    rectify: Callable[[Tensor], Tensor]
    linear: Callable[[Tensor, Tensor, Tensor], Tensor]


def _with_neighbours(values: Tensor, dilation: int) -> Tensor:
    padded = np.zeros((len(values) + 2 * dilation, values.shape[1]), values.dtype)
    padded[dilation:-dilation] = values
    return np.hstack([padded[: -2 * dilation], values, padded[2 * dilation :]])


NUMPY = Operations(
    lambda values: (values - values.mean(-1, keepdims=True)) / np.sqrt(values.var(-1, keepdims=True) + 1e-5),
    _with_neighbours,
    lambda values: values.clip(min=0),
    lambda values, weight, bias: values @ weight.T + bias,
)


def forward(weights: Mapping[str, Tensor], steps: Tensor, do: Operations = NUMPY) -> Tensor:
    """Logits for each of the (steps, features)."""

    def layer(name: str, values: Tensor) -> Tensor:
        return do.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])

    hidden = layer("input", steps)
    for index, dilation in enumerate(DILATIONS):
        hidden = hidden + do.rectify(layer(str(index), do.with_neighbours(do.normalise(hidden), dilation)))
    return layer("output", do.normalise(hidden))
