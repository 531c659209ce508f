import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import ergoscope
from ergoscope.activity.decoding import class_offsets
from ergoscope.activity.interface import Options
from ergoscope.activity.model import load_model, train_model
from ergoscope.activity.periodicity import find_cycles
from ergoscope.api.learning import training_examples
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.simulate.jobs import packing_job
from tests.bodies import SEATED, body, seconds
from tests.generated import moving


def test_a_model_gives_the_steps_and_cycle_of_a_new_recording_without_torch(packing_model, tmp_path):
    skeleton, truth = packing_job(4, seed=9, rate_hz=25)
    write_skeletons(tmp_path / "new.parquet", [skeleton])
    program = (
        "import ergoscope, sys; ergoscope.analyze(*sys.argv[1:3], model=sys.argv[3]); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "new.parquet", tmp_path / "s", packing_model], check=True)
    frames, summary = (
        pl.read_csv(tmp_path / "s/frames.csv"),
        json.loads((tmp_path / "s/summary.json").read_text("utf-8")),
    )
    assert np.mean(frames["activity"].to_numpy() == truth.label_at(skeleton.time_s)) > 0.92
    assert summary["cycles"]["median_s"] == pytest.approx(skeleton.time_s[-1] / 4, rel=0.05)
    assert summary["actions"][0]["label"] == "pick up box"


@pytest.mark.parametrize("posture", [SEATED, {"elbow_flexion": 15}])
def test_a_break_or_a_wait_is_other(packing_model, posture):
    found = load_model(packing_model).predict(Example("break", skeleton=body(seconds(40, 10), **posture)))
    assert np.mean(found.label_at(np.arange(40.0)) == "other") > 0.8


def test_long_bouts_label_a_lone_clip_with_a_sensor_missing(sensor_data):
    model = train_model(training_examples(sensor_data, None, Options())[0], Options())
    clip = moving(7, ["sweeping"], each_s=2.5, sensors=["waist"])[0]
    assert model.predict(Example("clip", imu=clip)).labels == ["sweeping"]


def test_wearables_alone_give_a_timeline_with_inferred_risk(sensor_data, tmp_path):
    (tmp_path / "risk.csv").write_text("Label;REBA\nSawing;8,5\nsweeping;2\n")
    ergoscope.train(sensor_data, tmp_path / "model", risk=tmp_path / "risk.csv")
    summary = ergoscope.analyze(sensor_data / "imu/p0.parquet", tmp_path / "s", model=tmp_path / "model")
    segments = pl.read_csv(tmp_path / "s/segments.csv").select("label", "reba", "risk_source").rows()
    assert segments == [("sawing", 9, "inferred"), ("sweeping", 2, "inferred"), ("hammering", None, None)]
    assert "reba" not in summary
    assert "inferred from the actions" in (tmp_path / "s/report.html").read_text("utf-8")
    assert ergoscope.export(tmp_path / "s", tmp_path / "s.pdf").stat().st_size > 5000
    found = ergoscope.predict(tmp_path / "model", sensor_data, tmp_path / "out.csv")
    assert (found.columns, len(found)) == (["recording", "start_s", "end_s", "label", "confidence"], 9)


def test_inclination_from_a_reference_pose(tmp_path):
    time_s = np.arange(2000) / 20
    lean = np.radians(10 + np.select([time_s < 50, time_s < 90], [0, 30], 70))
    acc = 9.8 * np.column_stack([np.sin(lean), 0 * lean, np.cos(lean)])
    write_signals(tmp_path / "back.csv", Signals(time_s, ("acc_x", "acc_y", "acc_z"), acc))
    (row,) = ergoscope.analyze(tmp_path / "back.csv", tmp_path / "s", reference="0-3", placement="trunk")["inclination"]
    assert [row["share_over_20_deg"], row["share_over_60_deg"]] == pytest.approx([0.5, 0.1], abs=0.01)


def test_the_cycle_is_found_without_a_model_and_not_invented():
    skeleton = packing_job(6)[0]
    assert np.median(np.diff(find_cycles(Example("", skeleton=skeleton)))) == pytest.approx(
        skeleton.time_s[-1] / 6, rel=0.05
    )
    wandering = np.cumsum(np.random.default_rng(0).normal(size=(3000, 6)), 0).astype(np.float32)
    assert not find_cycles(Example("", features=Signals(np.arange(3000) / 10, tuple("abcdef"), wandering)))
    assert not find_cycles(Example("", skeleton=body(seconds(60))))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p0,p0,60,80,sawing", "row 11 starts at 60"),
        ("p0,p0,900,910,sawing", "row 11 ends at 910"),
        ("p9,p9,0,1,sawing", "row 11 names the recording “p9”"),
        ("p0,p0,5,x,sawing", "row 11 has “x”"),
    ],
)
def test_bad_labels_are_named_by_row(sensor_data, tmp_path, row, message):
    (tmp_path / "imu").symlink_to(sensor_data / "imu")
    (tmp_path / "labels.csv").write_text((sensor_data / "labels.csv").read_text() + row)
    with pytest.raises(ergoscope.InputError, match=message):
        ergoscope.train(tmp_path, tmp_path / "model")


def test_one_class_is_refused():
    signals, labels = moving(0, ["sawing"])
    with pytest.raises(ergoscope.InputError, match="only one class"):
        train_model([replace(Example("a", imu=signals), labels=labels)], Options())


def test_evaluation_and_its_page(sensor_data, tmp_path):
    scores = ergoscope.evaluate(sensor_data, split="loso", window=5, output=tmp_path / "e.html")
    assert (scores["accuracy"], [fold["name"] for fold in scores["folds"]]) == (100, ["p0", "p1", "p2"])
    assert "Confusion" in (tmp_path / "e.html").read_text("utf-8")
    assert "leaks" in ergoscope.evaluate(sensor_data, split="half")["split"]


def test_a_class_that_swallows_its_look_alike_gives_the_time_back():
    truth = np.repeat([0, 1, 2, 3], 50)
    evidence = 5.0 * np.eye(4)[truth]
    evidence[truth == 1, 0] = 5.5
    assert (evidence + class_offsets(evidence, np.full(4, 0.25))).argmax(1).tolist() == truth.tolist()


@pytest.mark.parametrize("lengths", [[120, 20, 30, 30], [100, 100, 0, 0]])
def test_sure_answers_stand_however_unusual_their_shares(lengths):
    truth = np.repeat([0, 1, 2, 3], lengths)
    evidence = 5.0 * np.eye(4)[truth]
    assert (evidence + class_offsets(evidence, np.full(4, 0.25))).argmax(1).tolist() == truth.tolist()
