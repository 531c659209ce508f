"""`ergoscope evaluate`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, cast

from ergoscope.activity.evaluation import BACKGROUND, Outcome, Scores, background_labels, over_folds, score
from ergoscope.activity.interface import Options
from ergoscope.activity.model import Model, train_model
from ergoscope.activity.options import DEFAULTS, TrainingOptions
from ergoscope.activity.results import Evaluation
from ergoscope.activity.splits import SPLITS, Fold, folds, lone_windows
from ergoscope.api.learning import method_options, training_examples
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.report.evaluation_page import evaluation_page


@taking(TrainingOptions, **DEFAULTS)
def evaluate(
    dataset: PathName,
    *,
    split: str = "kfold",
    test_subjects: str | Sequence[str] | None = None,
    window: float | None = None,
    background: str | None = None,
    output: PathName | None = None,
    overwrite: bool = False,
    **given: Unpack[TrainingOptions],
) -> Evaluation:
    """Train and test a method, on people whom it has not seen unless `split` says otherwise.

    Parameters
    ----------
    dataset : path
        A labelled data set, or a folder of studies, as for `train`.
    split : {"kfold", "loso", "time", "half", "pamap2"}
        Five folds of subjects; each subject in turn; the last 30% of the same people's time; a random half of
        overlapping windows, which leaks; or the PAMAP2 protocol.
    test_subjects : str or list of str, optional
        Test on these, and train on the rest.
    window : float, optional
        Judge each test window of so many seconds alone.
    background : str, optional
        The label that is left out of edit and F1, or "none". The default is "background".
    output : path, optional
        An .html page to write, with the confusion matrix and the timelines.
    overwrite : bool
        Replace an earlier `output`.
    method, streams, seed, epochs, video_features, backbone, c3d_weights, augment, fusion, node_features, up : optional
        As for `train`.

    Returns
    -------
    Evaluation
        A dictionary. `accuracy`, `edit`, `f1_10`, `f1_25`, `f1_50` and the other figures are percentages, averaged
        over the `folds`; `train_s` and `predict_s` are seconds.

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("jobs/monday")
    >>> ergoscope.evaluate("jobs", split="time", method="svm")["accuracy"] > 50
    True
    """
    chosen = method_options(given)
    if window is not None and not window >= 0.1:
        raise InputError(f"--window cannot be {window}. Give seconds, from 0.1 up.")
    split, page = (
        options.choice("split", split, SPLITS),
        options.new_file(output, (".html",), overwrite) if output else None,
    )
    examples, _ = training_examples(Path(dataset), given.get("streams"), chosen, up=given.get("up"))
    examples = [example for example in examples if example.streams]
    classes = sorted({segment.label for example in examples for segment in example.labels})
    skipped = background_labels(classes, background or BACKGROUND)
    if background not in (None, "none") and not skipped:
        raise InputError(f"has no label “{background}”. Correct --background.", dataset)
    windows = (5.12, 1.0) if split == "pamap2" else (window, window) if window else None
    subjects, scores, outcomes = options.names(test_subjects), [], []
    tables: dict[str, list[list[Scores]]] = {}
    for fold in folds(examples, split, subjects, chosen.seed):
        judged = [piece for one in fold.test for piece in lone_windows(one, *windows)] if windows else fold.test
        if not any(len(example.labels) for example in judged):
            raise InputError(f"has no labelled test time for {fold.name}. Check --window and the labels.", dataset)
        figures, found, model = run_fold(Fold(fold.name, fold.train, judged), chosen, classes, skipped)
        scores.append(figures)
        outcomes += found
        if chosen.method == "sparse-network":
            from ergoscope.activity.sparse.network_study import network_tables

            for title, rows in network_tables(model, fold.test, chosen.seed).items():
                tables.setdefault(title, []).append(rows)
    about: Scores = {"dataset": Path(dataset).resolve().name, "method": chosen.method, "background": skipped}
    about["split"] = f"tested on {', '.join(subjects)}" if subjects else SPLITS[split]
    result = (
        about | over_folds(scores, classes) | {"tables": {title: _mean_rows(each) for title, each in tables.items()}}
    )
    if page:
        write_text(page, evaluation_page(result, outcomes))
    return cast(Evaluation, result)


def run_fold(
    fold: Fold, chosen: Options, classes: Sequence[str], skipped: Sequence[str] = ()
) -> tuple[Scores, list[Outcome], Model]:
    started = time.perf_counter()
    model = train_model(fold.train, chosen)
    trained = time.perf_counter()
    found: list[Outcome] = []
    for example in fold.test:
        progress.report(f"Testing on {fold.name}", len(found) / len(fold.test))
        found.append(Outcome(example, model.predict(example)))
    timings = {"name": fold.name, "train_s": trained - started, "predict_s": time.perf_counter() - trained}
    return timings | score(found, classes, skipped), found, model


def _mean_rows(each_fold: list[list[Scores]]) -> list[Scores]:
    """The mean over folds of the rows that share their first cell."""
    groups: dict[str, list[Scores]] = {}
    for row in (row for rows in each_fold for row in rows):
        groups.setdefault(next(iter(row.values())), []).append(row)
    return [
        {
            name: value if isinstance(value, str) else round(sum(row[name] for row in own) / len(own), 1)
            for name, value in own[0].items()
        }
        for own in groups.values()
    ]
