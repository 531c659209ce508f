"""Models and options, as a Python user meets them."""

import shutil
from inspect import signature

import numpy as np
import pytest
from typer.testing import CliRunner

import ergoscope
from ergoscope.activity.results import ClassFigures, Evaluation, Figures, FoldFigures
from ergoscope.cli import learn
from ergoscope.pipeline.reading import reading
from ergoscope.pipeline.recordings import prepare_recording
from tests.bodies import body
from tests.formats.keypoints import in_layout, in_pixels, write_openpose


@pytest.fixture(scope="module")
def model(sensor_data):
    return ergoscope.train(sensor_data)


def test_a_model_and_its_parts_print_briefly(model):
    assert repr(model) == "<Model: default, from imu, 3 classes (hammering, sawing, sweeping)>"
    assert max(len(repr(part)) for part in (model.trained, model.options)) < 240


def test_saving_destroys_nothing_unasked(model, sensor_data, tmp_path):
    folder = model.save(str(tmp_path / "new/model"))
    (folder / "notes.txt").write_text("mine")
    for taken in (folder, folder / "notes.txt"):
        with pytest.raises(ergoscope.InputError, match="another name"):
            model.save(taken)
    model.save(folder, overwrite=True)
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "notes.txt", "tensors.safetensors"]
    loaded = ergoscope.Model.load(str(folder))
    assert ergoscope.predict(loaded, sensor_data).equals(ergoscope.predict(model, sensor_data))


def test_predict_takes_a_file_an_export_and_a_study(model, sensor_data, tmp_path):
    file, expected = sensor_data / "imu/p0.parquet", ergoscope.predict(model, sensor_data).filter(recording="p0")
    (tmp_path / "export/p0").mkdir(parents=True)
    shutil.copy(file, tmp_path / "export/p0")
    ergoscope.analyze(file, tmp_path / "study/p0", model=model)
    for source in (file, tmp_path / "export/p0", tmp_path / "study/p0"):
        assert ergoscope.predict(model, source).equals(expected)
    arguments = ["predict", model.save(tmp_path / "model"), file, "-o", tmp_path / "out.csv"]
    assert "3 segments" in CliRunner().invoke(learn.app, list(map(str, arguments))).output
    with pytest.raises(ergoscope.InputError, match="missing"):
        ergoscope.predict(model, tmp_path / "missing.csv")


def test_evaluate_has_its_types_keys(sensor_data):
    scores = ergoscope.evaluate(sensor_data, test_subjects="p2")
    parts = [scores, scores["spread"], scores["folds"][0], scores["per_class"]["sawing"]]
    for part, kind in zip(parts, (Evaluation, Figures, FoldFigures, ClassFigures)):
        assert set(part) == set(kind.__annotations__)


def test_predictions_go_straight_into_the_metrics(model, sensor_data):
    scores = ergoscope.timeline_metrics(sensor_data / "labels.csv", ergoscope.predict(model, sensor_data))
    assert min(scores.values()) > 95


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("train", {"epoch": 1}, "Did you mean epochs"),
        ("evaluate", {"test_subject": "a"}, "Did you mean test_subjects"),
        ("tabulate", {"paper": "tao", "fusion": "maximum"}, "“fusion” is not a known name"),
        ("evaluate", {"window": -1}, "--window"),
    ],
)
def test_bad_keywords(name, keywords, message):
    with pytest.raises(ergoscope.InputError, match=message):
        getattr(ergoscope, name)("nowhere", **keywords)


@pytest.mark.parametrize("name", ["train", "evaluate", "tabulate"])
def test_a_command_has_its_functions_options(name):
    command, function = (set(signature(getattr(home, name)).parameters) for home in (learn, ergoscope))
    assert command - {"json"} == function


def test_a_continuous_target_is_refused():
    windows = np.random.default_rng(0).normal(size=(120, 3, 20))
    for y in (windows[:, 0, 0], np.arange(120)):
        with pytest.raises(ergoscope.InputError, match="continuous"):
            ergoscope.Classifier(rate_hz=20).fit(windows, y)


def test_labels_win_over_a_model_with_a_note(model, sensor_data):
    how = reading(model=model, labels=[(0, 2, "mine")])
    recording = prepare_recording(sensor_data / "imu/p0.parquet", how)
    assert recording.timeline.labels == ["mine"] and "from the labels" in recording.origin.notes[-1]


def test_predict_reads_2d_keypoints_and_says_why_it_found_nothing(model, tmp_path, monkeypatch):
    folder = write_openpose(tmp_path / "take", dict(enumerate(in_pixels(in_layout(body(), "body_25"))[:, None])))
    seen = []
    monkeypatch.setattr(ergoscope.Model, "predict", lambda _, example: seen.append(example) or [])
    arguments = [model.save(tmp_path / "m"), folder, "-o", tmp_path / "o.csv", "--picture-size", "1920x1080"]
    result = CliRunner().invoke(learn.app, ["predict", *map(str, arguments), "--frame-rate", "20"])
    assert "recognised no step" in result.output and seen[0].skeleton.from_camera
