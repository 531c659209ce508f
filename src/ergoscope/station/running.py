"""`ergoscope live`."""

import json
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from ergoscope.activity.model import load_model
from ergoscope.data.errors import InputError
from ergoscope.pipeline.analysis import task_text
from ergoscope.pipeline.options import PathName
from ergoscope.station.board import Board, Update
from ergoscope.station.cameras import without_secrets
from ergoscope.station.loop import LiveLoop
from ergoscope.station.mqtt import Broker
from ergoscope.station.recorders import DatasetRecorder, StudyRecorder
from ergoscope.station.servers import Servers
from ergoscope.station.sources import connect_source
from ergoscope.study.study import Origin, Study
from ergoscope.study.task import parse_task

PageServer = Callable[[LiveLoop, str, int, ExitStack], None]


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
        station = LiveLoop(Board(), parse_task(text), trained)
        brokers = connect_source(station, source, wearables, height, authority, stack)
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
