from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

import ergoscope
from ergoscope.activity.interface import Options
from ergoscope.activity.model import train_model
from ergoscope.activity.sparse.lasso import lasso
from ergoscope.activity.sync import align
from ergoscope.activity.tao import signal_images
from ergoscope.activity.tao.fusion import fuse, informativity
from ergoscope.assessments.methods.reba.action_risk import action_risk, risk_class
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from tests.bodies import body
from tests.generated import CHANNELS, MOVES, moving, sensor_dataset


def test_risk_per_action():
    labels = np.array(["a"] * 100, object)
    recordings = [(labels, np.r_[[2] * 60, [12] * 40]), (labels, np.full(100, 3)), (labels, np.full(100, 4))]
    assert (action_risk(recordings, "median"), action_risk(recordings, "max-of-means")) == ({"a": 3}, {"a": 6})
    assert [risk_class(score) for score in (2.9, 3, 7, 7.1)] == [0, 1, 1, 2]


def test_the_row_shuffle_and_the_images():
    order = "1 2 3 4 5 6 7 8 9 10 1 3 5 7 9 1 4 6 8 10 2 4 7 10 3 6 9 2 5 8 1 5 9 3 7 1 6 10 4 8 2 6"
    assert " ".join(str(row + 1) for row in signal_images.row_order(10)) == order
    windows = np.random.default_rng(0).normal(size=(3, 64, 10)).astype(np.float32)
    windows[..., 6:] /= np.linalg.norm(windows[..., 6:], axis=-1, keepdims=True)
    windows[0, 0, 6:] = [1, 0, 0, 0]
    assert signal_images.frequency_images(windows).shape == (3, 42, 32)
    copies = signal_images.kinematic_copies(np.random.default_rng(0), windows)
    before, turned, mirrored = (signal_images.pointing(one[..., 6:]) for one in (windows, copies[2], copies[4]))
    np.testing.assert_allclose(mirrored, before * [-1, 1, 1], atol=2e-3)
    np.testing.assert_allclose(
        turned[..., 0] + 1j * turned[..., 1], (before[..., 0] + 1j * before[..., 1]) * np.exp(1j * np.pi / 4), atol=1e-4
    )


def test_fusion():
    votes = np.array([[[0.9, 0.05, 0.05]], [[0.2, 0.45, 0.35]], [[np.nan] * 3]])
    assert informativity(np.array([[1, 0, 0], [1 / 3] * 3])).ravel() == pytest.approx([1, 0], abs=1e-6)
    assert fuse(votes, "average")[0] == pytest.approx([0.55, 0.25, 0.2])
    assert fuse(votes, "maximum")[0] == pytest.approx([0.9, 0.45, 0.35])
    assert fuse(votes, "weighted-maximum")[0, 1] < 0.05


def test_the_papers_tables_and_images(tmp_path):
    data = sensor_dataset(tmp_path / "data", each_s=4, sensors=["wrist"])
    tao, parsa = (ergoscope.tabulate(data, paper=paper, test_subjects="p2", epochs=1) for paper in ("tao", "parsa"))
    assert {title: len(rows) for title, rows in (tao | parsa).items()} == {
        "Augmentation": 8,
        "Fusion rule": 4,
        "Modalities": 3,
        "Features against segmenters": 4,
    }
    assert ergoscope.images(data, tmp_path / "i.html").read_text("utf-8").count("<img") == 6


@pytest.mark.parametrize("seed", range(3))
def test_the_solver_reaches_the_linear_programs_optimum(seed):
    rng = np.random.default_rng(seed)
    atoms, targets = rng.normal(size=(80, 10)), rng.normal(size=(12, 10))
    codes = lasso(atoms, targets, 1e-6)
    exact = [linprog(np.ones(160), A_eq=np.vstack([atoms, -atoms]).T, b_eq=target).fun for target in targets]
    np.testing.assert_allclose(codes @ atoms, targets, atol=1e-4)
    np.testing.assert_allclose(np.abs(codes).sum(1), exact, rtol=1e-3)


def test_the_slides_layout_of_eight_nodes_with_five_channels():
    def example(seed, order):
        signals, labels = moving(seed, order, 3, [f"n{n}" for n in range(8)], CHANNELS[:5])
        return Example("", str(seed), labels, imu=signals)

    for features in ("statistics", "raw"):
        model = train_model(
            [example(seed, [*MOVES] * 6) for seed in range(3)], Options("sparse-network", node_features=features)
        )
        assert max(values.shape[1] for name, values in model.trained.tensors.items() if name.endswith("atoms")) <= 10
        test = example(5, [*MOVES] * 3)
        values = test.imu.values.copy()
        values[:, :30] = np.inf
        for heard in (
            (test, replace(test, imu=replace(test.imu, values=values)))
            if features == "statistics"
            else (example(0, [*MOVES] * 6),)
        ):
            middles_s = np.arange(4.5, 24, 3)
            assert np.mean(model.predict(heard).label_at(middles_s) == heard.labels.label_at(middles_s)) > (
                0.8 if features == "statistics" else 0.3
            )
        assert not len(model.predict(replace(test, imu=replace(test.imu, values=values * np.nan))))


def test_the_sensor_networks_evaluation(sensor_data):
    tables = ergoscope.evaluate(sensor_data, method="sparse-network", test_subjects="p2")["tables"]
    assert min(row["times_fewer"] for row in tables["Radio"]) > 10
    assert [row["recall"] > 85 for row in tables["Failures"][:3]] == [True] * 3


def test_offset_and_drift_are_found_from_the_motion():
    def elbow(time_s, seed=0):
        return np.interp(time_s, np.arange(400) * 0.7, np.random.default_rng(seed).uniform(10, 130, 400))

    time_s, own_s = np.arange(7200) / 30, np.arange(10_000) / 50
    skeleton = body(time_s, right_elbow_flexion=elbow(time_s))

    def sensor(seed):
        rate = np.radians(np.gradient(elbow(12.3 + 1.001 * own_s, seed), own_s))
        return Signals(own_s, ("gyro_x", "gyro_y", "gyro_z"), np.outer(rate, [0, 1, 0]))

    found = align(skeleton, sensor(0))
    assert (found.offset_s, found.drift) == (pytest.approx(12.3, abs=0.04), pytest.approx(0.001, abs=2e-4))
    with pytest.raises(ergoscope.InputError, match="--sync"):
        align(skeleton, sensor(1))
