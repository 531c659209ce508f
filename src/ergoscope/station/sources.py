"""Connecting the live loop to a camera, a broker or a file to replay."""

from contextlib import ExitStack
from pathlib import Path

from ergoscope.activity.live import memory_s
from ergoscope.activity.model import Model
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.formats.files import check_file
from ergoscope.formats.hint_use import refuse_hints
from ergoscope.formats.registry import is_footage
from ergoscope.pipeline import options
from ergoscope.pipeline.networks import models
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.recordings import read_recording
from ergoscope.pose.live import LivePose
from ergoscope.pose.people import load_networks
from ergoscope.pose.pose3d import STATURE_M
from ergoscope.station.cameras import Camera, is_stream, without_secrets
from ergoscope.station.loop import LiveLoop
from ergoscope.station.mqtt import Broker
from ergoscope.station.sensor_feed import SensorFeed


def connect_source(
    station: LiveLoop,
    source: str,
    wearables: str | None,
    height: str | float | None,
    authority: Path | None,
    stack: ExitStack,
    picture_size: str | tuple[int, int] | None = None,
    frame_rate: float | str | None = None,
) -> list[Broker]:
    model, hints, path = station.model, options.hints(None, None, height, picture_size, frame_rate), Path(source)
    if source.lower().startswith(("mqtt://", "mqtts://")):
        wearables = source
    elif "://" in source and not is_stream(source):
        raise InputError(
            f"{without_secrets(source)} cannot be a source. Give a webcam's number, rtsp://, mqtt:// or a file."
        )
    elif not is_stream(source) and not is_footage(path):
        recording = read_recording(path, Reading(hints))
        station.replay = Example(path.name, skeleton=next(iter(recording.skeletons), None), **recording.tables)  # type: ignore[arg-type]
        if model:
            model.fitted_to(station.replay)
    else:
        refuse_hints(hints, "is a camera or a video", without_secrets(source), but=("height_m",))
        if not is_stream(source):
            check_file(path)
        station.camera, station.pose = (
            Camera(source),
            LivePose(load_networks(models(), False), hints.height_m or STATURE_M),
        )
        stack.callback(station.pose.close)
        stack.callback(station.camera.close)
    _check_model(station, model, bool(wearables))
    if not wearables:
        return []
    station.feed, broker = SensorFeed(station.started, memory_s(model) if model else 10), Broker(wearables, authority)
    broker.listen("imu", station.feed.hear_raw)
    broker.listen("node", station.feed.hear_gated)
    broker.connect()
    stack.callback(broker.close)
    return [broker]


def _check_model(station: LiveLoop, model: Model | None, wearables: bool) -> None:
    if model is None and not (station.camera or (station.replay and station.replay.skeleton) or wearables):
        raise InputError("Sensors and features show no posture, so they need --model.")
    if model and not station.replay:
        sees = station.camera and (model.reads_pictures or {"pose", "skeleton"} & set(model.columns))
        if not sees and not (wearables and "imu" in model.columns):
            raise InputError(
                f"The model needs {' or '.join(model.streams)}, which this "
                f"source does not give. Wearables come by --wearables."
            )
