"""What the papers' networks share: the device, a training loop, and weights as arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ergoscope.data import progress
from ergoscope.data.arrays import Array
from ergoscope.data.extras import needs

torch = needs("torch")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def tensor(values: Array) -> Any:
    return torch.from_numpy(np.ascontiguousarray(values)).to(DEVICE)


def weights_of(network: Any) -> dict[str, Array]:
    return {name: values.detach().cpu().numpy() for name, values in network.state_dict().items()}


def restored(network: Any, weights: dict[str, Array], strict: bool = True) -> Any:
    network.load_state_dict(
        {name: torch.from_numpy(np.array(values)) for name, values in weights.items()}, strict=strict
    )
    return network.to(DEVICE).eval()


def optimise(optimiser: Any, loss_of: Callable[[Array], Any], count: int, batch: int, epochs: int) -> None:
    """Pass over `count` items in random batches. Seed torch first."""
    for epoch in range(epochs):
        progress.report("Training", epoch / epochs)
        for chosen in torch.randperm(count).split(batch):
            optimiser.zero_grad()
            loss_of(chosen.numpy()).backward()
            optimiser.step()


def in_batches(network: Callable[[Any], Any], inputs: Array, batch: int) -> Array:
    with torch.inference_mode():
        return np.concatenate(
            [network(tensor(inputs[at : at + batch])).float().cpu().numpy() for at in range(0, len(inputs), batch)]
        )
