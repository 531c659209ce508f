"""Static holds, repetition and sudden change. Each result is 1, 0, or NaN where the recording is too short to tell."""

from collections.abc import Iterable, Mapping

import numpy as np

from ergoscope.data.arrays import Array, known_mean
from ergoscope.data.series import cover, gap_after, nearest, runs, window_mean
from ergoscope.data.skeleton import both_sides
from ergoscope.risk.cycles import LEAST_CYCLES, cycle_triples, period_s

HOLD_S = 60.0
STILL_DEG = 15.0
"""A part is still while its angle stays within a band this wide."""
REPEAT_PERIOD_S = 15.0
"""Shorter cycles are over four a minute."""
SWINGS_DEG = {8.0: 1.35, 16.0: 2.0, 32.0: 2.5}
"""Sizes of movement, each with how uneven its cycles may be. Small ones differ from noise only by their rhythm."""
RAPID_DEG, RAPID_S = 75.0, 0.35

_STRAINED_DEG = {"trunk_flexion": 20, "neck_flexion": 20, "trunk_twist": 20, "trunk_side_bend": 20}
_STRAINED_DEG |= dict.fromkeys(both_sides("knee_flexion"), 30) | dict.fromkeys(both_sides("upper_arm_flexion"), 20)
_WHOLE_BODY = ("trunk_flexion", *both_sides("upper_arm_flexion", "elbow_flexion", "knee_flexion"))
_ARM_MOVES = both_sides("upper_arm_flexion", "elbow_flexion", "wrist_flexion", "wrist_deviation")
_BODY_MOVES = ("trunk_flexion", "trunk_twist", *both_sides("knee_flexion"))
MOVES = (*_ARM_MOVES, *_BODY_MOVES)
_STROKE_M, _STROKE_S = 0.02, 1.5
_GRID_S = 0.25


def movement_cycles(angles: Mapping[str, Array], time_s: Array, walking: Array) -> dict[str, Array]:
    """For the `arms` and the `body`, every three like cycles of any joint that are not those of walking."""
    walked = np.r_[0, np.cumsum(walking == 1)]
    found = {}
    for group, names in (("arms", _ARM_MOVES), ("body", _BODY_MOVES)):
        triples = np.concatenate([_own_cycles(angles, name, time_s) for name in names])
        first, last = triples[:, 1], triples[:, -2]
        gait = ((walked[last] - walked[first]) > 0.3 * (last - first)) & (period_s(triples, time_s) < 2.5)
        found[group] = triples[~gait]
    return found


def _own_cycles(angles: Mapping[str, Array], name: str, time_s: Array) -> Array:
    # Upper-arm flexion changes sign as a hanging arm drifts behind the trunk, which is no movement.
    signal = np.abs(angles[name]) if "upper_arm" in name else angles[name]
    triples = np.concatenate([cycle_triples(signal, time_s, *size) for size in SWINGS_DEG.items()])
    if "upper_arm" not in name:
        return triples
    # Nor has an arm moved that only hangs while the trunk bends.
    arm, trunk = (np.diff(values[triples]) for values in (signal, angles["trunk_flexion"]))
    return triples[~(np.abs(arm - trunk).sum(1) < 0.5 * np.abs(arm).sum(1))]


def strokes(heights_m: Iterable[Array], time_s: Array, walking: Array) -> Array:
    """Quick, even movements of a hand of 2 cm or more, which its angles hardly show. Noise is seldom even for four."""
    found = []
    for height_m in heights_m:
        triples = cycle_triples(height_m, time_s, _STROKE_M, SWINGS_DEG[8.0])
        found.append(triples[np.isin(triples[:, 2], triples[:, 0]) | np.isin(triples[:, 0], triples[:, 2])])
    triples = np.concatenate(found)
    return triples[(period_s(triples, time_s) < _STROKE_S) & ~(walking[triples] == 1).any(1)]


def repetition(triples: Array, time_s: Array, measured: Array) -> Array:
    fast = triples[period_s(triples, time_s) < REPEAT_PERIOD_S]
    period = period_s(fast, time_s)
    # The first and last turning point may lie far into a pause. Half a cycle's grace covers a clip's ragged ends.
    bounds = [time_s[fast[:, 1]] - period - _GRID_S, time_s[fast[:, -2]] + period + _GRID_S]
    starts, stops = np.searchsorted(time_s, bounds)
    repeated = cover(starts, stops, len(time_s))
    long_enough = np.ptp(time_s) >= LEAST_CYCLES * REPEAT_PERIOD_S
    return np.where(repeated, 1, np.where(measured & long_enough, 0, np.nan)).astype(np.float32)


def holds(angles: Mapping[str, Array], time_s: Array, sitting: Array) -> dict[str, Array]:
    """For the `arms` and the `body`: a part kept still away from neutral, or the whole body kept still."""
    pick = np.flatnonzero(np.diff(np.floor(time_s / _GRID_S), prepend=-1) > 0)
    grid_s, back = time_s[pick], np.searchsorted(pick, np.arange(len(time_s)), "right") - 1
    calm = {
        name: np.where(np.isnan(angles[name][pick]), np.nan, window_mean(angles[name], time_s, 0.25, 0.25)[pick])
        for name in {*_STRAINED_DEG, *_WHOLE_BODY}
    }
    whole = _held(np.column_stack([calm[name] for name in _WHOLE_BODY]), grid_s, np.isfinite(calm["trunk_flexion"]))
    groups = {"arms": [whole], "body": [whole]}
    for name, limit in _STRAINED_DEG.items():
        strained = (np.abs(calm[name]) > limit) & ~(("knee" in name) & (sitting[pick] == 1))
        groups["arms" if "arm" in name else "body"].append(
            _held(calm[name][:, None], grid_s, np.isfinite(calm[name]), strained)
        )
    return {
        group: np.where((np.array(parts) == 1).any(0), 1, np.max(parts, axis=0))[back]
        for group, parts in groups.items()
    }


def _held(values: Array, time_s: Array, measured: Array, strained: Array | bool = True) -> Array:
    """1 in holds of over a minute; NaN in shorter ones that run into unobserved time, since they may go on."""
    held = np.zeros(len(time_s), np.float32)
    unseen_after = gap_after(time_s) | ~np.roll(measured, -1)
    for start, stop in zip(*runs(measured & strained, time_s)):
        part, out, span_s = values[start:stop], held[start:stop], time_s[stop - 1] - time_s[start]
        for order, is_open in ((slice(None), unseen_after[start - 1]), (slice(None, None, -1), unseen_after[stop - 1])):
            spread = np.fmax.accumulate(part[order]) - np.fmin.accumulate(part[order])
            count = int((~(spread > STILL_DEG).any(1)).sum())
            if is_open and (count * _GRID_S >= 2 or (count == len(part) == len(time_s))):
                out[order][:count] = np.nan
        if span_s > HOLD_S:
            width = min(int(HOLD_S / span_s * (len(part) - 1)) + 2, len(part))
            still = np.flatnonzero(~(_highest(part, width) + _highest(-part, width) > STILL_DEG).any(1))
            out[cover(still, still + width, len(part))] = 1
    return held


def _highest(values: Array, width: int) -> Array:
    """The highest known value in each run of `width`, by doubling the run."""
    reached = 1
    while step := min(reached, width - reached):
        values, reached = np.fmax(values[:-step], values[step:]), reached + step
    return values


def rapid_change(angles: Mapping[str, Array], time_s: Array, walking: Array) -> Array:
    if len(time_s) == 1:
        return np.full(1, np.nan, np.float32)
    knees = known_mean(np.stack([angles[name] for name in both_sides("knee_flexion")]), 0)
    later = nearest(time_s, time_s + RAPID_S)
    change = np.fmax(*(np.abs(signal[later] - signal) for signal in (angles["trunk_flexion"], knees)))
    sudden = np.flatnonzero((change > RAPID_DEG) & (time_s[later] - time_s < 1.3 * RAPID_S) & (walking != 1))
    return cover(sudden, later[sudden] + 1, len(time_s)).astype(np.float32)
