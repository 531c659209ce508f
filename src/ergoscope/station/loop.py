"""The live analysis: from the newest frame or samples to an update."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

import numpy as np

from ergoscope.activity.live import LivePictures, label_from_messages, label_now, memory_s
from ergoscope.activity.model import Model
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.methods.reba.action_risk import RISK_CLASSES, risk_class
from ergoscope.assessments.task import Task
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.pose.live import LivePose
from ergoscope.station.alerts import Alerts
from ergoscope.station.board import STALE_S, Board, Update
from ergoscope.station.cameras import Camera
from ergoscope.station.recorders import DatasetRecorder, StudyRecorder
from ergoscope.station.scoring import LiveScore
from ergoscope.station.sensor_feed import SensorFeed
from ergoscope.video.decode import Frame

TICK_S, LABEL_EVERY_S, LABEL_STALE_S = 0.05, 0.15, 0.9


@dataclass
class LiveLoop:
    board: Board
    task: Task
    model: Model | None
    alerts: Alerts = field(default_factory=Alerts)
    camera: Camera | None = None
    pose: LivePose | None = None
    replay: Example | None = None
    """A skeleton, sensor or feature file."""
    feed: SensorFeed | None = None
    study: StudyRecorder | None = None
    dataset: DatasetRecorder | None = None
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self._score, self._history = LiveScore(self.task.limits), threading.Lock()
        self._label: tuple[float, Segment | None] = -np.inf, None
        self._frame: Frame | None = None
        self._fault: BaseException | None = None

    def now_s(self) -> float:
        return time.monotonic() - self.started

    def run(self, keep_going: Callable[[], bool]) -> None:
        """Until a file ends. The model runs in a thread of its own, so that a slow one delays no score."""
        pictures = LivePictures(self.model) if self.model and self.model.reads_pictures and self.camera else None
        self.started = time.monotonic()
        if self.feed:
            self.feed.started = self.started
        if self.camera:
            self.camera.start(self.started)
        labeller = threading.Thread(target=self._keep_labelling, args=(pictures,), daemon=True)
        self._stop, done_s = threading.Event(), -1.0
        labeller.start()
        try:
            while keep_going() and not self._fault:
                frame = self.camera.take(TICK_S * 2) if self.camera else None
                if self.camera and frame is None and self.camera.finished:
                    break
                if frame and self.pose:
                    self._frame = frame
                    self._publish(frame.time_s, self.pose.update(frame))
                elif not self.camera:
                    time.sleep(TICK_S)
                    if self.replay and done_s >= self.replay.span_s[1]:
                        break
                    now_s = self.now_s()
                    self._publish(now_s, self.replay.cut(done_s, now_s).skeleton if self.replay else None)
                    done_s = now_s
        finally:
            self._stop.set()
            labeller.join(5)
        if fault := self._fault or (self.camera and self.camera.problem):
            raise fault

    def _publish(self, time_s: float, frames: Skeleton | None) -> None:
        if frames is None and self.replay and self.replay.skeleton and self.replay.cut(time_s - 0.5, time_s).skeleton:
            return
        labelled_s, segment = self._label
        lagging = self.model is not None and time_s - labelled_s > LABEL_STALE_S
        segment, reba = None if lagging else segment, None
        if frames:
            steps = Timeline((Segment(0, np.inf, segment.label),) if segment else ())
            with self._history:
                reba = self._score.update(frames, self.task.per_frame(frames.time_s[-1:], steps))
        update = self._update(time_s, reba, segment)
        if lagging or not update.reba:
            sees = self.camera or (self.replay and self.replay.skeleton)
            silent = self.feed and not sees and not segment
            reason = (
                "no person"
                if sees and not frames
                else "no data"
                if silent
                else "model lagging"
                if lagging
                else "no score"
            )
            update = replace(update if reason == "no score" else update.withdrawn(reason), valid=False, reason=reason)
        update = replace(
            update,
            alert=self.alerts.update(time_s, update.reba),
            frame_unix_s=round(time.time() - self.now_s() + time_s, 3),
        )
        self.board.post(
            update,
            min(STALE_S, labelled_s + LABEL_STALE_S - time_s if self.model and update.valid else STALE_S)
            - (self.now_s() - time_s),
        )
        if self.study:
            self.study.add(update, frames)
        if self.dataset:
            self.dataset.add(frames, self.feed.raw(self.dataset.heard_s) if self.feed else None)
            if self.pose and self.dataset.wants_picture(time_s) and (image := self.pose.picture()) is not None:
                self.dataset.add_picture(time_s, image)

    def _update(self, time_s: float, reba: int | None, segment: Segment | None) -> Update:
        update, source = Update(round(time_s, 3), valid=True, reason=""), "measured"
        if segment and (model := self.model):
            codes = {label: code for code, label in enumerate(model.classes, 1)}
            following = model.likely_next(segment.label)
            update = replace(
                update,
                activity=segment.label,
                activity_code=codes.get(segment.label, 0),
                confidence=round(segment.confidence, 3),
            )
            update = replace(
                update,
                next_activity=following,
                next_activity_code=codes.get(following or "", 0),
                next_reba=model.action_risk.get(following or ""),
            )
            # With a camera, an action stands in for a hidden trunk only if the model saw something other than that
            # body.
            if (
                reba is None
                and segment.label in model.action_risk
                and (not self.camera or model.reads_pictures or "imu" in model.columns)
            ):
                reba, source = ceil(model.action_risk[segment.label]), "inferred"
        if reba is None:
            return update
        level: dict[str, Any] = {"level": REBA.level(reba).name, "level_code": int(REBA.level_index(reba)) + 1}
        return replace(
            update,
            reba=reba,
            risk_source=source,
            risk_class=RISK_CLASSES[risk_class(reba)],
            risk_class_code=risk_class(reba) + 1,
            **level,
        )

    def _keep_labelling(self, pictures: LivePictures | None) -> None:
        pause_s = 0.0
        while self.model and not self._stop.wait(pause_s):
            now_s = self.now_s()
            try:
                self._label = now_s, self._labelled(self.model, now_s, pictures)
            except InputError:
                self._label = now_s, None
            except Exception as error:
                self._fault = error
            pause_s = max(0.01, LABEL_EVERY_S - (self.now_s() - now_s))

    def _labelled(self, model: Model, now_s: float, pictures: LivePictures | None) -> Segment | None:
        settings, since_s = model.trained.settings, now_s - memory_s(model)
        if self.feed and "nodes" in settings and (messages := self.feed.gated(now_s - settings["hop_s"] - 0.7)):
            return label_from_messages(model, messages)
        recent = self.replay.cut(since_s, now_s) if self.replay else Example("live")
        if self.camera:
            with self._history:
                recent = replace(recent, pose=self._score.history(memory_s(model)))
        if self.feed:
            recent = replace(recent, imu=self.feed.raw(since_s))
        # A stream that has gone quiet must not keep its last label alive.
        quiet = [
            name
            for name, data in recent.timed.items()
            if now_s - data.time_s[-1] > max(0.6, 1.5 * np.diff(data.time_s[-2:]).sum()) or len(data) < 2
        ]
        recent = replace(recent, **dict.fromkeys(quiet))  # type: ignore[arg-type]
        if pictures and (frame := self._frame) and now_s - frame.time_s < STALE_S:
            pictures.add(frame.time_s, frame.image)
            recent = pictures.into(recent)
        return label_now(model, recent) if recent.timed or recent.video else None
