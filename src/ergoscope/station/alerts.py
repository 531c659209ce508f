"""Alerts with hysteresis, and the exposure of the last few minutes."""

from collections import deque

from ergoscope.station.board import ALERTS

HIGH, HIGH_AFTER_S, CLEAR_AFTER_S = 8, 2.0, 3.0
MEDIUM, RECENT_S, MEDIUM_ON, MEDIUM_OFF = 4, 300.0, 0.5, 0.4
"""The second alert starts when this share of the recent time is at medium risk or worse, and ends below the lower one.
"""
_LONGEST_STEP_S = 1.0


class Alerts:
    """Time without a score neither raises nor clears the high-risk alert."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float, int]] = deque()
        self.seconds_by_score = [0.0] * 16
        self._last_s: float | None = None
        self._high = self._medium = False
        self._against_s = 0.0

    def update(self, time_s: float, reba: int | None) -> str:
        step_s = 0.0 if self._last_s is None else min(max(time_s - self._last_s, 0), _LONGEST_STEP_S)
        self._last_s = time_s
        self._recent.append((time_s, step_s, reba or 0))
        self.seconds_by_score[reba or 0] += step_s
        while self._recent[0][0] < time_s - RECENT_S:
            _, old_s, old = self._recent.popleft()
            self.seconds_by_score[old] -= old_s
        if reba:
            # Evidence against the present state builds up, and drains at the same pace, so one odd frame resets
            # nothing.
            self._against_s = max(0.0, self._against_s + (step_s if (reba >= HIGH) != self._high else -step_s))
            if self._against_s >= (CLEAR_AFTER_S if self._high else HIGH_AFTER_S):
                self._high, self._against_s = not self._high, 0.0
        self._medium = sum(self.seconds_by_score[MEDIUM:]) > RECENT_S * (MEDIUM_OFF if self._medium else MEDIUM_ON)
        return ALERTS[2 if self._high else int(self._medium)]
