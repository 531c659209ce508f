"""Action segmentation on unseen people, and cycle times."""

from dataclasses import replace

import numpy as np

from benchmarks.common import row, run_parts
from benchmarks.datasets import examples_of, fold_of, run
from ergoscope.activity.evaluation import Outcome, score
from ergoscope.activity.interface import Options
from ergoscope.activity.model import train_model
from ergoscope.activity.periodicity import find_cycles
from ergoscope.data.extras import needs
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Timeline
from ergoscope.risk.work_cycles import cycles_from_labels, cycles_from_starts

FIGURES = ("accuracy", "edit", "f1_10", "train_s")


def reordered(example, rng):
    body, segment = example.skeleton, example.labels.index_at(example.skeleton.time_s)
    frames = np.concatenate([np.flatnonzero(segment == index) for index in rng.permutation(len(example.labels))])
    time_s = np.arange(len(frames)) / 10
    labels = Timeline.from_frames(time_s, example.labels.label_at(body.time_s)[frames])
    return replace(example, skeleton=Skeleton(time_s, body.position_m[frames], body.confidence[frames]), labels=labels)


def turned(example, rng):
    angle = rng.uniform(1, 5)
    turn = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]], np.float32)
    return replace(example, skeleton=replace(example.skeleton, position_m=example.skeleton.position_m @ turn))


def uw_iom(data):
    needs("torch")
    fold, rng = fold_of(data, "uw_iom"), np.random.default_rng(0)
    row("uw_iom", *FIGURES)
    scores, _, model = run(fold)
    row("default", *(scores[name] for name in FIGURES))
    for change in (reordered, turned):
        changed = score(
            [Outcome(one, model.predict(one)) for one in (change(one, rng) for one in fold.test)], model.classes
        )
        row(f"default, test {change.__name__}", *(changed[name] for name in FIGURES[:3]))
    for people in (1, 2, 4):
        row(f"default, {people} labelled", *map(run(fold._replace(train=fold.train[:people]))[0].get, FIGURES))
    row("ms-tcn", *map(run(fold, method="ms-tcn")[0].get, FIGURES))


def salads(data):
    row("50salads", *FIGURES)
    for method in ("default", "ed-tcn"):
        scores = np.array(
            [[*map(run(fold_of(data, f"50salads/split{n}"), method=method)[0].get, FIGURES)] for n in range(1, 6)]
        )
        row(f"{method}, five splits", *scores.mean(0).tolist())
        row(f"{method}, splits 2 to 5", *scores[1:].mean(0).tolist())


def cycles(data):
    """The model learns from the first half of the one recording, and is timed on the second."""
    (whole,) = examples_of(data / "openpack")
    end_s = whole.span_s[1]
    later = whole.cut(end_s / 2, end_s)
    found = train_model([whole.cut(0, end_s / 2)], Options()).predict(later)
    row("openpack", "median cycle, s")
    for name, listed in (
        ("labels, second half", cycles_from_labels(later.labels, end_s / 2)),
        ("model, second half", cycles_from_labels(found, end_s / 2)),
        ("labels", cycles_from_labels(whole.labels, end_s)),
        ("no model", cycles_from_starts(find_cycles(whole), end_s)),
    ):
        row(name, float(np.median([one.end_s - one.start_s for one in listed if one.status == "complete"])))


if __name__ == "__main__":
    run_parts(__doc__, uw_iom, salads, cycles)
