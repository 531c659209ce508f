"""The papers' image and CNN methods, as measured. They run briefly, on a CPU, with the default backbone."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import row, run_parts
from benchmarks.datasets import examples_of, fold_of, run
from ergoscope.activity.interface import Options
from ergoscope.activity.splits import Fold, folds
from ergoscope.api.learning import training_examples
from ergoscope.assessments.methods.reba.body_parts import BODY_PARTS
from ergoscope.report.drawing import figure
from ergoscope.video.decode import Frame
from ergoscope.video.encode import write_video


def report(title, fold, **options):
    scores = run(fold, **options)[0]
    row(title, *options.values(), scores["accuracy"], scores["train_s"])


def by_time(data):
    """One person, so each clip's first two thirds train and its last third tests."""
    clips = training_examples(data / "comfi", None, Options(video_features="image"))[0]
    cuts = [(one, 2 * one.span_s[1] / 3, one.span_s[1]) for one in clips]
    return Fold("time", [one.cut(0, at) for one, at, _ in cuts], [one.cut(at, end) for one, at, end in cuts])


def comfi(data):
    fold = by_time(data)
    for features in ("image", "fine-tuned", "p-cnn"):
        report("comfi", fold, method="svm", video_features=features)
    for method in ("frame-cnn", "clip-cnn"):
        report("comfi", fold, method=method, augment="none")


def vgg16(data):
    fold = by_time(data)
    report(
        "comfi, four clips",
        Fold("time", fold.train[2:6], fold.test[2:6]),
        method="frame-cnn",
        augment="none",
        backbone="vgg16.tv_in1k",
    )


def armband(data):
    for name, fold in (
        ("utd_mhad", fold_of(data, "utd_mhad")),
        ("openpack", next(folds(examples_of(data / "openpack"), "time", [], 0))),
    ):
        for method in ("frequency-cnn", "orientation-cnn"):
            report(name, fold, method=method, augment="none")


def rendered(data):
    """Each person's first clip of nine actions, with a video drawn from its skeleton."""
    with tempfile.TemporaryDirectory() as scratch:

        def filmed(one):
            path, body = Path(scratch) / f"{one.name}.mp4", one.skeleton.take(slice(None, None, 3))
            images = (figure(body, frame, dict.fromkeys(BODY_PARTS, 0), 180) for frame in range(len(body)))
            write_video(path, map(Frame, body.time_s.tolist(), images), 10)
            return replace(one, skeleton=None, video=path, video_span_s=(0, float(np.ptp(body.time_s))))

        def chosen(examples):
            return [
                filmed(one) for one in examples if one.name.endswith("_t1") and int(one.name[1:].split("_")[0]) % 3 == 0
            ]

        fold = Fold("rendered", *map(chosen, fold_of(data, "utd_mhad")[1:]))
        report("utd_mhad, nine actions, rendered video", fold, method="four-modal", augment="none", epochs=30)


if __name__ == "__main__":
    run_parts(__doc__, comfi, vgg16, armband, rendered)
