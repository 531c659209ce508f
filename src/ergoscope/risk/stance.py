"""What the legs are doing, from their best estimate. Each result is 1, 0, or NaN where there is none."""

import numpy as np

from ergoscope.data.arrays import UP, Array, angle_between_deg, dot, known_mean, known_median, norm
from ergoscope.data.series import cover, durations_s, runs
from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.risk.angles import pelvis_axes
from ergoscope.risk.cycles import swings
from ergoscope.risk.seats import find_sitting

_STRIDE, _STEP_S = 0.1, 1.2
"""In a step, the feet change places by this many leg lengths either way, within this time."""
_RAISED_FOOT, _HIGHER_THAN_A_STEP, _HIDDEN_S = 0.18, 0.38, 4.0


def stance(skeleton: Skeleton, hidden: Array) -> tuple[dict[str, Array], Array]:
    """`walking`, `sitting`, `kneeling` and `one_leg`; and where sitting cannot be told from squatting.

    `hidden` are the frames in which neither leg is seen.
    """
    time_s = skeleton.time_s
    hip, knee, ankle = (np.stack([skeleton.seen(f"{s}_{part}") for s in SIDES]) for part in ("hip", "knee", "ankle"))
    leg = known_median(norm(knee - hip) + norm(ankle - knee))
    forward = pelvis_axes(skeleton).forward

    shin_level = (knee - ankle)[..., 2] < 0.1 * leg
    grounded = knee[..., 2] - np.fmin(*ankle[..., 2]) < 0.12 * leg
    bend = angle_between_deg(knee - hip, ankle - knee)
    folded = (bend > 60) & ((hip - knee)[..., 2] > 0.1 * leg)
    kneeling = _lasting((shin_level & grounded & folded).any(0), time_s, 0.5)

    lowered = _lasting(
        ((np.fmin(*angle_between_deg(hip - knee, UP)) > 40) | (np.fmin(*bend) > 70)) & ~kneeling, time_s, 0.3
    )
    middles = (known_mean(points, 0) for points in (hip, knee, ankle))
    sitting, doubtful = find_sitting(skeleton, lowered, hidden, leg, forward, *middles)

    walking = _walking(dot(ankle[0] - ankle[1], forward) / leg, time_s) & ~sitting & ~kneeling
    raised = np.abs(ankle[0, :, 2] - ankle[1, :, 2]) / leg * (~sitting & ~kneeling)
    one_leg = _lasting((raised > _RAISED_FOOT) & ~walking, time_s, 0.3) | (raised > _HIGHER_THAN_A_STEP)
    walking &= ~one_leg
    # Legs that stay bent and out of sight could as well be on a seat.
    doubtful |= _lasting(hidden & (np.fmax(*bend) > 20), time_s, _HIDDEN_S) & ~sitting & (np.ptp(time_s) > _HIDDEN_S)
    states = {"walking": walking, "sitting": sitting, "kneeling": kneeling, "one_leg": one_leg}
    known = np.isfinite((knee + ankle)[..., 0]).any(0)
    return {name: np.where(known, state, np.float32(np.nan)) for name, state in states.items()}, doubtful


def _walking(lead: Array, time_s: Array) -> Array:
    """Steps are found from the feet changing places, since a camera may pan and a file may have no travel."""
    steps = [np.empty((0, 2), int), *(np.column_stack([p[:-1], p[1:]]) for p in swings(lead, time_s, 2 * _STRIDE))]
    first, last = np.concatenate(steps).T
    crossing = (np.minimum(lead[first], lead[last]) < -_STRIDE) & (np.maximum(lead[first], lead[last]) > _STRIDE)
    step = crossing & (time_s[last] - time_s[first] < _STEP_S)
    starts, stops = np.searchsorted(time_s, [time_s[first[step]] - 0.4, time_s[last[step]] + 0.4])
    return cover(starts, stops, len(time_s))


def _lasting(mask: Array, time_s: Array, least_s: float) -> Array:
    """`mask` without the stretches shorter than `least_s`, unless the whole recording is."""
    starts, stops = runs(mask, time_s)
    elapsed = np.r_[0, np.cumsum(durations_s(time_s))]
    kept = elapsed[stops] - elapsed[starts] >= min(least_s, elapsed[-1]) - 1e-6
    return cover(starts[kept], stops[kept], len(mask))
