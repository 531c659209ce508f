"""`ergoscope live`."""

import json
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from ergoscope.activity.live import memory_s
from ergoscope.activity.model import Model, load_model
from ergoscope.api import options
from ergoscope.api.analysis import task_text
from ergoscope.api.live_loop import Station
from ergoscope.api.networks import models
from ergoscope.api.options import PathName
from ergoscope.api.recorders import DatasetRecorder, StudyRecorder
from ergoscope.api.recordings import Filming, read_recording
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.formats.files import check_file
from ergoscope.formats.skeletons import SKELETON_SUFFIXES
from ergoscope.plant.board import Board, Update
from ergoscope.plant.cameras import Camera, is_stream, without_secrets
from ergoscope.plant.mqtt import Broker
from ergoscope.plant.sensor_feed import SensorFeed
from ergoscope.plant.servers import Servers
from ergoscope.pose.lifter import STATURE_M
from ergoscope.pose.live import LivePose
from ergoscope.pose.people import load_networks
from ergoscope.study.study import Origin, Study
from ergoscope.study.task import parse_task

PageServer = Callable[[Station, str, int, ExitStack], None]


def run_station(
    serve_page: PageServer,
    source: PathName,
    *,
    model: PathName | None = None,
    task: PathName | None = None,
    load: str | None = None,
    coupling: str | None = None,
    height: str | float | None = None,
    wearables: str | None = None,
    jsonl: bool = False,
    mqtt: str | None = None,
    opcua: int | None = None,
    modbus: int | None = None,
    page: int | None = None,
    host: str = "127.0.0.1",
    ca: PathName | None = None,
    certificate: PathName | None = None,
    key: PathName | None = None,
    record: PathName | None = None,
    record_dataset: PathName | None = None,
    on_update: Callable[[Update], None] | None = None,
    stop: threading.Event | None = None,
) -> None:
    source, text = str(source), task_text(Path(task) if task else None, load, coupling, None)
    trained, stop = load_model(Path(model)) if model else None, stop or threading.Event()
    authority, files = Path(ca) if ca else None, [Path(name) if name else None for name in (certificate, key)]
    with ExitStack() as stack, ExitStack() as sinks:
        station = Station(Board(), parse_task(text), trained)
        brokers = _open_source(station, source, wearables, height, authority, stack)
        if record:
            origin = Origin(
                kind="live",
                name=Path(without_secrets(source)).name,
                duration_s=1,
                rate_hz=1,
                notes=["Scored live, from past frames only."],
            )
            station.study = StudyRecorder(
                Path(record), Study(origin, text, [], action_risk=trained.action_risk if trained else {})
            )
            stack.callback(station.study.close)
        if record_dataset:
            station.dataset = DatasetRecorder(Path(record_dataset))
            stack.callback(station.dataset.close)
        if jsonl or not (mqtt or opcua or modbus or page or on_update):
            station.board.subscribe(lambda update: _print(update, stop))
        if on_update:
            station.board.subscribe(on_update)
        if mqtt:
            brokers.append(Broker(mqtt, authority))
            brokers[-1].connect(will=True)
            sinks.callback(brokers[-1].close)
            station.board.subscribe(brokers[-1].send_update)
        if opcua or modbus:
            servers = Servers(station.board, host)
            sinks.callback(servers.close)
            if modbus:
                servers.modbus(modbus)
            if opcua:
                servers.opcua(opcua, *files)
        if page:
            serve_page(station, host, page, sinks)
        sinks.callback(station.board.close)
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *_: stop.set()))
        # The matrices are small, and threads that wait for each other would add delay on a busy computer.
        with suppress(KeyboardInterrupt), threadpool_limits(1, "blas"):
            station.run(lambda: not stop.is_set() and not any(broker.refusal for broker in brokers))
    for refusal in filter(None, (broker.refusal for broker in brokers)):
        raise InputError(f"The MQTT broker refused the connection ({refusal}). Check the user name and password.")


def _print(update: Update, stop: threading.Event) -> None:
    try:
        print(json.dumps(update.as_dict()), flush=True)
    except BrokenPipeError:
        stop.set()


def _open_source(
    station: Station,
    source: str,
    wearables: str | None,
    height: str | float | None,
    authority: Path | None,
    stack: ExitStack,
) -> list[Broker]:
    model, hints, path = station.model, options.hints(None, None, height), Path(source)
    if source.lower().startswith(("mqtt://", "mqtts://")):
        wearables = source
    elif "://" in source and not is_stream(source):
        raise InputError(
            f"{without_secrets(source)} cannot be a source. Give a webcam's number, rtsp://, mqtt:// or a file."
        )
    elif path.suffix.lower() in (*SKELETON_SUFFIXES, ".zip", ".gz") or path.is_dir():
        recording = read_recording(path, hints, Filming())
        station.replay = Example(path.name, skeleton=next(iter(recording.skeletons), None), **recording.tables)  # type: ignore[arg-type]
        if model:
            model.fitted_to(station.replay)
    else:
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


def _check_model(station: Station, model: Model | None, wearables: bool) -> None:
    if model is None and not (station.camera or (station.replay and station.replay.skeleton) or wearables):
        raise InputError("Sensors and features show no posture, so they need --model.")
    if model and not station.replay:
        sees = station.camera and (model.reads_pictures or {"pose", "skeleton"} & set(model.columns))
        if not sees and not (wearables and "imu" in model.columns):
            raise InputError(
                f"The model needs {' or '.join(model.streams)}, which this "
                f"source does not give. Wearables come by --wearables."
            )
