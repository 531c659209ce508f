"""What every method must do."""

from dataclasses import replace

import numpy as np
import pytest

import ergoscope
from ergoscope.activity.evaluation import Outcome, score
from ergoscope.activity.interface import RECOGNISERS, Options
from ergoscope.activity.model import load_model, train_model
from ergoscope.activity.tao import method as tao
from ergoscope.data.example import Example
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.simulate.jobs import packing_job
from tests.drawn_people import BLUE, facing_camera, scenes, write_clip
from tests.generated import MOVES, moving

ON_VIDEO = ("frame-cnn", "clip-cnn")


def sensed(seed, order=tuple(MOVES), **options):
    signals, labels = moving(seed, order, each_s=12, **options)
    return Example(f"p{seed}", f"p{seed}", labels, imu=signals)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    time_s, examples = np.arange(60) / 10, []
    for seed in range(2):
        body = facing_camera(time_s, arm_plane=85, arm_elevation=np.where(time_s < 3, 15, 120), travel_x=0.05 * seed)
        path = write_clip(tmp_path_factory.mktemp("film") / "a.mp4", scenes([(body, BLUE)]), time_s)
        labels = Timeline((Segment(0, 3, "down"), Segment(3, 6, "up")))
        examples.append(Example(f"p{seed}", f"p{seed}", labels, video=path, video_span_s=(0, 6)))
    return examples


def accuracy(model, example):
    return score([Outcome(example, model.predict(example))], model.classes)["accuracy"]


@pytest.fixture(scope="module", params=RECOGNISERS)
def case(request, filmed):
    *train, test = (
        filmed
        if request.param in ON_VIDEO
        else [
            sensed(0, sensors=["wrist"]),
            sensed(1, list(MOVES)[::-1], sensors=["wrist"]),
            sensed(2, rate_hz=30, sensors=["wrist"]),
        ]
    )
    options = Options(
        request.param,
        epochs=5 if request.param in ("frequency-cnn", "orientation-cnn", "four-modal") else 60,
        augment="none",
    )
    options = replace(options, epochs=400) if request.param == "default" else options
    return train_model(train, options), train, test


def test_it_learns_and_gives_an_orderly_timeline(case):
    model, _, test = case
    found = model.predict(test)
    assert accuracy(model, test) > (50 if model.options.method == "orientation-cnn" else 80)
    assert all(0 <= one.confidence < 1 and 0 <= one.start_s < one.end_s <= test.span_s[1] + 1e-3 for one in found)


def test_it_is_seeded_and_survives_saving(case, tmp_path):
    model, train, test = case
    model.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert load_model(tmp_path).predict(test) == model.predict(test) == train_model(train, model.options).predict(test)


def test_it_refuses_input_without_its_streams(case):
    with pytest.raises(ergoscope.InputError, match="the model needs"):
        case[0].predict(Example("other", skeleton=packing_job(1)[0]))


def test_silent_sensors_get_no_label(case):
    model, _, test = case
    if test.imu is None:
        test = sensed(2)
        with pytest.raises(ergoscope.InputError):
            model.predict(test)
        return
    values = test.imu.values.copy()
    values[(test.imu.time_s > 5) & (test.imu.time_s < 30)] = np.nan
    assert not model.predict(replace(test, imu=replace(test.imu, values=values))).label_at(np.arange(12, 23)).any()


@pytest.mark.parametrize("features", ["image", "fine-tuned", "p-cnn"])
def test_image_features(filmed, features):
    assert accuracy(train_model(filmed[:1], Options("svm", video_features=features)), filmed[1]) > 85


def test_c3d_runs_on_the_weights_that_the_user_names(filmed, tmp_path):
    from safetensors.numpy import save_file

    from ergoscope.activity.tao.networks import C3D

    rng = np.random.default_rng(0)
    shapes = {layer: (4, 3 if layer == "conv1" else 4, 3, 3, 3) for layer in C3D.LAYERS} | {"fc6": (32, 64)}
    weights = {f"{name}.weight": rng.normal(0.01, 0.15, shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(
        weights | {f"{name}.bias": np.zeros(shape[0], np.float32) for name, shape in shapes.items()},
        tmp_path / "c3d.safetensors",
    )
    model = train_model(
        filmed[:1], Options("clip-cnn", epochs=100, augment="none", c3d_weights=str(tmp_path / "c3d.safetensors"))
    )
    assert (model.trained.settings["shapes"], model.trained.settings.get("note")) == ({"clip-cnn": (32,)}, None)
    assert accuracy(model, filmed[0]) > 80


def test_the_activation_map_is_not_flat(filmed):
    model = train_model(filmed[:1], Options("frame-cnn"))
    heat = tao.activation_map(
        model.trained, np.ascontiguousarray(next(scenes([(facing_camera(np.zeros(1)), BLUE)]))[88:312, 208:432])
    )
    assert (heat.shape, heat.min() < 0.5, round(float(heat.max()))) == ((7, 7), True, 1)
