"""The live signal, and the one place through which it is published. A stale value never reads as valid."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

STALE_S = 0.7
"""A reading turns invalid this long after its frame arrived."""
IDLE_BEAT_S = 0.1
REASONS = ("", "starting", "no person", "no data", "model lagging", "no score", "stopped")
ALERTS = ("", "medium risk for too long", "sustained high risk")


@dataclass(frozen=True)
class Update:
    """In every code, 0 means unknown or none."""

    time_s: float = 0.0
    heartbeat: int = 0
    valid: bool = False
    reason: str = "starting"
    activity: str | None = None
    activity_code: int = 0
    confidence: float | None = None
    reba: int | None = None
    level: str | None = None
    level_code: int = 0
    risk_class: str | None = None
    risk_class_code: int = 0
    risk_source: str | None = None
    next_activity: str | None = None
    next_activity_code: int = 0
    next_reba: float | None = None
    alert: str = ""
    frame_unix_s: float | None = None
    """When its frame or sample arrived, on this computer's clock."""

    def as_dict(self) -> dict[str, Any]:
        codes = {"reason_code": REASONS.index(self.reason), "alert_code": ALERTS.index(self.alert)}
        return asdict(self) | codes | {"risk_source_code": (None, "measured", "inferred").index(self.risk_source)}

    def withdrawn(self, reason: str) -> "Update":
        return Update(self.time_s, self.heartbeat, reason=reason, alert=self.alert)


class Board:
    def __init__(self) -> None:
        self._update, self._fresh_until, self._posted = Update(), 0.0, 0.0
        self._changed = threading.Condition()
        self._queues: list[deque[Update]] = []
        self._threads: list[threading.Thread] = []
        self.closed = threading.Event()
        self._start(self._watch)

    def _start(self, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    @property
    def current(self) -> Update:
        with self._changed:
            return (
                self._update.withdrawn("no data")
                if self._update.valid and time.monotonic() > self._fresh_until
                else self._update
            )

    def post(self, update: Update, fresh_s: float = STALE_S) -> None:
        """`fresh_s` is how much longer the reading may be trusted."""
        with self._changed:
            self._posted = time.monotonic()
            self._fresh_until = self._posted + fresh_s
            self._update = replace(update, heartbeat=self._update.heartbeat + 1)
            for queue in self._queues:
                queue.append(self.current)
            self._changed.notify_all()

    def _watch(self) -> None:
        """Keep the heartbeat going, and withdraw the reading, when the analysis falls silent."""
        while not self.closed.wait(IDLE_BEAT_S):
            with self._changed:
                if time.monotonic() > max(self._fresh_until, self._posted + IDLE_BEAT_S) and not self.closed.is_set():
                    self.post(self._update.withdrawn("starting" if self._update.reason == "starting" else "no data"), 0)

    def subscribe(self, send: Callable[[Update], None]) -> None:
        """Each sink has a thread, and gets only the newest update if it falls behind."""
        queue: deque[Update] = deque(maxlen=1)

        def serve() -> None:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: queue or self.closed.is_set())
                    if not queue:
                        return
                    update = queue.pop()
                send(update)

        self._queues.append(queue)
        self._start(serve)

    def close(self) -> None:
        with self._changed:
            self.post(self._update.withdrawn("stopped"))
            self.closed.set()
        for thread in self._threads:
            thread.join(1)
