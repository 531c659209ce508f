"""Against real peers on loopback, each of which is killed and started again in mid-stream."""

import json
import os
import re
import subprocess
import threading
import time

import av
import numpy as np
import pytest
from asyncua import ua
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from asyncua.sync import Client

import ergoscope
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.station.mqtt import Broker
from tests.bodies import body, seconds
from tests.drawn_people import BLUE, facing_camera, scenes
from tests.generated import moving, sensor_dataset
from tests.programs import eventually, free_port, listening, program

SECRET = "s3cret-word"


@pytest.fixture
def stoop(tmp_path):
    write_skeletons(tmp_path / "stoop.parquet", [body(seconds(600, 10), trunk_flexion=70, knee_flexion=40)])
    return tmp_path / "stoop.parquet"


@pytest.fixture
def certificate(tmp_path):
    names = "subjectAltName=IP:127.0.0.1,URI:urn:freeopcua:python:server,URI:urn:example.org:FreeOpcUa:opcua-asyncio"
    files = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        names,
        "-out",
        files[0],
        "-keyout",
        files[1],
    ]
    subprocess.run([program("openssl"), *command], check=True, capture_output=True)
    return files


@pytest.fixture
def mosquitto(tmp_path, processes):
    port = free_port()

    def start(settings="allow_anonymous true"):
        (tmp_path / "mosquitto.conf").write_text(f"user root\nlistener {port} 127.0.0.1\n{settings}\n")
        broker = processes(program("mosquitto"), "-c", tmp_path / "mosquitto.conf", stderr=subprocess.DEVNULL)
        eventually(lambda: listening(port))
        return broker

    return port, start


def reading(process):
    """A function that waits for a later update of which a condition holds."""
    return lambda wanted: next(one for line, _ in zip(process.stdout, range(5000)) if wanted(one := json.loads(line)))


def test_mqtt_with_tls_a_password_a_restart_and_a_last_will(mosquitto, certificate, stoop, processes, tmp_path):
    port, start = mosquitto
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", tmp_path / "users", "cell", SECRET], check=True)
    settings = f"password_file {tmp_path / 'users'}\ncertfile {certificate[0]}\nkeyfile {certificate[1]}"

    def subscribe():
        options = ("-h", "127.0.0.1", "-p", port, "--cafile", certificate[0], "-u", "cell", "-P", SECRET, "-W", 60)
        return reading(processes(program("mosquitto_sub"), *options, "-t", "line2/signal", stdout=subprocess.PIPE))

    broker = start(settings)
    with pytest.raises(ergoscope.InputError, match="refused"):
        ergoscope.live(stoop, mqtt=f"mqtts://cell:wrong@127.0.0.1:{port}", ca=certificate[0])
    live = processes(
        "ergoscope",
        "live",
        stoop,
        "--mqtt",
        f"mqtts://cell:{SECRET}@127.0.0.1:{port}/line2",
        "--ca",
        certificate[0],
        "--record",
        tmp_path / "s",
    )
    assert subscribe()(lambda one: one["valid"])["reba"] == 4
    broker.kill()
    broker.wait()
    start(settings)
    following = subscribe()
    following(lambda one: one["valid"])
    live.kill()
    assert following(lambda one: one["reason"] == "stopped")["reba"] is None
    assert not any(SECRET.encode() in path.read_bytes() for path in (tmp_path / "s").rglob("*.*"))


def test_modbus_is_read_only_and_outlives_its_clients(stoop, processes):
    port = free_port()
    poll = [program("mbpoll"), "-p", str(port), "-0", "-r", "0"]

    def registers(table):
        done = subprocess.run([*poll, "-t", table, "-c", "14", "-1", "127.0.0.1"], capture_output=True, text=True)
        values = [int(value) for value in re.findall(r"\]:\s+(\d+)", done.stdout)]
        return values if values[:1] == [1] else None

    for _ in range(2):
        live = processes("ergoscope", "live", stoop, "--modbus", port)
        first = eventually(lambda: registers("3"))
        client = processes(*poll, "-l", "20", "127.0.0.1", stdout=subprocess.PIPE)
        time.sleep(0.2)
        client.kill()
        assert subprocess.run([*poll, "127.0.0.1", "0"], capture_output=True).returncode != 0
        later = eventually(lambda: registers("4"))
        assert (later[1] > first[1], later[2:6]) == (True, [4, 3, 2, 1])
        live.kill()
        live.wait()


@pytest.mark.parametrize("secure", [False, True])
def test_opcua_is_read_only_and_outlives_its_clients(stoop, processes, certificate, secure):
    port, options = free_port(), ("--certificate", certificate[0], "--key", certificate[1]) if secure else ()

    def client(user, password):
        made = Client(f"opc.tcp://{user}:{password}@127.0.0.1:{port}", timeout=20)
        if secure:
            made.set_security(SecurityPolicyBasic256Sha256, *map(str, certificate))
        return made

    for _ in range(2 - secure):
        live = processes(
            "ergoscope",
            "live",
            stoop,
            "--opcua",
            port,
            *options,
            env=os.environ | ({"ERGOSCOPE_OPCUA_PASSWORD": SECRET} if secure else {}),
        )
        eventually(lambda: listening(port))
        for _ in range(2):
            with client("ergoscope" if secure else "admin", SECRET) as session:
                eventually(session.get_node("ns=2;s=valid").read_value)
                assert session.get_node("ns=2;s=reba").read_value() == 4
                with pytest.raises(ua.UaError):
                    session.get_node("ns=2;s=reba").write_value(ua.Variant(1, ua.VariantType.UInt32))
        if secure:
            with pytest.raises(ua.UaError), client("ergoscope", "wrong"):
                pass
        live.kill()
        live.wait()


def test_rtsp_reconnects(tmp_path, processes):
    port, image = free_port(), next(scenes([(facing_camera(np.zeros(1)), BLUE)]))
    off = "".join(f"{name}: no\n" for name in ("rtmp", "hls", "webrtc", "srt"))
    (tmp_path / "server.yml").write_text(
        f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{off}paths:\n  all_others:\n"
    )

    def film():
        try:
            with av.open(f"rtsp://127.0.0.1:{port}/cell", "w", "rtsp", options={"rtsp_transport": "tcp"}) as output:
                stream = output.add_stream(
                    "libx264", 15, {"tune": "zerolatency", "preset": "ultrafast", "g": "8"}, width=640, height=400
                )
                while True:
                    output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
                    time.sleep(1 / 15)
        except (av.FFmpegError, OSError):
            return

    following = reading(processes("ergoscope", "live", f"rtsp://127.0.0.1:{port}/cell", stdout=subprocess.PIPE))
    for _ in range(2):
        server = processes(program("mediamtx"), tmp_path / "server.yml", cwd=tmp_path)
        eventually(lambda: listening(port))
        camera = threading.Thread(target=film, daemon=True)
        camera.start()
        assert following(lambda one: one["valid"])["risk_class"] == "safe"
        server.kill()
        assert following(lambda one: one["reason"] == "no data")["reba"] is None
        camera.join()


def test_five_nodes_and_a_base_station_as_processes(mosquitto, tmp_path, processes):
    (port, start), sensors = mosquitto, [f"n{n}" for n in range(5)]
    start()
    (tmp_path / "risk.csv").write_text("label,reba\nsawing,9\n")
    ergoscope.train(
        sensor_dataset(tmp_path / "data", sensors=sensors),
        tmp_path / "model",
        method="sparse-network",
        risk=tmp_path / "risk.csv",
    )
    write_signals(tmp_path / "now.csv", moving(8, ["sawing"], 200, sensors)[0])
    address = f"mqtt://127.0.0.1:{port}"
    following = reading(processes("ergoscope", "live", address, "--model", tmp_path / "model", stdout=subprocess.PIPE))
    nodes = [
        processes("ergoscope", "node", tmp_path / "model", sensor, tmp_path / "now.csv", "--mqtt", address)
        for sensor in sensors
    ]
    update = following(lambda one: one["valid"])
    assert (update["activity"], update["reba"], update["risk_source"]) == ("sawing", 9, "inferred")
    for node in nodes:
        node.kill()
    assert following(lambda one: one["reason"] == "no data")["activity"] is None
    with (tmp_path / "now.csv").open() as samples:
        piped = processes("ergoscope", "node", tmp_path / "model", "n0", stdin=samples, stdout=subprocess.PIPE)
    assert len(piped.stdout.readlines()) > 60


def test_raw_samples_over_mqtt(mosquitto, sensor_data, tmp_path, processes):
    port, start = mosquitto
    start()
    ergoscope.train(sensor_data, tmp_path / "model")
    address, signals, stop = f"mqtt://127.0.0.1:{port}", moving(8, ["sweeping"], 200, ["wrist"])[0], threading.Event()
    live = processes(
        "ergoscope",
        "live",
        address,
        "--model",
        tmp_path / "model",
        "--record-dataset",
        tmp_path / "data",
        stdout=subprocess.PIPE,
    )
    sender = Broker(address)
    sender.connect()

    def send():
        for at in range(0, len(signals), 4):
            columns = {
                name.partition(".")[2]: values[at : at + 4].tolist()
                for name, values in zip(signals.names, signals.values.T)
            }
            sender.send("imu/wrist", json.dumps({"time_s": signals.time_s[at : at + 4].tolist()} | columns))
            sender.send("imu/wrist", "junk")
            if stop.wait(0.2):
                return

    threading.Thread(target=send, daemon=True).start()
    assert reading(live)(lambda one: one["activity"] == "sweeping")["reba"] is None
    stop.set()
    live.terminate()
    live.communicate()
    sender.close()
    assert (live.returncode, len(list((tmp_path / "data/imu").iterdir()))) == (0, 1)
