import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ergoscope import Classifier, InputError
from ergoscope.activity.interface import RECOGNISERS
from tests.generated import sensor_windows

X, Y, PEOPLE, NAMES = sensor_windows()
SEEN = PEOPLE < 2


@pytest.fixture(scope="module")
def fitted():
    return Classifier(NAMES, 20).fit(X[SEEN], Y[SEEN], PEOPLE[SEEN])


@pytest.mark.parametrize("method", [name for name in RECOGNISERS if name not in ("frame-cnn", "clip-cnn")])
def test_every_method_learns_and_always_answers(method):
    model = Classifier(NAMES[:6], 20, method=method, epochs=5, augment="none").fit(X[SEEN, :6], Y[SEEN])
    test = X[~SEEN, :6].copy()
    test[0], test[1, :, 5:9], test[2, 3] = np.nan, np.inf, np.nan
    chances = pickle.loads(pickle.dumps(model)).predict_proba(test)
    np.testing.assert_allclose(chances.sum(1), 1)
    np.testing.assert_allclose(chances[0], 1 / 3)
    assert model.predict(test).tolist() == model.classes_[chances.argmax(1)].tolist()
    assert model.score(test, Y[~SEEN]) > (0.5 if method == "orientation-cnn" else 0.8)


def test_it_is_at_home_in_scikit_learn(fitted):
    assert is_classifier(fitted)
    np.testing.assert_array_equal(
        clone(fitted).fit(X[SEEN], Y[SEEN], PEOPLE[SEEN]).predict_proba(X), fitted.predict_proba(X)
    )
    assert cross_val_score(fitted, X, Y, groups=PEOPLE, cv=LeaveOneGroupOut(), n_jobs=2).min() > 0.9
    grid = {"classifier__method": ["default", "svm"], "classifier__seed": np.arange(2)}
    search = GridSearchCV(make_pipeline(FunctionTransformer(), fitted), grid, cv=2, scoring="neg_log_loss")
    assert search.fit(X, Y).best_score_ > -0.3


def test_the_default_needs_no_torch():
    program = (
        "import ergoscope, numpy, sys; X = numpy.random.default_rng(0).random((6, 2, 20));"
        "ergoscope.Classifier().fit(X, [0, 1] * 3).predict(X); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("labels", [[-2, -1, 7], ["other", "", "Other"], [True, False, False], [0.5, 2.0, 1.0]])
def test_labels_come_back_as_given(labels):
    y = np.array(labels)[np.unique(Y, return_inverse=True)[1]]
    found = Classifier(NAMES, 20).fit(X, y.tolist()).predict(X)
    assert (found.dtype, found.tolist()) == (y.dtype, y.tolist())


def test_units_are_converted_and_the_order_of_axes_is_free(fitted):
    order = [5, 0, 3, 2, 1, 4, 11, 10, 9, 8, 7, 6]
    names = np.array([name + ("_g" if "acc" in name else "_dps") for name in NAMES])[order]
    values = (X * np.tile(np.repeat([1 / 9.80665, 180 / np.pi], 3), 2)[:, None])[:, order]
    model = Classifier(names, 20).fit(values[SEEN], Y[SEEN], PEOPLE[SEEN])
    np.testing.assert_allclose(model.predict_proba(values), fitted.predict_proba(X), atol=0.01)
    with pytest.warns(UserWarning, match="wrist.acc_x_g"):
        Classifier(NAMES[:3], 20).fit(X[:, :3] / 9.8, Y)


@pytest.mark.parametrize("method", ["default", "sparse-network"])
def test_a_sensor_may_be_missing_and_channels_may_be_anything(method):
    lacking = X.copy()
    lacking[::2, :6] = np.nan
    assert Classifier(NAMES, 20, method=method).fit(X, Y).score(lacking, Y) > 0.9
    for names in (None, ["emg", "quat_w", "gyro_x", "acc_x", "acc_z", "heart rate"]):
        assert Classifier(names, 20, method=method).fit(X[SEEN, :6], Y[SEEN]).score(X[~SEEN, :6], Y[~SEEN]) > 0.8


def test_gestures_are_told_by_their_order():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    bump = np.exp(-((np.linspace(0, 1, 90) - 0.3 - 0.4 * y[:, None, None]) ** 2) / 0.005)
    values = bump + rng.normal(0, 0.1, (60, 3, 90))
    model = Classifier(NAMES[3:6]).fit(values[:40], y[:40])
    assert (model.aligned_, model.score(values[40:], y[40:])) == (True, 1)
    assert not Classifier().fit(np.sin(np.arange(90) * (1 + y[:, None, None]) + 7 * rng.random((60, 3, 1))), y).aligned_


@given(st.lists(st.integers(0, len(X) - 1), min_size=1, max_size=8))
def test_a_window_owes_nothing_to_its_neighbours(fitted, chosen):
    np.testing.assert_allclose(fitted.predict_proba(X[chosen]), fitted.predict_proba(X)[chosen], atol=0.01)


@settings(max_examples=25)
@given(
    st.integers(2, 9),
    st.integers(1, 7),
    st.integers(4, 400),
    st.sampled_from([0.5, 20, 1000]),
    st.sampled_from(["default", "sparse-network", "svm"]),
    st.sampled_from([0, 1]),
    st.booleans(),
)
def test_any_shape_gives_probabilities(count, channels, samples, rate_hz, method, size, aligned):
    values = size * np.random.default_rng(0).normal(0, 3, (count, channels, samples))
    values[0, 0, 0] = np.nan
    model = Classifier(NAMES[:channels], rate_hz, method=method, aligned=aligned).fit(values, np.arange(count) % 3)
    np.testing.assert_allclose(model.predict_proba(values).sum(1), 1)


@pytest.mark.parametrize(
    ("settings", "values", "labels", "message"),
    [
        ({}, X[:, 0], Y, "windows, channels, samples"),
        ({}, [X[0], X[1, :, :9]], Y[:2], "one length"),
        ({"channels": NAMES}, X.transpose(0, 2, 1), Y, "40 channels"),
        ({"channels": ["acc_x", "acc_x_g"]}, X[:, :2], Y, "twice"),
        ({}, X, Y[1:], "one label for each"),
        ({}, X[:5], Y[:5], "only one class"),
        ({}, X[:3], [1, 2, np.nan], "missing labels"),
        ({}, X * np.nan, Y, "mostly NaN"),
        ({"rate_hz": 0}, X, Y, "rate_hz"),
        ({"epochs": 1.5}, X, Y, "whole number"),
        ({"method": "frame-cnn"}, X, Y, "Choose from"),
        ({"method": "frequency-cnn"}, X, Y, "sensor axes only"),
        ({"method": "orientation-cnn", "channels": NAMES[3:6]}, X[:, 3:6], Y, "quaternion"),
    ],
)
def test_bad_input(settings, values, labels, message):
    with pytest.raises(InputError, match=message):
        Classifier(**settings).fit(values, labels)


def test_bad_predictions(fitted):
    with pytest.raises(NotFittedError):
        Classifier().predict(X)
    with pytest.raises(InputError, match=r"6 channels of 40 samples, .* 12 channels"):
        fitted.predict(X[:, :6])
