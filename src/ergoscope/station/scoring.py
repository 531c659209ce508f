"""REBA for the newest frame of a stream, from past frames only."""

from collections import deque
from collections.abc import Callable

from ergoscope.assessments.methods.reba.scoring import reba
from ergoscope.assessments.posture.bounds import ASSUMED
from ergoscope.assessments.posture.findings import Entered, Findings
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import Skeleton, joined
from ergoscope.risk.muscle_use import HOLD_S
from ergoscope.risk.posture import measure
from ergoscope.risk.thresholds import Thresholds

MEMORY_S, RECENT_S, SLOW_EVERY_S = HOLD_S + 5, 1.5, 0.5
_SLOW = ("arms_held", "body_held", "arms_repeated", "body_repeated", "sitting", "walking")


class LiveScore:
    """Angles are taken for every frame, and findings that need a long memory twice a second."""

    def __init__(self, limits: Callable[[bool], Thresholds]) -> None:
        self._limits = limits
        self._older: deque[Skeleton] = deque()
        self._newer: list[Skeleton] = []
        self._slow: dict[str, Array] = {}

    def history(self, seconds: float) -> Skeleton | None:
        parts = [*self._older, *self._newer]
        return joined([part for part in parts if part.time_s[-1] > parts[-1].time_s[-1] - seconds]) if parts else None

    def update(self, frames: Skeleton, entries: Entered) -> int | None:
        self._newer = [*self._newer, frames]
        now_s = frames.time_s[-1]
        if not self._older or now_s - self._older[-1].time_s[-1] >= SLOW_EVERY_S:
            block, self._newer = joined(self._newer), []
            self._older.append(block)
            while self._older[0].time_s[-1] < now_s - MEMORY_S:
                self._older.popleft()
            sign = measure(joined(self._older)).sign
            self._slow = {name: sign[name][-1:] for name in _SLOW}
        recent = self.history(RECENT_S)
        assert recent is not None
        posture = measure(recent, holds_and_repeats=False).take(slice(-1, None))
        posture.sign.update(self._slow)
        return (
            int(reba(Findings(posture, entries, self._limits(frames.from_camera)))["reba"][ASSUMED, 0])
            if posture.scored[0]
            else None
        )
