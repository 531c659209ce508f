from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ergoscope
from ergoscope import InputError
from ergoscope.batches.manifest import list_batch
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.capture import HEIGHT_UNUSED
from ergoscope.formats.labels import timeline_from
from ergoscope.formats.layouts import LAYOUTS
from ergoscope.pipeline.reading import reading
from ergoscope.pipeline.recordings import prepare_recording
from ergoscope.risk.angles import joint_angles
from tests.bodies import body, seconds
from tests.formats.keypoints import SIZE, in_layout, in_pixels

TAKE = body(seconds(4), trunk_flexion=40, neck_flexion=25)
XYZ = in_layout(TAKE, "coco")
JOINTS = {"time_s": TAKE.time_s + 100} | {
    f"{name}_{axis}": XYZ[:, n, at] for n, name in enumerate(LAYOUTS["coco"][0]) for at, axis in enumerate("xyz")
}
SENSORS = {"time_s": TAKE.time_s, "acc_x": np.sin(TAKE.time_s), "acc_y": np.zeros(80), "acc_z": np.full(80, 9.8)}
ROWS = [(0.0, 1.5, "reach"), (1.5, 4.0, "lift")]
FRAMES = pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])


def prepare(source, **options):
    return prepare_recording(source, reading(**options))


def test_a_skeleton_on_any_clock_is_analysed(tmp_path):
    skeleton = ergoscope.Skeleton.from_array(XYZ, "coco", time_s=TAKE.time_s + 1.8e9)
    summary = ergoscope.analyze(skeleton, tmp_path / "study", labels=ROWS)
    frames = pl.read_csv(tmp_path / "study" / "frames.csv")
    assert summary["source"]["duration_s"] == pytest.approx(4, abs=0.01) and frames["time_s"][0] == 0
    assert frames["reba"].null_count() == 0 and skeleton.time_s[0] == 1.8e9


def test_several_people_keep_their_order_and_clock():
    later = replace(body(seconds(2)), time_s=seconds(2) + 3)
    recording = prepare([TAKE, later], person=2)
    assert recording.worker.time_s[0] == 3 and recording.origin.duration_s == pytest.approx(5)


def test_the_hash_follows_the_content():
    sources = (TAKE, replace(TAKE), body(seconds(4)), pl.DataFrame(SENSORS), pd.DataFrame(SENSORS))
    same, copy, other, polars, pandas = (prepare(source).origin.sha256 for source in sources)
    assert same == copy != other != polars == pandas


@FRAMES
def test_data_frames_read_like_files(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = frame(dict(zip(("Start (s)", "end_s", "label"), map(list, zip(*ROWS)))))
    recording = prepare(frame(JOINTS), imu=frame(SENSORS), labels=labels)
    assert joint_angles(recording.worker)["neck_flexion"] == pytest.approx(25, abs=0.1)
    assert recording.origin.duration_s == pytest.approx(4) and len(recording.tables["imu"]) == 80
    assert recording.timeline.labels == ["reach", "lift"]
    assert prepare(frame(SENSORS)).origin.kind == "wearables"
    assert prepare(frame({"time_s": TAKE.time_s, "force": TAKE.time_s}), labels=ROWS).origin.kind == "features"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("clock", [pd.to_timedelta, pd.to_datetime, lambda *a, **k: pd.to_datetime(*a, **k, utc=True)])
def test_times_may_be_an_index_of_dates_or_durations(clock):
    table = pd.DataFrame(JOINTS).convert_dtypes()
    table.index = clock(table.pop("time_s").to_numpy(float), unit="s").rename("time")
    assert prepare(table).origin.duration_s == pytest.approx(4)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (XYZ, {}, "from_array"),
        (None, {}, "from_array"),
        ([], {}, "from_array"),
        (pd.DataFrame(), {}, "no columns"),
        (pl.DataFrame({"a": [1]}), {}, "needs time_s"),
        (pl.DataFrame(JOINTS).head(0), {}, "no rows"),
        (TAKE, {"up": "y"}, "from_array"),
        (TAKE, {"imu": XYZ}, "imu= cannot"),
        (TAKE, {"model": XYZ}, "model= cannot"),
        (TAKE, {"labels": 3}, "list of"),
        (TAKE, {"labels": []}, "no labels"),
        (TAKE, {"labels": ["lift"]}, "row 1"),
        (TAKE, {"labels": [(0, 2, "a"), (1, 3, "b")]}, "overlap"),
        (TAKE, {"labels": [(0, None, "a")]}, "lacks its start or its end"),
        (TAKE, {"labels": [(0, 4000, "a")]}, "lasts 4.0 s"),
    ],
)
def test_what_cannot_be_used_says_what_to_do(source, options, message):
    with pytest.raises(InputError, match=message):
        prepare(source, **options)


def test_labels_of_every_kind_give_one_timeline():
    timeline = Timeline.of(Segment(*row) for row in ROWS)
    assert timeline_from(timeline) == timeline_from(ROWS[::-1]) == timeline
    assert timeline_from([("0:00", "0:01.5", " reach"), [1.5, 4, "lift"]]) == timeline


def test_a_misspelt_option_is_named(tmp_path):
    with pytest.raises(ergoscope.InputError, match="Did you mean labels"):
        ergoscope.analyze(TAKE, tmp_path / "s", lables=ROWS)


PIXELS = {"time_s": TAKE.time_s} | {
    f"{name}_{axis}": in_pixels(XYZ)[:, n, at]
    for n, name in enumerate(LAYOUTS["coco"][0])
    for at, axis in enumerate("xy")
}


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (TAKE, {"height": "150cm"}, "height.*from_array"),
        (TAKE, {"sync": 0}, "--sync"),
        (TAKE, {"reference": "0-1"}, "no wearables"),
        (TAKE, {"placement": "trunk"}, "no wearables"),
        (TAKE, {"labels_track": "a"}, "--labels-track"),
        (TAKE, {"labels_rate": 30, "labels": ROWS}, "--labels-rate"),
        (TAKE, {"rate": 10}, "--rate"),
        (JOINTS, {"frame_rate": 30}, "own times"),
        (JOINTS, {"picture_size": SIZE}, "--picture-size"),
        (PIXELS, {"picture_size": SIZE, "frame_rate": 30}, "own times"),
        (PIXELS, {"picture_size": SIZE, "up": "y"}, "--up"),
        (SENSORS, {"units": "mm"}, "--units"),
        (SENSORS, {"placement": "trunk"}, "--reference"),
        (
            SENSORS,
            {"imu": pl.DataFrame({"time_s": [0.0, 1.0], "gyro_x": 0, "gyro_y": 0, "gyro_z": 0}), "sync": 1},
            "--sync",
        ),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        prepare(pl.DataFrame(source) if isinstance(source, dict) else source, **options)


def test_a_height_that_is_not_needed_is_noted(tmp_path):
    pl.DataFrame(JOINTS).write_csv(tmp_path / "joints.csv")
    ours = ergoscope.convert(tmp_path / "joints.csv", tmp_path / "ours.parquet")
    for source in (tmp_path / "joints.csv", ours, pl.DataFrame(SENSORS)):
        assert HEIGHT_UNUSED in prepare(source, height="150cm").origin.notes
        assert HEIGHT_UNUSED not in prepare(source).origin.notes


def test_two_figures_for_a_job_are_both_named(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.bvh").touch()
    (tmp_path / "manifest.csv").write_text("file,job,hours\na.bvh,Pack,6\nb.bvh,pack,2\n")
    with pytest.raises(InputError, match="row 3 gives the job “Pack” 2 hours a day, but row 2 gives it 6"):
        list_batch(tmp_path, None, tmp_path / "out")
