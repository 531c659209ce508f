"""`ergoscope node`: one node of a sensor network, as a process of its own."""

import csv
import json
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ergoscope.activity.model import Model
from ergoscope.activity.sparse.node import Node
from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.data.signals import Signals
from ergoscope.formats.imu.reader import read_sensors
from ergoscope.formats.tables import column_name
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import as_model
from ergoscope.station.mqtt import Broker

_CONNECT_S = 5


@taking()
def node(
    model: PathName | Model,
    sensor: str,
    recording: PathName | None = None,
    *,
    mqtt: str | None = None,
    ca: PathName | None = None,
) -> int:
    """Run one node of a sensor network, and return the bytes that it sent.

    Parameters
    ----------
    model
        One trained with the method "sparse-network", or its folder.
    sensor
        The node's name. "_" names a sensor that has none.
    recording
        A sensor file, which is replayed at its own speed. The default is CSV on standard input.
    mqtt
        The broker. Without one, messages go to standard output as JSON lines.
    ca
        The authority that signed the broker's certificate.

    Examples
    --------
    >>> import numpy as np, polars as pl
    >>> from pathlib import Path
    >>> time_s = np.arange(0, 40, 0.02)
    >>> swing = np.sin(time_s * np.where(time_s < 20, 4, 15))
    >>> wrist = pl.DataFrame({"time_s": time_s, "acc_x": swing, "acc_y": swing**2, "acc_z": 9.8 + swing})
    >>> Path("jobs/imu").mkdir(parents=True)
    >>> wrist.write_csv("jobs/imu/a.csv"), wrist.head(10).write_csv("now.csv")
    (None, None)
    >>> _ = Path("jobs/labels.csv").write_text("start_s,end_s,label\\n0,20,sweep\\n20,40,saw")
    >>> ergoscope.node(ergoscope.train("jobs", method="sparse-network"), "_", "now.csv")
    0
    """
    trained, sensor = as_model(model).trained, sensor.strip("_")
    if sensor not in trained.settings.get("nodes", ()):
        names = (
            ", ".join(name or "_" for name in trained.settings.get("nodes", ()))
            or "none, since its method is not sparse-network"
        )
        raise InputError(f"The model has no node named {sensor}. Its nodes: {names}.")
    own, sent, settings = Node.of(trained, sensor), 0, trained.settings
    recent: deque[tuple[float, list[float]]] = deque()
    with ExitStack() as stack:
        broker = Broker(mqtt, Path(ca) if ca else None) if mqtt else None
        if broker:
            broker.connect()
            stack.callback(broker.close)
            deadline = time.monotonic() + _CONNECT_S
            while not broker.connected and time.monotonic() < deadline:
                time.sleep(0.02)
        done_s, first_s = 0.0, None
        for time_s, values in _replayed(Path(recording), own.names) if recording else _typed(own.names):
            first_s = time_s if first_s is None else first_s
            time_s -= first_s
            if not time_s > (recent[-1][0] if recent else -1):
                continue
            recent.append((time_s, values))
            while recent[0][0] < time_s - max(settings["lengths_s"]) - settings["hop_s"] - 1:
                recent.popleft()
            if time_s >= done_s + settings["hop_s"]:
                times, rows = zip(*recent)
                data = own.listen(
                    Signals(np.array(times), tuple(own.names), np.array(rows, np.float32)),
                    (times[0], time_s),
                    done_s + 1e-6,
                    False,
                )
                done_s, sent = time_s // settings["hop_s"] * settings["hop_s"], sent + len(data)
                if data and broker:
                    broker.send(f"node/{sensor or '_'}", data)
                elif data:
                    print(json.dumps({"time_s": round(time_s, 3), "messages": data.hex()}), flush=True)
    return sent


def _replayed(path: Path, names: list[str]) -> Iterator[tuple[float, list[float]]]:
    signals = read_sensors([path])
    if not set(names) <= set(signals.names):
        raise InputError(f"has no {names[0]}, which this node needs.", path)
    started = time.monotonic()
    for time_s, values in zip(signals.time_s, signals.columns(names)):
        time.sleep(max(0, started + time_s - time.monotonic()))
        yield float(time_s), values.tolist()


def _typed(names: list[str]) -> Iterator[tuple[float, list[float]]]:
    """A header, then rows. Channels may leave out the sensor's name. A broken row is skipped."""
    rows = csv.reader(sys.stdin)
    header = [column_name(cell) for cell in next(rows, [])]
    wanted = ["time_s", *(name if name in header else name.rpartition(".")[2] for name in names)]
    if lacking := [name for name in wanted if name not in header]:
        raise InputError(f"Standard input needs a header with {', '.join(lacking)}.")
    for row in rows:
        try:
            time_s, *values = (float(row[header.index(name)] or "nan") for name in wanted)
        except (ValueError, IndexError):
            continue
        if np.isfinite(time_s):
            yield time_s, values
