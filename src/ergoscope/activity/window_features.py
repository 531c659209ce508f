"""Features of windows of channels, shaped (windows, channels, samples)."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from ergoscope.data.arrays import Array

DILATIONS, TAPS = (1, 2, 3, 5, 7), 9
MOST_CORRELATED = 16
_NOISE_FLOOR = np.float32(0.003)
"""About a sensor's noise, in g."""
_BLOCK_VALUES = 150_000


def gather(channels: Array, first: Array, length: int) -> Array:
    """Windows of (samples, channels) from each `first` sample. Past either end, the signal is mirrored."""
    index = np.abs(first[:, None] + np.arange(length)) % max(1, 2 * len(channels) - 2)
    return channels.T[:, np.where(index < len(channels), index, 2 * len(channels) - 2 - index)].transpose(1, 0, 2)


def in_blocks(describe: Callable[[Array], Array], windows: Array) -> Array:
    """Features in blocks that fit the processor's cache. A window that is mostly unknown gets NaN."""

    def one(block: Array) -> Array:
        block = np.ascontiguousarray(block)
        unknown = np.isnan(block)
        if not unknown.any():
            return describe(block)
        means = np.where(unknown, 0, block).sum(2, keepdims=True) / np.maximum(
            (~unknown).sum(2, keepdims=True, dtype=block.dtype), 1
        )
        features = describe(np.where(unknown, means, block))
        features[unknown.mean(2).min(1) > 0.5] = np.nan
        return features

    blocks = np.array_split(windows, min(len(windows), 1 + windows.size // _BLOCK_VALUES))
    if len(blocks) < 3:
        return np.concatenate([one(block) for block in blocks])
    with ThreadPoolExecutor(4) as pool:
        return np.concatenate(list(pool.map(one, blocks)))


def statistics(windows: Array, bands: int = 7) -> Array:
    """Levels, spread, skew, energy by frequency band, and correlations. None depends on the phase of a rhythm."""
    count, channels, length = windows.shape
    mean = windows.mean(2, keepdims=True)
    centred = windows - mean
    deviation = np.sqrt(np.einsum("wcs,wcs->wc", centred, centred) / length)[..., None] + _NOISE_FLOOR
    scaled = centred / deviation
    quantiles = np.sort(windows)[..., np.linspace(0, length - 1, 5).astype(int)]
    parts = [quantiles, mean, np.log(deviation), np.einsum("wcs,wcs->wc", scaled * scaled, scaled) / length]
    if bands:
        spectrum = np.fft.rfft(centred * np.hanning(length).astype(np.float32))
        edges = np.unique(np.geomspace(1, length // 2, bands + 1).round().astype(int))[:-1]
        parts.append(np.log(np.add.reduceat(spectrum.real**2 + spectrum.imag**2, edges, 2) / length**2 + 1e-5))
    if bands and channels <= MOST_CORRELATED:
        rows, columns = np.triu_indices(channels, 1)
        parts.append((scaled @ scaled.transpose(0, 2, 1))[:, rows, columns] / length)
    return np.hstack([part.reshape(count, -1) for part in parts], dtype=np.float32)


def piecewise_statistics(windows: Array, pieces: int) -> Array:
    """The mean and spread of each piece of a window, in order: how a one-off action unfolds."""
    split = windows[..., : windows.shape[2] // pieces * pieces].reshape(*windows.shape[:2], pieces, -1)
    return np.concatenate([split.mean(3), np.log(split.std(3) + _NOISE_FLOOR)], 1).reshape(len(windows), -1)


def random_kernels(rng: np.random.Generator, windows: Array, count: int) -> dict[str, Array]:
    """Sparse random filters at several dilations, each with a threshold drawn from its own responses (as in ROCKET)."""
    known = np.nan_to_num(windows[rng.integers(len(windows), size=32)])
    channels = windows.shape[1]
    weights = rng.standard_normal((len(DILATIONS), TAPS, channels, count), np.float32)
    weights -= weights.mean(1, keepdims=True)
    weights *= (rng.random((len(DILATIONS), 1, channels, count)) < 2.5 / channels) / (
        known.std((0, 2))[:, None] + _NOISE_FLOOR
    )
    weights = weights.reshape(len(DILATIONS), -1, count)
    responses = [_responses(known, one, dilation).reshape(-1, count) for one, dilation in zip(weights, DILATIONS)]
    return {
        "weights": weights,
        "thresholds": np.stack([r[rng.integers(len(r), size=count), range(count)] for r in responses]),
    }


@cache
def _taps(length: int, dilation: int) -> Array:
    places = np.arange(0, length, max(2, length // 32))
    return (places[:, None] + dilation * (np.arange(TAPS) - TAPS // 2)).clip(0, length - 1)


def _responses(windows: Array, weights: Array, dilation: int) -> Array:
    index = _taps(windows.shape[2], dilation)
    patches = np.ascontiguousarray(windows.transpose(0, 2, 1)).take(index, 1)
    return (patches.reshape(-1, len(weights)) @ weights).reshape(len(windows), len(index), -1)


def kernel_features(windows: Array, kernels: dict[str, Array], pieces: int) -> Array:
    """For each filter: its largest response, and the share of each piece of the window in which it passes its
    threshold.
    """
    parts = []
    for weights, thresholds, dilation in zip(kernels["weights"], kernels["thresholds"], DILATIONS):
        responses = _responses(windows, weights, dilation)
        passed = (responses > thresholds).view(np.uint8)[:, : responses.shape[1] // pieces * pieces]
        parts += [responses.max(1), passed.reshape(len(windows), pieces, -1, len(thresholds)).sum(2, dtype=np.uint8)]
    return np.hstack([part.reshape(len(windows), -1) for part in parts], dtype=np.float32)
