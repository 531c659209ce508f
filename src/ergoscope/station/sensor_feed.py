"""Wearables' messages as they arrive, kept for a short while."""

import json
import threading
import time
from collections import deque

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.signals import AXES, Signals, channel_names, resample

MAX_SENSORS, MAX_SAMPLES = 32, 60_000
_CHANNELS = [name for kind in AXES for name in channel_names("", kind)]


class SensorFeed:
    """Times are seconds from `started`, a reading of the monotonic clock."""

    def __init__(self, started: float, keep_s: float) -> None:
        self.started, self._keep_s, self._lock = started, keep_s, threading.Lock()
        self._raw: dict[str, tuple[float, Signals]] = {}
        self._gated: deque[tuple[float, str, bytes]] = deque(maxlen=5000)
        self.heard_s = -np.inf

    def hear_raw(self, sensor: str, payload: bytes) -> None:
        """JSON with `time_s` on the sensor's clock, and channels such as `acc_x`: each a number, or a list.

        Junk is dropped.
        """
        now_s, sensor = time.monotonic() - self.started, sensor.strip("_")
        try:
            message = json.loads(payload)
            names = tuple(f"{sensor}.{name}".removeprefix(".") for name in _CHANNELS if name in message)
            values = np.column_stack(
                [np.array(message[name], np.float32, ndmin=1) for name in _CHANNELS if name in message]
            )
            new = Signals(
                np.array(message["time_s"], float, ndmin=1), names, np.where(np.isinf(values), np.nan, values)
            )
        except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
            return
        if not (len(new) and np.isfinite(new.time_s).all() and np.isfinite(new.values).any()):
            return
        with self._lock:
            offset_s, old = self._raw.get(sensor, (np.inf, None))
            if old is None and len(self._raw) >= MAX_SENSORS:
                return
            # The quickest message shows the clocks' difference best. A sensor that restarts begins afresh.
            if old is None or old.names != names or new.time_s[0] <= old.time_s[-1]:
                offset_s = np.inf
            else:
                new = Signals(np.r_[old.time_s, new.time_s], names, np.vstack([old.values, new.values]))
            first = max(np.searchsorted(new.time_s, new.time_s[-1] - self._keep_s), len(new) - MAX_SAMPLES)
            self._raw[sensor] = min(offset_s + 1e-4, now_s - new.time_s[-1]), new.take(slice(first, None))
            self.heard_s = now_s

    def hear_gated(self, sensor: str, payload: bytes) -> None:
        with self._lock:
            self.heard_s = time.monotonic() - self.started
            self._gated.append((self.heard_s, sensor.strip("_"), payload))

    def raw(self, after_s: float) -> Signals | None:
        """All sensors on the clock of the one heard last."""
        with self._lock:
            sensors = [(own.time_s + offset_s, own) for offset_s, own in self._raw.values()]
        time_s: Array = max((times for times, _ in sensors), key=lambda times: times[-1], default=np.zeros(0))
        time_s = time_s[time_s > after_s]
        if len(time_s) < 2:
            return None
        values = np.hstack(
            [
                resample(own.values, times, time_s)
                if len(times) > 1
                else np.full((len(time_s), len(own.names)), np.nan, np.float32)
                for times, own in sensors
            ]
        )
        return Signals(time_s, tuple(name for _, own in sensors for name in own.names), values)

    def gated(self, after_s: float) -> list[tuple[str, bytes]]:
        with self._lock:
            return [(sensor, payload) for heard_s, sensor, payload in self._gated if heard_s > after_s]
