"""`ergoscope live`."""

import json
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from ergoscope.activity.model import Model
from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.data.recording import Origin, Recording
from ergoscope.pipeline.entries import TaskInput, task_text
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import as_model
from ergoscope.station.board import Board, Update
from ergoscope.station.cameras import without_secrets
from ergoscope.station.loop import LiveLoop
from ergoscope.station.mqtt import Broker
from ergoscope.station.page import serve_page
from ergoscope.station.recorders import DatasetRecorder, StudyRecorder
from ergoscope.station.servers import Servers
from ergoscope.station.sources import connect_source
from ergoscope.study.study import Study
from ergoscope.study.task_file import parse_task


@taking()
def live(
    source: PathName,
    *,
    model: PathName | Model | None = None,
    task: TaskInput | None = None,
    load: str | None = None,
    coupling: str | None = None,
    height: str | float | None = None,
    picture_size: str | tuple[int, int] | None = None,
    frame_rate: float | None = None,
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
    """Give a live risk signal, until the source ends or `stop` is set. It is advisory, not safety-rated.

    Parameters
    ----------
    source
        A webcam's number, an rtsp:// or mqtt:// address, or a file to replay at its own speed.
    model, task, load, coupling, height, picture_size, frame_rate
        As in `analyze`.
    wearables
        A broker with wearables' messages, beside a camera.
    jsonl
        Print each update. This is the default if there is no other output.
    mqtt
        The broker to publish to, such as "mqtt://user@host:1883/prefix".
    opcua, modbus, page
        The ports on which to serve OPC UA, Modbus TCP and the station's page.
    host
        Where those servers listen.
    ca, certificate, key
        The authority that signed the broker's certificate, and OPC UA's certificate and private key.
    record, record_dataset
        A study to record, and a data set to add the recording to.
    on_update
        Called with each `Update`, whose fields are the signal's.
    stop
        Ends it when set.

    Examples
    --------
    >>> import threading
    >>> _ = ergoscope.demo("demo")
    >>> stop, scores = threading.Event(), []
    >>> def hear(update):
    ...     if update.valid:
    ...         scores.append(update.reba)
    ...         stop.set()
    >>> ergoscope.live("demo/skeleton.parquet", on_update=hear, stop=stop)
    >>> 1 <= scores[0] <= 15
    True
    """
    source, text = str(source), task_text(task, load=load, coupling=coupling)
    trained, stop = as_model(model) if model else None, stop or threading.Event()
    authority, files = Path(ca) if ca else None, [Path(name) if name else None for name in (certificate, key)]
    with ExitStack() as stack, ExitStack() as sinks:
        station = LiveLoop(Board(), parse_task(text), trained)
        brokers = connect_source(station, source, wearables, height, authority, stack, picture_size, frame_rate)
        if record:
            origin = Origin(
                kind="live",
                name=Path(without_secrets(source)).name,
                duration_s=1,
                rate_hz=1,
                notes=["Scored live, from past frames only."],
            )
            station.study = StudyRecorder(
                Path(record), Study(Recording(origin, [], action_risk=trained.action_risk if trained else {}), text)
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
