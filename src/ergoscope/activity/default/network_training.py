"""Training the network on crops that are stretched, disturbed, and often put in another order."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ergoscope.activity.default.network import DILATIONS, Operations, forward
from ergoscope.activity.interface import UNKNOWN
from ergoscope.activity.metrics import segments_of
from ergoscope.data import progress
from ergoscope.data.arrays import Array
from ergoscope.data.extras import needs
from ergoscope.data.waiting import Checkpoint, side_by_side

WIDTH, BATCH_STEPS = 64, 1536
CROP_LENGTHS = (192, 192, 128, 96, 48, 192, 128, 6)
"""Short crops teach the network to decide at the start of a live stream, and on a lone clip."""
CAUSAL_CHUNKS = (0, 0, 12)
"""By turns, the future is hidden at every so many steps, as at the end of a live stream; 0 for never."""
REORDERED = 0.55
"""The share of crops made of segments in random order, so that the network cannot learn a script."""
NOISE, OFFSET, GAIN = 0.9, 0.7, 0.25


@contextmanager
def _one_thread() -> Iterator[None]:
    """The network is too small to gain from more, and threads that wait for each other crawl on a busy computer."""
    torch = needs("torch")
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def train_networks(
    rows: Array, truth: Array, optional: list[slice], classes: int, updates: int, rngs: list[np.random.Generator]
) -> list[dict[str, Array]]:
    """A network for each of the `rngs`, side by side.

    `rows` are all recordings end to end. Each `optional` slice of the columns is sometimes blanked.
    """
    with _one_thread():
        return side_by_side(
            lambda number, checkpoint: _train(rows, truth, optional, classes, updates, rngs[number], checkpoint),
            len(rngs),
            len(rngs),
        )


def _train(
    rows: Array,
    truth: Array,
    optional: list[slice],
    classes: int,
    updates: int,
    rng: np.random.Generator,
    checkpoint: Checkpoint,
) -> dict[str, Array]:
    torch = needs("torch")
    torch.set_num_threads(1)
    functional = torch.nn.functional
    device = "cuda" if torch.cuda.is_available() else "cpu"
    fast = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    random = torch.Generator().manual_seed(int(rng.integers(2**31)))

    def with_neighbours(values: Array, dilation: int) -> Array:
        padded = functional.pad(values, (0, 0, dilation, dilation))
        later = padded[:, 2 * dilation :]
        if chunk:
            later = later * (torch.arange(length, device=device)[:, None] % chunk + dilation < chunk)
        return torch.cat([padded[:, : -2 * dilation], values, later], -1)

    do = Operations(
        lambda values: functional.layer_norm(values, (WIDTH,)), with_neighbours, functional.relu, functional.linear
    )
    shapes = {"input": (WIDTH, rows.shape[1]), "output": (classes, WIDTH)} | {
        str(n): (WIDTH, 3 * WIDTH) for n in range(len(DILATIONS))
    }
    weights = {
        f"{name}.weight": torch.randn(shape, generator=random) * (3 * shape[1]) ** -0.5
        for name, shape in shapes.items()
    }
    weights |= {f"{name}.bias": torch.zeros(shape[0]) for name, shape in shapes.items()}
    weights = {name: values.to(device).requires_grad_() for name, values in weights.items()}
    optimiser = torch.optim.AdamW(weights.values(), 5e-3, weight_decay=0.1, fused=True)

    _, starts, stops = segments_of(truth)
    order = np.concatenate([rng.permutation(len(starts)) for _ in range(1 + 300_000 // len(truth))])
    lengths = (stops - starts)[order]
    reordered = np.repeat(starts[order] - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    noise = NOISE * torch.randn((4 * BATCH_STEPS, rows.shape[1]), generator=random)
    for update in range(updates):
        checkpoint()
        progress.report("Training", update / updates)
        length = CROP_LENGTHS[update % len(CROP_LENGTHS)]
        chunk = CAUSAL_CHUNKS[update % len(CAUSAL_CHUNKS)]
        count = BATCH_STEPS // max(length, 24)
        along = rng.integers(len(reordered), size=(count, 1)) + (
            np.arange(length) * np.exp(rng.normal(0, 0.2, (count, 1)))
        ).astype(int)
        index = np.where(rng.random((count, 1)) < REORDERED, reordered[along % len(reordered)], along % len(rows))
        gain, offset = torch.randn((2, count, 1, rows.shape[1]), generator=random)
        crops = torch.addcmul(OFFSET * offset, torch.from_numpy(rows[index]), 1 + GAIN * gain)
        crops += noise[int(rng.integers(3 * BATCH_STEPS)) :][: count * length].view(crops.shape)
        for columns in optional:
            crops[torch.from_numpy(rng.random(count) < 0.15), :, columns] = 0
        with torch.autocast("cpu", torch.bfloat16, enabled=fast):
            logits = forward(weights, crops.to(device), do).flatten(0, 1)
        wanted = torch.from_numpy(truth[index]).flatten().to(device)
        loss = functional.cross_entropy(
            logits.float(), wanted, ignore_index=UNKNOWN, label_smoothing=0.1, reduction="sum"
        )
        optimiser.param_groups[0]["lr"] = 5e-3 * min((update + 1) / 30, 1 - update / updates)
        optimiser.zero_grad()
        (loss / BATCH_STEPS).backward()
        optimiser.step()
    return {name: values.detach().cpu().numpy() for name, values in weights.items()}
