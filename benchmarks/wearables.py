"""The default method on wearables and fused streams, with MiniRocket and a random forest beside it."""

import subprocess
import tempfile
import time

import numpy as np

from benchmarks.common import peer, row, run_parts
from benchmarks.datasets import examples_of, fold_of, run
from ergoscope import Classifier, InputError
from ergoscope.activity.evaluation import Outcome, score
from ergoscope.activity.splits import Fold, lone_windows
from ergoscope.activity.sync import align
from ergoscope.data.extras import needs
from ergoscope.data.signals import Signals, resample
from ergoscope.data.timeline import Timeline


def window(example, start_s, end_s, samples):
    return np.nan_to_num(
        resample(example.imu.values, example.imu.time_s, np.linspace(start_s, end_s, samples, endpoint=False))
    ).T


def peers(train, test, samples):
    """`train` and `test` are lists of example, start, end and label. Gives each peer's labels and seconds."""
    with tempfile.TemporaryDirectory() as folder:
        arrays = {
            name: np.stack([window(*one[:3], samples) for one in part])
            for name, part in (("train", train), ("test", test))
        }
        np.savez(f"{folder}/in.npz", truth=[one[3] for one in train], **arrays)
        subprocess.run(peer("aeon", "aeon", "minirocket.py", f"{folder}/in.npz", f"{folder}/out.npz"), check=True)
        found = np.load(f"{folder}/out.npz")
        return {name: (found[name], float(found[f"{name} seconds"])) for name in ("MiniRocket", "Forest")}


def spans(examples):
    return [(one, *segment[:3]) for one in examples for segment in one.labels]


def beside_peers(title, fold, peer_train, samples):
    # The peers' times leave out imports too.
    needs("scipy.linalg")
    row(title, "accuracy", "seconds to train and predict")
    scores = run(fold)[0]
    row("default", scores["accuracy"], scores["train_s"] + scores["predict_s"])
    for name, (labels, seconds) in peers(spans(peer_train), spans(fold.test), samples).items():
        row(name, float(100 * np.mean(labels == [one[3] for one in spans(fold.test)])), seconds)


def only(fold, *streams):
    return Fold(fold.name, *([one.only(*streams) for one in part] for part in fold[1:]))


def utd_mhad(data):
    fold = fold_of(data, "utd_mhad")
    beside_peers("utd_mhad, IMU", only(fold, "imu"), fold.train, 180)
    scores, _, fused = run(fold)
    row("default, IMU and skeleton", scores["accuracy"])
    for stream in ("imu", "skeleton"):
        kept = score([Outcome(one, fused.predict(one)) for one in only(fold, stream).test], fused.classes)
        row(
            f"{stream} alone: the fused model, and one trained on it",
            kept["accuracy"],
            run(only(fold, stream))[0]["accuracy"],
        )


def daily_sports(data):
    fold = fold_of(data, "daily_sports")
    train, test = ([piece for one in part for piece in lone_windows(one, 5, 5)] for part in fold[1:])
    beside_peers("daily_sports, lone 5 s windows", fold._replace(test=test), train, 125)


def hapt(data):
    needs("torch")
    fold = fold_of(data, "hapt")
    scores, _, model = run(fold)
    row("hapt, continuous", "accuracy", "F1@50", "seconds to train and predict")
    row("default", scores["accuracy"], scores["f1_50"], scores["train_s"] + scores["predict_s"])
    clips = [piece for one in fold.test for piece in lone_windows(one, 2.5, 5)]
    row(
        "default, lone 2.5 s clips",
        score([Outcome(one, model.predict(one)) for one in clips], model.classes)["accuracy"],
    )

    def sliding(example):
        middles_s = np.arange(1.28, example.span_s[1] - 1.28, 1.28)
        return [
            (example, at - 1.28, at + 1.28, label) for at, label in zip(middles_s, example.labels.label_at(middles_s))
        ]

    tested = [sliding(one) for one in fold.test]
    train = [piece for one in fold.train for piece in sliding(one) if piece[3]]
    for name, (labels, seconds) in peers(train, [piece for own in tested for piece in own], 128).items():
        each = np.split(labels, np.cumsum([len(own) for own in tested])[:-1])
        found = [Timeline.from_frames(0.64 + 1.28 * np.arange(len(own)), own) for own in each]
        theirs = score([Outcome(*pair) for pair in zip(fold.test, found)], model.classes)
        row(name, theirs["accuracy"], theirs["f1_50"], seconds)


def cut(examples, length_s, hop_s):
    """The windows that lie within one label; without a length, each label whole."""
    if not length_s:
        return spans(examples)
    return [
        (one, at, at + length_s, label)
        for one, start_s, end_s, label in spans(examples)
        for at in np.arange(start_s, end_s - length_s + 1e-6, hop_s)
    ]


WINDOWS = {"utd_mhad": (None, None, 180), "daily_sports": (5, 5, 125), "hapt": (2.56, 1.28, 128)}
"""Seconds of each window and between them, and its samples."""


def classifier(data):
    """`Classifier` and the peers on the same arrays."""
    needs("scipy.linalg"), needs("scipy.spatial.transform"), needs("sklearn.svm")
    for name, (length_s, hop_s, samples) in WINDOWS.items():
        train, test = (cut(part, length_s, hop_s) for part in fold_of(data, name)[1:])
        seen, unseen = (np.stack([window(*one[:3], samples) for one in part]) for part in (train, test))
        labels, truth = (np.array([one[3] for one in part]) for part in (train, test))
        rate_hz = samples / np.median([one[2] - one[1] for one in train])
        row(f"{name}: {len(train)} and {len(test)} windows", "accuracy", "seconds in all", "ms to predict")
        for method in ("default", "sparse-network", "svm"):
            model, started = Classifier(train[0][0].imu.names, rate_hz, method=method), time.perf_counter()
            model.fit(seen, labels, [one[0].subject for one in train])
            fitted = time.perf_counter()
            accuracy = 100 * model.score(unseen, truth)
            row(method, accuracy, time.perf_counter() - started, round(1000 * (time.perf_counter() - fitted)))
        for method, (found, seconds) in peers(train, test, samples).items():
            row(method, float(100 * np.mean(found == truth)), seconds)


def sync(data):
    """Each clip's sensor starts late by a known time. The clips' own sync is loose, by about 0.1 s."""
    rng, errors = np.random.default_rng(0), []
    for one in examples_of(data / "utd_mhad")[::4]:
        late = one.imu.take(slice(int(rng.integers(25)), None))
        try:
            errors.append(
                abs(
                    align(one.skeleton, Signals(late.time_s - late.time_s[0], late.names, late.values)).offset_s
                    - late.time_s[0]
                )
            )
        except InputError:
            errors.append(np.nan)
    row(
        "sync: % refused, median error in ms, % over 0.3 s",
        float(100 * np.mean(np.isnan(errors))),
        float(1000 * np.nanmedian(errors)),
        float(100 * np.mean(np.array(errors) > 0.3)),
    )


if __name__ == "__main__":
    run_parts(__doc__, utd_mhad, daily_sports, hapt, classifier, sync)
