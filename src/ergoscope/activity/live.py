"""Any model on a stream: it labels the recent past, and the label just before now is kept."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from ergoscope.activity.model import Model
from ergoscope.activity.sparse.base_station import BaseStation
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example, Pictures
from ergoscope.data.timeline import Segment

LOOK_AHEAD_S = 0.5
_PICTURE_RATE_HZ = 12


def memory_s(model: Model) -> float:
    """How much of the past the model is shown."""
    settings = model.trained.settings
    if "window_s" in settings:
        return float(settings["window_s"])
    return (
        2.0
        if "shapes" in settings
        else 2 * max(settings["lengths_s"])
        if "lengths_s" in settings
        else max(60.0, 80 * settings["hop_s"])
    )


def label_now(model: Model, recent: Example) -> Segment | None:
    """The segment `LOOK_AHEAD_S` before the newest sample."""
    newest_s = max((float(data.time_s[-1]) for data in recent.timed.values()), default=recent.span_s[1])
    at_s, timeline = max(newest_s - LOOK_AHEAD_S, recent.span_s[0]) + 1e-3, model.predict(recent)
    # A sensor network speaks of the middle of its segments, which lies further back.
    slack_s = max(model.trained.settings.get("lengths_s", [0])) / 2 + 1e-6
    return next((one for one in reversed(timeline.segments) if one.start_s <= at_s < one.end_s + slack_s), None)


def label_from_messages(model: Model, messages: Sequence[tuple[str, bytes]]) -> Segment | None:
    """The best of the newest segments that the base station accepts."""
    station = BaseStation(model.trained)
    heard = {
        sensor: b"".join(station.read(sensor, data).tobytes() for name, data in messages if name == sensor)
        for sensor in model.trained.settings["nodes"]
    }
    ends_s, _, classes, index = station.judge(heard)
    if not len(ends_s):
        return None
    best = np.lexsort((index, ends_s))[-1]
    return Segment(ends_s[best], ends_s[best], model.classes[classes[best]], float(index[best]))


class LivePictures:
    """What a model that reads pictures keeps of a camera: each frame's features, or the frames themselves."""

    def __init__(self, model: Model) -> None:
        from ergoscope.activity import backbones, image_features

        self._model, self._tensors, self._features = model, model.trained.get("image features"), image_features
        self._network = image_features.network_for(model.options, self._tensors)
        self._size = backbones.input_px(self._network)
        rate_hz = image_features.RATE_HZ if "image" in model.columns else _PICTURE_RATE_HZ
        self._step_s = 0.9 / rate_hz
        self._before: Array = np.zeros(0)
        self._kept: deque[tuple[float, Any]] = deque(maxlen=int(memory_s(model) * rate_hz))

    def add(self, time_s: float, image: Array) -> None:
        if not self._kept or time_s - self._kept[-1][0] >= self._step_s:
            kept = square = cv2.resize(image, (self._size, self._size), interpolation=cv2.INTER_AREA)[None]
            if "image" in self._model.columns:
                flow = self._model.options.video_features == "p-cnn"
                kept = self._features.embed_frames(
                    self._network, square, self._before if self._before.size else square, flow
                )
            self._before = square
            self._kept.append((time_s, kept[0]))

    def into(self, recent: Example) -> Example:
        if len(self._kept) < 2:
            raise InputError("There are no pictures yet.")
        time_s, kept = map(np.array, zip(*self._kept))
        if "image" in self._model.columns:
            return replace(recent, image=self._features.as_features(time_s, kept, self._tensors))
        return replace(recent, video=Pictures(time_s, kept), video_span_s=(time_s[0], time_s[-1] + self._step_s))  # type: ignore[arg-type]
