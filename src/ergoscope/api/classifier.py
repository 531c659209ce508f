"""`ergoscope.Classifier`: the sensor methods as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ergoscope.activity.interface import RECOGNISERS, Trained, batch_recogniser_named
from ergoscope.activity.label_forms import is_fraction
from ergoscope.activity.sensor_windows import SensorWindows, as_windows, channel_blocks, phase_locking
from ergoscope.api.learning import method_options
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.pipeline import options

_ON_SENSORS = [name for name in RECOGNISERS if name not in ("frame-cnn", "clip-cnn")]
_LEAST_PHASE_LOCKING = 0.15
_VALUES_AT_ONCE = 8_000_000


class Classifier(ClassifierMixin, BaseEstimator):
    """Classify windows of wearable sensors' signals, shaped (windows, channels, samples). NaN is a missing sample.

    Parameters
    ----------
    channels : list of str, optional
        A name for each channel, as `[<sensor>.]<acc|linear_acc|gyro|quat>_<axis>[_<unit>]`. Without a unit, m/s² and
        rad/s; units include `g` and `dps`. Channels with other names, or with none, are taken as plain signals.
    rate_hz : float
        Samples per second.
    method : str
        "default", "sparse-network" or "svm"; or, with torch, "frequency-cnn", "orientation-cnn", "four-modal",
        "ed-tcn", "d-tcn", "bilstm" or "ms-tcn".
    aligned : bool, optional
        True if each window is one action from its start to its end, and False if it starts anywhere in an activity.
        By default the training windows decide. It matters to "default" and "sparse-network".
    seed : int
        The same seed gives the same classifier.
    epochs : int, optional
        Passes over the windows, for networks.
    augment, fusion, backbone, node_features : str, optional
        As for `train`.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The labels, sorted, as in the columns of `predict_proba`.
    aligned_ : bool
        How the windows were taken.

    Examples
    --------
    >>> import ergoscope, numpy as np
    >>> from sklearn.model_selection import cross_val_score
    >>> rng, y = np.random.default_rng(0), np.repeat(["sweeping", "sawing"], 30)
    >>> cycles = np.where(y == "sawing", 3, 1)[:, None, None] * np.arange(100) / 50
    >>> X = np.sin(2 * np.pi * (cycles + rng.random((60, 3, 1))))
    >>> classifier = ergoscope.Classifier(channels=["gyro_x", "gyro_y", "gyro_z"], rate_hz=50)
    >>> cross_val_score(classifier, X, y, cv=3).tolist()
    [1.0, 1.0, 1.0]
    """

    classes_: Array
    _method: str
    _trained: Trained
    _layout: SensorWindows
    _shares: Array

    def __init__(
        self,
        channels: Sequence[str] | None = None,
        rate_hz: float = 50.0,
        *,
        method: str = "default",
        aligned: bool | None = None,
        seed: int = 0,
        epochs: int | None = None,
        augment: str | None = None,
        fusion: str | None = None,
        backbone: str | None = None,
        node_features: str | None = None,
    ) -> None:
        self.channels, self.rate_hz, self.method, self.aligned = channels, rate_hz, method, aligned
        self.seed, self.epochs, self.augment, self.fusion = seed, epochs, augment, fusion
        self.backbone, self.node_features = backbone, node_features

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array, tags.input_tags.allow_nan = False, True, True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from a label for each window. `groups` names the people, to calibrate probabilities for new ones."""
        options.choice("method", str(self.method), _ON_SENSORS)
        chosen, values = method_options(self.get_params()), as_windows(X)
        if not isinstance(self.rate_hz, Real) or not 0 < float(self.rate_hz) < np.inf:
            raise InputError(f"rate_hz cannot be {self.rate_hz!r}. Give the samples per second, such as 50.")
        if self.aligned not in (None, True, False):
            raise InputError(f"aligned cannot be {self.aligned!r}. Give True, False or None.")
        classes, truth = _numbered(y, "y", len(values))
        people = _thirds(truth) if groups is None else _numbered(groups, "groups", len(values))[1]
        if _is_continuous(classes, len(truth)):
            found = f"is continuous, with {len(classes)} different values in {len(truth)} windows"
            raise InputError(f"{found}. Give each window a class: a string or a whole number.", "y")
        if len(classes) < 2:
            raise InputError(f"has only one class, “{classes[0]}”. Give at least two.", "y")
        if len(silent := np.setdiff1d(truth, truth[(known := _has_data(values))])):
            raise InputError(f"is mostly NaN in every window of “{classes[silent[0]]}”. Leave those out.", "X")
        if not known.all():
            values, truth, people = values[known], truth[known], people[known]

        blocks, in_g = channel_blocks(self._names(values.shape[1]), values)
        for name in in_g:
            warnings.warn(f"Accelerations are near 1, and are taken to be in g. Name them like {name}_g.", stacklevel=2)
        aligned = phase_locking(values, truth) > _LEAST_PHASE_LOCKING if self.aligned is None else bool(self.aligned)
        windows = SensorWindows(values, blocks, float(self.rate_hz), aligned)
        self._trained = batch_recogniser_named(chosen.method).fit(windows, truth, people, chosen)
        self._method, self._layout, self._shares = chosen.method, windows.take(np.arange(0)), np.bincount(truth)
        self.classes_, self.aligned_, self.n_features_in_ = classes, aligned, values.shape[1]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """(windows, classes). A window that is mostly NaN gets the classes' shares in training.

        "svm" and "sparse-network" have no probabilities, so theirs are scores that add up to one.
        """
        check_is_fitted(self, "classes_")
        values, trained_shape = as_windows(X), self._layout.values.shape[1:]
        if values.shape[1:] != trained_shape:
            found, wanted = ("{} channels of {} samples".format(*shape) for shape in (values.shape[1:], trained_shape))
            raise InputError(f"has {found}, and the classifier was fitted on {wanted}.", "X")
        scores, known = np.full((len(values), len(self.classes_)), np.nan), np.flatnonzero(_has_data(values))
        recogniser, step = batch_recogniser_named(self._method), 1 + _VALUES_AT_ONCE // values[0].size
        for part in (known[at : at + step] for at in range(0, len(known), step)):
            scores[part] = recogniser.probabilities(self._trained, replace(self._layout, values=values[part]))
        scores[np.isnan(scores).any(1)] = self._shares
        return scores / scores.sum(1, keepdims=True)

    def predict(self, X: ArrayLike) -> Array:
        """The likeliest of `classes_` for each window. None is rejected."""
        numbers = self.predict_proba(X).argmax(1)
        return self.classes_[numbers]

    def _names(self, count: int) -> list[str]:
        if self.channels is None:
            return [""] * count
        names = options.names(self.channels) if isinstance(self.channels, str) else list(map(str, self.channels))
        if len(names) != count:
            remedy = "Shape it (windows, channels, samples), and name every channel."
            raise InputError(f"has {count} channels, and `channels` names {len(names)}. {remedy}", "X")
        return names


def _has_data(values: Array) -> Array:
    """Whether at least half of some channel is known, for each window."""
    return 2 * np.isnan(values).sum(2).min(1) <= values.shape[2]


def _numbered(labels: ArrayLike, name: str, count: int) -> tuple[Array, Array]:
    """The different labels, and each window's number among them."""
    given = np.asarray(labels)
    if given.shape not in ((count,), (count, 1)):
        raise InputError(f"has the shape {given.shape}, and X has {count} windows. Give one label for each.", name)
    try:
        found, numbers = np.unique(given.ravel(), return_inverse=True)
        if (found == found).all():
            return found, numbers
    except TypeError:
        pass
    raise InputError("has missing labels, or labels of several types. Give every window a string or a number.", name)


def _is_continuous(classes: Array, windows: int) -> bool:
    """A few levels, such as loads of 0.5 and 2.5 kg, are classes."""
    if any(map(is_fraction, classes)):
        return len(classes) > min(20, windows / 2)
    return classes.dtype.kind in "iuf" and len(classes) > max(50, windows / 2)


def _thirds(truth: Array) -> Array:
    """Stands in for people: windows usually come person by person, so each class's are cut into three runs."""
    runs = np.zeros(len(truth), int)
    for label, count in enumerate(np.bincount(truth)):
        runs[truth == label] = 3 * np.arange(count) // count
    return runs
