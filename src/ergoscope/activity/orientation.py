"""How a sensor is turned, and how far the body part under it leans."""

import re
from collections.abc import Mapping

import numpy as np

from ergoscope.data.arrays import Array, angle_between_deg, known_mean, unit
from ergoscope.data.errors import InputError
from ergoscope.data.series import usual_step_s, window_mean
from ergoscope.data.signals import Signals, continuous, up_in_sensor

_LEANING_PARTS = re.compile(r"trunk|torso|chest|back|sternum|thorax|upper_?arm|humerus|(^|_)arm$")
_STILL_DEG = 12


def orientation(signals: Signals, sensor: str) -> Array:
    """The sensor's own quaternions; without them, those of the VQF filter, whose heading starts at zero."""
    own, acc, gyro = (signals.signal(sensor, kind) for kind in ("quat", "acc", "gyro"))
    if own is not None:
        return continuous(own)
    estimate = np.full((len(signals), 4), np.nan, np.float32)
    if acc is not None and gyro is not None and (known := np.isfinite(acc.sum(1) + gyro.sum(1))).sum() > 1:
        from vqf import offlineVQF

        rates, accelerations = (np.ascontiguousarray(values[known], float) for values in (gyro, acc))
        estimate[known] = offlineVQF(rates, accelerations, None, usual_step_s(signals.time_s))["quat6D"]
    return continuous(estimate)


def inclination(signals: Signals, reference_s: tuple[float, float], placements: Mapping[str, str]) -> Signals:
    """Degrees from the reference pose, in any direction, for each sensor on the trunk or an upper arm."""
    angles = {}
    for sensor in signals.sensors:
        part, up = placements.get(sensor, sensor), up_in_sensor(orientation(signals, sensor))
        if np.isnan(up).all() and (acc := signals.signal(sensor, "acc")) is not None:
            up = unit(window_mean(acc, signals.time_s, 0.25, 0.25))
        if _LEANING_PARTS.search(part) and np.isfinite(up).any():
            posed = up[slice(*np.searchsorted(signals.time_s, reference_s))]
            upright = known_mean(posed, 0)
            if (
                not np.nanmax(angle_between_deg(posed, upright), initial=0, where=np.isfinite(posed[:, 0])) < _STILL_DEG
                or np.isnan(upright).any()
            ):
                raise InputError(
                    f"The {part} sensor moves or is silent in the reference "
                    f"pose. Give a --reference in which the worker stands still."
                )
            angles[part] = angle_between_deg(up, upright)
    if not angles:
        found = ", ".join(sensor or "one without a name" for sensor in signals.sensors)
        raise InputError(
            f"No sensor with gravity or orientation is named for the "
            f"trunk or an upper arm ({found}). Give --placement trunk."
        )
    return Signals(signals.time_s, tuple(angles), np.column_stack(list(angles.values())).astype(np.float32))
