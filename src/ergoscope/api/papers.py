"""`ergoscope tabulate` and `ergoscope images`: the papers' own comparisons, on any data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack, cast

import cv2
import numpy as np

from ergoscope.activity.evaluation import BACKGROUND, Scores, mean_and_spread
from ergoscope.activity.interface import Options, Trained
from ergoscope.activity.model import Model
from ergoscope.activity.options import DEFAULTS, NetworkOptions
from ergoscope.activity.results import PaperTables
from ergoscope.activity.splits import SPLITS, Fold, folds
from ergoscope.api.evaluation import run_fold
from ergoscope.api.learning import method_options, training_examples
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.keywords import taking
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import as_model
from ergoscope.report.pages import render
from ergoscope.video.encode import jpeg

_SEGMENTERS = ("d-tcn", "ed-tcn", "bilstm", "svm")


@taking(NetworkOptions, **DEFAULTS)
def tabulate(
    dataset: PathName,
    *,
    paper: str,
    split: str = "kfold",
    test_subjects: str | Sequence[str] | None = None,
    **given: Unpack[NetworkOptions],
) -> PaperTables:
    """Make a paper's own comparisons on a data set.

    Parameters
    ----------
    dataset : path
        A labelled data set, or a folder of studies, as for `train`.
    paper : {"parsa", "tao"}
        Features against segmenters; or augmentations, fusion rules and every subset of the modalities.
    split : {"kfold", "loso", "time", "half", "pamap2"}
        As for `evaluate`.
    test_subjects : str or list of str, optional
        Test on these, and train on the rest.
    seed, epochs, backbone, c3d_weights : optional
        As for `train`.

    Returns
    -------
    PaperTables
        Each table's rows, by its title. Cells are text: the mean ± the deviation over folds, in percent or seconds.

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("jobs/monday")
    >>> tables = ergoscope.tabulate("jobs", paper="parsa", split="time", epochs=1)
    >>> [row["segmenter"] for row in tables["Features against segmenters"]]
    ['d-tcn', 'ed-tcn', 'bilstm', 'svm']
    """
    paper = options.choice("paper", paper, ("parsa", "tao"))
    chosen = method_options({**given, "video_features": "image"})
    examples, _ = training_examples(Path(dataset), None, chosen)
    classes = sorted({segment.label for example in examples for segment in example.labels})
    divided = list(folds(examples, options.choice("split", split, SPLITS), options.names(test_subjects), chosen.seed))
    if paper == "parsa":
        return cast(PaperTables, _parsa(divided, classes, chosen))
    from ergoscope.activity.tao.comparisons import comparisons

    return cast(PaperTables, comparisons(divided, classes, chosen))


def _parsa(divided: list[Fold], classes: list[str], chosen: Options) -> dict[str, list[Scores]]:
    streams = dict.fromkeys(stream for example in divided[0].train for stream in example.streams)
    kinds = [
        (stream, kind)
        for stream in streams
        for kind in (("image", "fine-tuned", "p-cnn") if stream == "video" else (stream,))
    ]
    rows, skipped = [], [label for label in classes if label == BACKGROUND]
    for stream, kind in kinds:
        own = [
            Fold(fold.name, *([one.only(stream) for one in part if stream in one.streams] for part in fold[1:]))
            for fold in divided
        ]
        for method in _SEGMENTERS:
            setting = replace(chosen, method=method, video_features=kind if stream == "video" else "pose")
            scores = [run_fold(fold, setting, classes, skipped)[0] for fold in own]
            rows.append(
                {"features": kind, "segmenter": method}
                | mean_and_spread(scores, classes, ("accuracy", "edit", "f1_10", "train_s", "predict_s"))
            )
    return {"Features against segmenters": rows}


@taking()
def images(
    dataset: PathName, output: PathName, *, model: PathName | Model | None = None, overwrite: bool = False
) -> Path:
    """Write a page of what Tao et al.'s classifiers see of each class.

    Parameters
    ----------
    dataset : path
        A labelled data set with an imu or a video stream.
    output : path
        The .html page to write.
    model : Model or path, optional
        One with `frame-cnn` adds its activation maps.
    overwrite : bool
        Replace an earlier `output`.

    Returns
    -------
    pathlib.Path
        The page.

    Examples
    --------
    >>> import ergoscope, numpy as np, pathlib, polars as pl
    >>> pathlib.Path("job/imu").mkdir(parents=True)
    >>> time_s = np.arange(400) / 50
    >>> axes = {f"gyro_{axis}": np.sin(time_s**2) for axis in "xyz"}
    >>> pl.DataFrame({"time_s": time_s, **axes}).write_csv("job/imu/ann.csv")
    >>> pl.DataFrame({"start_s": [0, 4], "end_s": [4, 8], "label": ["slow", "fast"]}).write_csv("job/labels.csv")
    >>> ergoscope.images("job", "images.html").name
    'images.html'
    """
    target, trained = options.new_file(output, (".html",), overwrite), as_model(model).trained if model else None
    examples, _ = training_examples(Path(dataset), None, Options(video_features="image"))
    first = {
        segment.label: (example, segment)
        for example in reversed(examples)
        for segment in example.labels
        if example.imu or example.video
    }
    if not first:
        raise InputError("has no labelled imu or video stream, so there are no images to show.", dataset)
    rows = {
        label: _pictures(example, (s.start_s + s.end_s) / 2, trained) for label, (example, s) in sorted(first.items())
    }
    write_text(
        target,
        render(
            "images.html",
            name=Path(dataset).resolve().name,
            rows={label: {k: jpeg(v) for k, v in own.items()} for label, own in rows.items()},
        ),
    )
    return target


def _pictures(example: Example, time_s: float, trained: Trained | None) -> dict[str, Array]:
    from ergoscope.activity.tao import signal_images

    shown = {}
    for sensor in example.imu.sensors if example.imu else ():
        assert example.imu is not None
        clock_s = time_s + (np.arange(signal_images.SAMPLES) - signal_images.SAMPLES / 2) / signal_images.RATE_HZ
        window = np.nan_to_num(signal_images.ten_channels(example.imu, sensor, clock_s))[None]
        spectrum = cv2.applyColorMap(
            (255 * signal_images.frequency_images(window)[0]).astype(np.uint8), cv2.COLORMAP_VIRIDIS
        )
        shown[f"{sensor} frequency"] = spectrum[..., ::-1].repeat(4, 0).repeat(4, 1)
        shown[f"{sensor} orientation"] = np.ascontiguousarray(signal_images.history_images(window, 168)[0])
    if example.video:
        from ergoscope.pipeline.pictures import blurred_still

        plain, shown["middle frame"] = (cv2.resize(image, (224, 224)) for image in blurred_still(example.video, time_s))
        if trained and "frame-cnn" in trained.settings.get("shapes", ()):
            from ergoscope.activity.tao.method import activation_map

            heat = cv2.resize(
                (255 * activation_map(trained, plain)).astype(np.uint8), (224, 224), interpolation=cv2.INTER_CUBIC
            )
            shown["activation"] = shown["middle frame"] // 2 + cv2.applyColorMap(heat, cv2.COLORMAP_JET)[..., ::-1] // 2
    return shown
