"""`sparse-network`: its accuracy, its radio traffic, its rejections, and its solver's speed."""

import time
import warnings
from dataclasses import replace

import numpy as np
from sklearn.linear_model import Lasso, lars_path

from benchmarks.common import row, run_parts
from benchmarks.datasets import examples_of, fold_of, run
from ergoscope.activity.interface import UNKNOWN, Options
from ergoscope.activity.model import train_model
from ergoscope.activity.sparse.base_station import BaseStation
from ergoscope.activity.sparse.classifier import PENALTY, on_sphere
from ergoscope.activity.sparse.lasso import lasso
from ergoscope.activity.sparse.method import transmissions
from ergoscope.activity.sparse.network_study import RAW_BYTES_PER_VALUE
from ergoscope.activity.splits import folds
from ergoscope.data.timeline import Timeline

SPARSE = Options("sparse-network")


def lone_windows(model, test, sensors=None, sent=None):
    """The truth and the answer for each whole 5 s window, from that window's messages alone."""
    station, truth, found = BaseStation(model.trained), [], []
    for example, own in zip(test, sent or [transmissions(model.trained, one) for one in test]):
        ends_s, _, labels, _ = station.judge({name: data for name, data in own.items() if name in (sensors or own)})
        answers = dict(zip(np.rint(ends_s * 10).astype(int).tolist(), labels.tolist()))
        wanted_s = np.arange(example.span_s[0] + 5, example.span_s[1] + 0.1, 5)
        found += [answers.get(round(10 * at), UNKNOWN) for at in wanted_s]
        truth += [
            model.classes.index(label) if label in model.classes else -9
            for label in example.labels.label_at(wanted_s - 2.5)
        ]
    return np.array(truth), np.array(found)


def daily_sports(data):
    def report(title, *arguments):
        truth, found = lone_windows(*arguments)
        row(title, float(100 * np.mean((truth == found)[found != UNKNOWN])), float(100 * np.mean(truth == found)))

    row("daily_sports, 5 s windows", "precision", "recall")
    seen = next(folds(examples_of(data / "daily_sports"), "time", [], 0))
    report("people seen, split by time", train_model(seen.train, SPARSE), seen.test)
    fold = fold_of(data, "daily_sports")
    model, sensors = train_model(fold.train, SPARSE), fold.test[0].imu.sensors
    sent = [transmissions(model.trained, one) for one in fold.test]
    report("unseen people", model, fold.test, None, sent)
    for sensor in sensors:
        report(f"without {sensor}", model, fold.test, set(sensors) - {sensor}, sent)
    report("right arm and right leg", model, fold.test, {"right_arm", "right_leg"}, sent)
    for sensor in sensors:
        report(f"{sensor} alone", model, fold.test, {sensor}, sent)
    size = sum(len(messages) for own in sent for messages in own.values())
    row(
        "times fewer bytes than raw 16-bit samples",
        sum(RAW_BYTES_PER_VALUE * one.imu.values.size for one in fold.test) / size,
    )

    rejected = []
    for label in model.classes[::3]:
        train = [replace(one, labels=Timeline(tuple(s for s in one.labels if s.label != label))) for one in fold.train]
        test = [one.cut(s.start_s, s.end_s) for one in fold.test for s in one.labels if s.label == label]
        rejected.append(f"{label} {100 * np.mean(lone_windows(train_model(train, SPARSE), test)[1] == UNKNOWN):.0f}")
    row("% rejected of an activity left out", *rejected)


def hapt(data):
    scores, _, model = run(fold_of(data, "hapt"), method="sparse-network")
    true, found, hits = np.array(scores["segments"])[:, :-1][:, ["_to_" in label for label in model.classes]].sum(1)
    row("hapt transitions at IoU 0.25: precision, recall", float(100 * hits / found), float(100 * hits / true))


def solver(data):
    fold = fold_of(data, "daily_sports")
    model = train_model(fold.train, SPARSE)
    station, sent = BaseStation(model.trained), transmissions(model.trained, fold.test[0])
    row("µs a problem, and mean objective", "ours", "coordinate descent", "LARS", "times the faster")
    for sensors in (list(sent)[:1], list(sent)):
        atoms = np.hstack([model.trained.tensors[f"node {sensor}/atoms"] for sensor in sensors])
        heard = [station.read(sensor, sent[sensor]) for sensor in sensors]
        common = sorted(set.intersection(*(set(own["end_ms"]) for own in heard)))[::2]
        atoms, rows = on_sphere(
            atoms, np.hstack([own["features"][np.isin(own["end_ms"], common)] for own in heard], dtype=float)
        )
        columns, alpha = np.asfortranarray(atoms.T), PENALTY / atoms.shape[1]
        solvers = (
            lambda rows=rows, atoms=atoms: lasso(atoms, rows, PENALTY),
            lambda rows=rows, columns=columns, alpha=alpha: [
                Lasso(alpha, fit_intercept=False, max_iter=5000).fit(columns, y, check_input=False).coef_
                for y in rows[::8].copy()
            ],
            lambda rows=rows, columns=columns, alpha=alpha: [
                lars_path(columns, y, alpha_min=alpha, method="lasso", return_path=False)[2] for y in rows[::8]
            ],
        )
        cells, seconds = [], []
        for solve in solvers:
            started = time.perf_counter()
            with warnings.catch_warnings(action="ignore"):
                codes = np.array(solve())
            seconds.append((time.perf_counter() - started) / len(codes))
            codes = codes[::8] if len(codes) == len(rows) else codes
            objective = np.mean(((rows[::8] - codes @ atoms) ** 2).sum(1) / 2 + PENALTY * np.abs(codes).sum(1))
            cells.append(f"{1e6 * seconds[-1]:.0f}, {objective:.6f}")
        row(f"{len(sensors)} nodes", *cells, min(seconds[1:]) / seconds[0])


if __name__ == "__main__":
    run_parts(__doc__, daily_sports, hapt, solver)
