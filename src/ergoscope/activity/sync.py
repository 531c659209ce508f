"""Putting a wearable on a skeleton's clock, from the motion that both saw."""

from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import Array, norm, unit
from ergoscope.data.errors import InputError
from ergoscope.data.series import window_mean
from ergoscope.data.signals import Signals, resample
from ergoscope.data.skeleton import SIDES, Skeleton

_STEP_S = 0.02
LEAST_CORRELATION, LEAST_LEAD = 0.6, 0.08
"""A match is clear if it is this good, and this much better than any other at least 0.4 s away."""
_PIECE_S, MOST_DRIFT = 30.0, 0.003
_SEGMENTS = [("hip", "shoulder"), ("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")]


class Alignment(NamedTuple):
    """skeleton time = offset_s + (1 + drift) × sensor time."""

    offset_s: float
    drift: float = 0.0
    correlation: float = 1.0


def _even(values: Array, time_s: Array) -> Array:
    even = resample(values, time_s, np.arange(0, time_s[-1], _STEP_S), 0.3)
    return window_mean(even, np.arange(len(even)) * _STEP_S, 0.06, 0.06)


def _body_motion(skeleton: Skeleton) -> Array:
    """How fast each limb turns."""
    lines = [
        unit(skeleton.joint(f"{side}_{b}") - skeleton.joint(f"{side}_{a}")) for a, b in _SEGMENTS for side in SIDES
    ]
    even = _even(np.hstack(lines), skeleton.time_s)
    return np.sqrt(np.nan_to_num(norm(np.gradient(even, axis=0).reshape(len(even), -1, 3))))


def _sensor_motion(signals: Signals) -> Array:
    columns = []
    for sensor in signals.sensors:
        kind = next(kind for kind in ("gyro", "quat", "acc", "linear_acc") if signals.signal(sensor, kind) is not None)
        even = _even(np.nan_to_num(signals.signal(sensor, kind)), signals.time_s)  # type: ignore[arg-type]
        columns.append(norm(np.gradient(even, axis=0) if kind in ("quat", "acc") else even))
    return np.sqrt(np.nan_to_num(np.column_stack(columns)))


def _correlations(body: Array, sensor: Array) -> Array:
    """At each lag from 1 − len(sensor) on: Pearson's r over the overlap, of each sensor's best limb, averaged."""
    size = 1 << (len(body) + len(sensor)).bit_length()

    def sums(a: Array, b: Array) -> Array:
        return np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b[::-1], size))[: len(body) + len(sensor) - 1]

    here, there = np.ones(len(body)), np.ones(len(sensor))
    count, best = sums(here, there).round(), []
    limbs = [
        (limb, total := sums(limb, there), (sums(limb**2, there) - total**2 / count).clip(1e-6)) for limb in body.T
    ]
    for channel in sensor.T:
        total = sums(here, channel)
        variance = (sums(here, channel**2) - total**2 / count).clip(1e-6)
        best.append(
            np.max(
                [
                    (sums(limb, channel) - own * total / count) / np.sqrt(spread * variance)
                    for limb, own, spread in limbs
                ],
                0,
            )
        )
    # A short overlap correlates by chance, so it counts for less.
    share = count / min(len(body), len(sensor))
    return np.where(share >= 0.5, np.mean(best, 0) * share**0.25, 0)


def _clear_peak(body: Array, sensor: Array) -> tuple[int, float] | None:
    scores = _correlations(body, sensor)
    peak = int(scores.argmax())
    peaks = np.flatnonzero((scores >= np.roll(scores, 1)) & (scores >= np.roll(scores, -1)))
    runner_up = scores[peaks[np.abs(peaks - peak) > 0.4 / _STEP_S]].max(initial=0)
    return (
        (peak + 1 - len(sensor), float(scores[peak]))
        if scores[peak] >= max(LEAST_CORRELATION, runner_up + LEAST_LEAD)
        else None
    )


def align(skeleton: Skeleton, signals: Signals) -> Alignment:
    """The offset, and for recordings of a minute or more the drift. Refuses when no match is clear."""
    piece, found = int(_PIECE_S / _STEP_S), None
    if min(skeleton.time_s[-1], signals.time_s[-1]) > 1:
        body, sensor = _body_motion(skeleton), _sensor_motion(signals)
        # Drift smears a long match, so the offset comes from at most five minutes.
        start = max(0, len(sensor) // 2 - 5 * piece) if len(sensor) <= len(body) else 0
        first = max(0, len(body) // 2 - 5 * piece) if len(sensor) > len(body) else 0
        found = (
            _clear_peak(body[first : first + 10 * piece], sensor)
            if len(sensor) > len(body)
            else _clear_peak(body, sensor[start : start + 10 * piece])
        )
    if found is None:
        remedy = (
            "Give the sensors' start on the recording's clock, such as --sync 2.5, or record a few sharp arm swings."
        )
        raise InputError(f"The sensors' motion does not clearly match the worker's. {remedy}")
    lag, points = found[0] + first - start, []
    margin = int(1 / _STEP_S + MOST_DRIFT * min(len(body), len(sensor)) / 2)
    for at in np.linspace(max(0, margin - lag), min(len(sensor), len(body) - lag - margin) - piece, 12).astype(int):
        usable = min(len(body), len(sensor)) >= 2 * piece + 2 * margin
        if usable and (
            near := _clear_peak(body[at + lag - margin : at + lag + piece + margin], sensor[at : at + piece])
        ):
            points.append((at + piece / 2, near[0] + lag - margin))
    if len(points) < 4:
        return Alignment(lag * _STEP_S, 0.0, found[1])
    from scipy.stats import theilslopes

    drift, offset = theilslopes(*np.array(points).T[::-1], method="joint")[:2]
    return Alignment(float(offset) * _STEP_S, float(drift), found[1])
