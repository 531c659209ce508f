import json
import signal
import subprocess

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import ergoscope
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.simulate.jobs import packing_job
from ergoscope.station.alerts import Alerts
from ergoscope.station.board import Board, Update
from tests.drawn_people import BLUE, facing_camera, room, scenes, write_clip
from tests.programs import eventually, free_port, listening
from tests.web.test_journey import snap


def test_a_stale_reading_is_withdrawn_whole():
    board = Board()
    board.post(Update(1.0, valid=True, reason="", reba=1, level_code=1), fresh_s=-1)
    assert (board.current.valid, board.current.reba, board.current.level_code) == (False, None, 0)
    beat = board.current.heartbeat
    eventually(lambda: board.current.heartbeat > beat + 2)
    board.close()


def test_alerts_have_hysteresis():
    alerts, scores = (
        Alerts(),
        [9] * 15 + [1] * 20 + [9] * 25 + [1] * 10 + [None] * 50 + [1] * 25 + [5] * 1500 + [1] * 2000,
    )
    states = [alerts.update(index / 10, score) for index, score in enumerate(scores)]
    changes = [(index / 10, state[:4]) for index, state in enumerate(states) if index and state != states[index - 1]]
    assert [state for _, state in changes] == ["sust", "", "medi", ""]
    assert [at for at, _ in changes] == pytest.approx([5.5, 14, 160.5, 344.5], abs=0.5)


def test_a_replayed_video_ends_cleanly_and_a_lost_person_is_invalid(tmp_path, processes):
    time_s = np.arange(150) / 30
    path = write_clip(tmp_path / "a.mp4", [*scenes([(facing_camera(time_s[:90]), BLUE)]), *[room()] * 60], time_s)
    running = processes(
        "ergoscope", "live", path, "--jsonl", "--record-dataset", tmp_path / "data", stdout=subprocess.PIPE
    )
    updates = [json.loads(line) for line in running.stdout]
    assert running.wait() == 0
    assert {one["risk_class"] for one in updates if one["valid"]} == {"safe"}
    assert {(one["valid"], one["reba"]) for one in updates if one["time_s"] >= 3} == {(False, None)}
    assert (np.diff([one["heartbeat"] for one in updates]) > 0).all()
    assert [len(list((tmp_path / "data" / stream).iterdir())) for stream in ("video", "skeleton")] == [1, 1]


def test_a_model_the_page_and_a_recording_that_survives_a_kill(packing_model, tmp_path, processes, page):
    skeleton, truth = packing_job(8, seed=5)
    write_skeletons(tmp_path / "a.parquet", [skeleton])
    port = free_port()
    running = processes(
        "ergoscope",
        "live",
        tmp_path / "a.parquet",
        "--model",
        packing_model,
        "--page",
        port,
        "--record",
        tmp_path / "s",
    )
    eventually(lambda: listening(port))
    page.goto(f"http://127.0.0.1:{port}")
    expect(page.locator("#next")).to_contain_text("Likely next: put on shelf")
    snap(page, "station")
    eventually(lambda: len(list((tmp_path / "s/journal").glob("*.json"))) >= 4)
    running.send_signal(signal.SIGKILL)
    expect(page.locator("#class")).to_have_text("No signal")
    assert ergoscope.rescore(tmp_path / "s")["scored_s"] >= 7.5
    frames = pl.read_csv(tmp_path / "s/frames.csv")
    assert np.mean(frames["activity"].to_numpy() == truth.label_at(frames["time_s"].to_numpy() - 0.6)) > 0.6
