import json
import os
import shutil
import subprocess
import sys

import av
import cv2
import numpy as np
import polars as pl
import pytest

import ergoscope
from ergoscope.data.progress import listening
from ergoscope.pipeline import tracking
from tests.drawn_people import BLUE, draw_person, facing_camera, room, scenes, write_clip


@pytest.fixture(scope="module")
def filmed(clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("filmed") / "study"
    return folder, ergoscope.analyze(clip, folder, load="12kg")


def first_frame(path):
    with av.open(str(path)) as file:
        return next(file.decode(video=0)).to_ndarray(format="gray")


def test_a_video_gives_a_whole_study(filmed):
    folder, summary = filmed
    frames = pl.read_csv(folder / "frames.csv")
    assert frames["time_s"].to_numpy() == pytest.approx(np.arange(45) / 15, abs=0.002)
    assert frames["reba_left_upper_arm"][2] <= 2
    assert frames["reba_left_upper_arm"][-2] == 5
    assert ((frames["reba_min"] <= frames["reba"]) & (frames["reba"] <= frames["reba_max"])).all()
    assert (summary["driving_part"], summary["scored_share"]) == ("upper_arm", 1)
    assert "12 kg is applied throughout" in (folder / "report.html").read_text("utf-8")
    assert json.loads((folder / "summary.json").read_text("utf-8"))["reba"] == summary["reba"]


def test_the_video_has_no_face_sound_or_place(filmed, clip):
    with av.open(str(filmed[0] / "annotated.mp4")) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["h264"]
        assert "location" not in file.metadata
    x, y = draw_person(room(), facing_camera(np.zeros(1)), 0).astype(int)
    eye = np.s_[y - 6 : y + 4, x + 4 : x + 11]
    assert first_frame(filmed[0] / "annotated.mp4")[eye].std() < first_frame(clip)[eye].std() / 3


def test_skeleton_only_output_shows_no_footage(clip, tmp_path):
    ergoscope.analyze(clip, tmp_path / "s", privacy="skeleton", rate=2)
    assert (np.abs(first_frame(tmp_path / "s" / "annotated.mp4").astype(int) - 245) < 6).mean() > 0.95


def test_the_skeleton_file_reads_back_to_the_same_scores(filmed, tmp_path):
    ergoscope.analyze(filmed[0] / "skeleton.parquet", tmp_path / "again", load="12kg")
    assert (tmp_path / "again" / "frames.csv").read_bytes() == (filmed[0] / "frames.csv").read_bytes()


def test_a_photo(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), next(scenes([(facing_camera(np.zeros(1)), BLUE)]))[..., ::-1])
    assert ergoscope.analyze(tmp_path / "a.png", tmp_path / "s")["reba"]["score"] <= 2


def test_no_person_means_no_score_and_no_study(tmp_path):
    path = write_clip(tmp_path / "empty.mp4", [room()] * 10, np.arange(10) / 10)
    with pytest.raises(ergoscope.InputError, match="no person"):
        ergoscope.analyze(path, tmp_path / "s")
    assert list(tmp_path.iterdir()) == [path]


def test_an_interrupted_run_leaves_no_study_and_resumes(clip, tmp_path, monkeypatch):
    monkeypatch.setattr(tracking, "STRETCH_S", 1.0)
    monkeypatch.setattr(tracking, "AT_ONCE", 1)
    shares = []

    def interrupt(stage, share):
        if share > 0.8:
            raise KeyboardInterrupt

    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        ergoscope.analyze(clip, tmp_path / "s", video=False)
    assert [path.name for path in tmp_path.iterdir()] == ["s.partial"]
    with listening(lambda stage, share: shares.append(share)):
        summary = ergoscope.analyze(clip, tmp_path / "s", video=False)
    assert shares[0] > 0.6
    assert (len(summary["people"]), summary["scored_share"], (tmp_path / "s.partial").exists()) == (1, 1, False)


def test_nothing_is_overwritten_unasked_and_entries_survive(demo_study, tmp_path):
    study, source = shutil.copytree(demo_study, tmp_path / "s"), demo_study / "skeleton.parquet"
    (study / "mine.txt").write_text("notes")
    task = study / "task.toml"
    task.write_text(task.read_text("utf-8").replace('"0 kg"', '"30 kg"'), "utf-8")
    assert "8 to 30 kg" in ergoscope.rescore(study)["load_statement"]
    for run in (lambda: ergoscope.analyze(source, study), lambda: ergoscope.demo(study)):
        with pytest.raises(ergoscope.InputError, match="--overwrite"):
            run()
    with pytest.raises(ergoscope.InputError, match="not a study"):
        ergoscope.analyze(source, tmp_path, overwrite=True)
    assert "30 kg" in ergoscope.analyze(source, study, overwrite=True)["load_statement"]
    assert (study / "mine.txt").read_text() == "notes"


def test_an_analysis_opens_no_connection(clip, tmp_path):
    program = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request", "os.fork", "os.posix_spawn"):
        print(event, arguments, flush=True)
        os._exit(9)
sys.addaudithook(refuse)
import ergoscope
ergoscope.analyze(sys.argv[1], sys.argv[2], rate=2)
sys.exit("torch" in sys.modules)
"""
    environment = {name: value for name, value in os.environ.items() if name != "CI" and "TELEMETRY" not in name}
    environment |= {"ERGOSCOPE_MODELS": str(ergoscope.models()), "HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program, clip, tmp_path / "s"], env=environment, capture_output=True)
    assert done.returncode == 0, done
