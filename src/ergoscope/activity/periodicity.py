"""Finding a job's repeating cycle with no labels and no model.

For each candidate length, a short template is matched along the recording. The cut into cycles that makes
them most alike, once stretched to one length, wins, unless chance would do as well.
"""

import numpy as np

from ergoscope.activity.channels import frame_channels, mean_and_deviation, sensor_channels, standardised
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example
from ergoscope.data.series import usual_step_s, window_mean
from ergoscope.data.signals import Signals

SHORTEST_S, LONGEST_S = 1.5, 600.0
_BINS, _COMPONENTS, _TEMPLATES = 24, 10, 24
_CHANCE, _LEAST_AGREEMENT = 0.3, 0.19
"""What chance adds to the agreement of a single cycle, and the least agreement that counts once that is taken off."""
_LEAST_SHARE = 0.55
"""A rhythm that fills less of the recording, such as walking, is not the job's cycle."""
_QUADRATIC_BASIS = np.linalg.qr(np.vander(np.linspace(-1, 1, _BINS - 6), 3, increasing=True))[0]
_DAMPING = np.array([1, 0.5, 0.5])
_SEARCH_S = 1800.0
"""The length and the template are chosen on this much of a long recording."""


def _components(example: Example) -> tuple[Array, Array]:
    """The main components of the posture, or of each sensor's tilt and intensity, at 5 Hz."""
    data = example.skeleton or example.imu or example.features
    assert data is not None
    time_s = np.arange(data.time_s[0], data.time_s[-1], max(0.2, usual_step_s(data.time_s)))
    if data is example.imu and isinstance(data, Signals):
        fine_s, parts = np.arange(time_s[0], time_s[-1] + 0.2, 0.05), []
        for sensor in data.sensors:
            channels = sensor_channels(data, data.of(sensor), fine_s)
            intensity = np.log(np.abs(np.diff(channels, axis=0, prepend=channels[:1])).mean(1, keepdims=True) + 0.01)
            parts.append(
                window_mean(np.hstack([channels, intensity, intensity]), fine_s, 0.1, 0.1)[
                    np.searchsorted(fine_s, time_s).clip(max=len(fine_s) - 1)
                ].astype(np.float32)
            )
        rows = np.hstack(parts)
    else:
        rows = frame_channels(data, getattr(data, "names", ()), time_s)
    mean, deviation = mean_and_deviation(rows)
    # Channels that barely move hold only noise, and must not be blown up to the size of the others.
    moving = np.nan_to_num(np.abs(rows - mean)).max(0) > 1e-5
    rows = standardised(
        rows, mean, np.maximum(deviation, 0.3 * np.quantile(np.r_[deviation[moving], 1e-3], 0.75), dtype=np.float32)
    )
    strengths, directions = np.linalg.eigh(rows.T @ rows / len(rows))
    return time_s, rows @ (directions / (np.abs(strengths) + 0.05 * strengths[-1] + 1e-9) ** 0.25)[:, -_COMPONENTS:]


def _means(total: Array, edges: Array) -> Array:
    """The means between neighbouring edges, which may be fractions, from cumulative sums."""
    edges = edges.clip(0, len(total) - 1.001)
    whole = edges.astype(int)
    at = total[whole] + (edges - whole)[..., None] * (total[whole + 1] - total[whole])
    return np.diff(at, axis=-2) / np.diff(edges)[..., None].clip(1e-3)


def _unit_rows(rows: Array) -> Array:
    flat = rows.reshape(len(rows), -1)
    return flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-9)


def _descriptors(total: Array, period: float) -> tuple[Array, Array, int]:
    """Places along the recording, a descriptor of the quarter cycle around each, and the places in half a cycle."""
    places = np.arange(0, len(total) - 1, max(1, period / 40))
    descriptors = _unit_rows(_means(total, places[:, None] + np.linspace(-period / 8, period / 8, 4)))
    return places, descriptors, int(0.55 * period / places[1])


def _recurrences(similarity: Array, reach: int) -> Array:
    """The best matches, each further than `reach` from a better one."""
    free, chosen = np.ones(len(similarity), bool), []
    peaks = np.flatnonzero(
        (similarity >= np.roll(similarity, 1)) & (similarity >= np.roll(similarity, -1)) & (similarity > 0.35)
    )
    for index in peaks[np.argsort(-similarity[peaks])].tolist():
        if free[index]:
            chosen.append(index)
            free[max(0, index - reach) : index + reach + 1] = False
    return np.array(sorted(chosen), int)


def _agreement(total: Array, cuts: Array) -> float:
    """How like the mean of the others each cycle is, away from the cuts, over the share of the recording that they
    cover.
    """
    lengths = np.diff(cuts)
    if len(lengths) < 2:
        return 0
    shapes = _means(total, cuts[:-1, None] + lengths[:, None] * np.linspace(0, 1, _BINS + 1))[:, 3:-3]
    # Cutting any signal at its peaks gives alike arches, so the arch counts for little.
    shapes = _unit_rows(shapes - (_QUADRATIC_BASIS * _DAMPING) @ _QUADRATIC_BASIS.T @ shapes)
    usual = np.abs(np.log(lengths / np.median(lengths))) < np.log(1.5)
    alike = (shapes * _unit_rows(usual @ shapes - usual[:, None] * shapes)).sum(1) * usual
    coverage = min(1, (lengths.sum() + 1.5 * np.median(lengths)) / len(total))
    if coverage * lengths[usual].sum() / lengths.sum() < _LEAST_SHARE:
        return 0
    return float(np.average(alike, weights=lengths) * coverage - _CHANCE / np.sqrt(len(alike)))


def find_cycles(example: Example) -> list[float]:
    """The times at which the cycle starts anew; empty if there is none."""
    if np.ptp(example.span_s) < 3 * SHORTEST_S or min(map(len, example.timed.values()), default=0) < 12:
        return []
    time_s, rows = _components(example)
    step_s = usual_step_s(time_s)
    whole = np.vstack([0 * rows[:1], np.cumsum(rows, axis=0, dtype=float)])
    total, found = whole[: int(_SEARCH_S / step_s)], []
    period = max(SHORTEST_S / step_s, 6)
    while period < min(LONGEST_S / step_s, len(total) / 2.6):
        places, descriptors, reach = _descriptors(total, period)
        for template in descriptors[
            np.searchsorted(places, len(total) / 2 + period * np.linspace(-1, 1, _TEMPLATES)).clip(
                max=len(descriptors) - 1
            )
        ]:
            cuts = _recurrences(descriptors @ template, reach)
            # The mean of its recurrences is a better template than any one of them.
            typical = _unit_rows(descriptors[cuts].sum(0)[None])[0]
            found.append((_agreement(total, places[_recurrences(descriptors @ typical, reach)]), period, typical))
        period *= 1.25
    best = max((score for score, _, _ in found), default=0)
    if best < _LEAST_AGREEMENT:
        return []
    # Two cycles at a time repeat too, so of the good cuts the finest is taken.
    finest = min(period for score, period, _ in found if score >= 0.85 * best)
    _, period, template = max((one for one in found if one[1] < 1.7 * finest), key=lambda one: one[0])
    places, descriptors, reach = _descriptors(whole, period)
    return (time_s[0] + step_s * places[_recurrences(descriptors @ template, reach)]).round(2).tolist()
