"""What the legs are doing. Each result is 1, 0, or NaN where the legs are hidden."""

import numpy as np

from ergoscope.data.arrays import UP, Array, angle_between_deg, dot, known_mean, known_median, norm, unit
from ergoscope.data.series import cover, durations_s, runs
from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.risk.angles import pelvis_axes
from ergoscope.risk.cycles import swings

_STRIDE, _STEP_S = 0.1, 1.2
"""In a step, the feet change places by this many leg lengths either way, within this time."""
_RAISED_FOOT = 0.18
_BEHIND_FEET = 0.07
"""No one keeps their balance with their weight this many leg lengths behind their ankles, unless on a seat."""


def stance(skeleton: Skeleton) -> dict[str, Array]:
    """`walking`, `sitting`, `kneeling` and `one_leg`. With one leg in view, the estimate of the other is used."""
    time_s = skeleton.time_s
    hip, knee, ankle = (np.stack([skeleton.joint(f"{s}_{part}") for s in SIDES]) for part in ("hip", "knee", "ankle"))
    seen = np.stack([np.isfinite(skeleton.seen(f"{s}_knee") + skeleton.seen(f"{s}_ankle"))[:, 0] for s in SIDES])
    leg = known_median(norm(knee - hip) + norm(ankle - knee))
    forward = pelvis_axes(skeleton).forward

    shin_level = (knee - ankle)[..., 2] < 0.1 * leg
    grounded = knee[..., 2] - np.fmin(*ankle[..., 2]) < 0.12 * leg
    folded = (angle_between_deg(knee - hip, ankle - knee) > 60) & ((hip - knee)[..., 2] > 0.1 * leg)
    kneeling = _lasting((shin_level & grounded & folded).any(0), time_s, 0.5)

    hips, knees, ankles = (known_mean(points, 0) for points in (hip, knee, ankle))
    weight = 0.33 * skeleton.middle("shoulder") + 0.42 * hips + 0.18 * knees + 0.07 * ankles
    thighs_level = np.fmin(*angle_between_deg(hip - knee, UP)) > 40
    unbalanced = dot(ankles - weight, unit(forward + (knees - hips) / leg * [1, 1, 0])) > _BEHIND_FEET * leg
    starts, stops = runs(_lasting(thighs_level & ~kneeling, time_s, 0.5), time_s)
    total = np.r_[0, np.cumsum(unbalanced)]
    seated = total[stops] - total[starts] >= 0.3 * (stops - starts)
    if skeleton.from_camera:
        # One camera shows balance too roughly for feet tucked under a stool, but no one rests in a half squat.
        height = (hips - ankles)[:, 2] / leg
        resting = [
            time_s[b - 1] - time_s[a] > 4 and np.std(height[a:b]) < 0.03 and height[a] > 0.5
            for a, b in zip(starts, stops)
        ]
        seated |= np.array(resting, bool)
    sitting = cover(starts[seated], stops[seated], len(time_s))

    walking = _walking(dot(ankle[0] - ankle[1], forward) / leg, time_s) & ~sitting & ~kneeling
    raised = np.abs(ankle[0, :, 2] - ankle[1, :, 2]) > _RAISED_FOOT * leg
    one_leg = _lasting(raised & ~walking & ~sitting & ~kneeling, time_s, 0.3)
    states = {"walking": walking, "sitting": sitting, "kneeling": kneeling, "one_leg": one_leg}
    return {name: np.where(seen.any(0), state, np.float32(np.nan)) for name, state in states.items()}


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
