"""`ergoscope evaluate`."""

import time
from collections.abc import Sequence
from pathlib import Path

from ergoscope.activity.evaluation import Outcome, Scores, over_folds, score
from ergoscope.activity.interface import Options
from ergoscope.activity.model import Model, train_model
from ergoscope.activity.splits import SPLITS, Fold, folds, lone_windows
from ergoscope.api.learning import method_options, training_examples
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.report.evaluation_page import evaluation_page

BACKGROUND = "background"


def evaluate(
    dataset: PathName,
    *,
    split: str = "kfold",
    test_subjects: str | Sequence[str] | None = None,
    streams: str | Sequence[str] | None = None,
    window: float | None = None,
    background: str | None = None,
    output: PathName | None = None,
    up: str | None = None,
    overwrite: bool = False,
    method: str = "default",
    seed: int = 0,
    epochs: int | None = None,
    video_features: str | None = None,
    backbone: str | None = None,
    c3d_weights: PathName | None = None,
    augment: str | None = None,
    fusion: str | None = None,
    node_features: str | None = None,
) -> Scores:
    """Train and test a method, by subject unless `split` says otherwise. Figures are percentages.

    With `window`, each test window of so many seconds is judged alone. `output` names a page to write.
    """
    chosen = method_options(**{name: value for name, value in locals().items() if name in Options.__annotations__})
    split, page = (
        options.choice("split", split, SPLITS),
        options.new_file(output, (".html",), overwrite) if output else None,
    )
    examples, _ = training_examples(Path(dataset), streams, chosen, up=up)
    examples = [example for example in examples if example.streams]
    classes = sorted({segment.label for example in examples for segment in example.labels})
    skipped = [label for label in classes if label.casefold() == (background or BACKGROUND).casefold()]
    if background not in (None, "none") and not skipped:
        raise InputError(f"has no label “{background}”. Correct --background.", dataset)
    windows = (5.12, 1.0) if split == "pamap2" else (window, window) if window else None
    subjects, scores, outcomes = options.names(test_subjects), [], []
    tables: dict[str, list[list[Scores]]] = {}
    for fold in folds(examples, split, subjects, seed):
        judged = [piece for one in fold.test for piece in lone_windows(one, *windows)] if windows else fold.test
        if not any(len(example.labels) for example in judged):
            raise InputError(f"has no labelled test time for {fold.name}. Check --window and the labels.", dataset)
        figures, found, model = run_fold(Fold(fold.name, fold.train, judged), chosen, classes, skipped)
        scores.append(figures)
        outcomes += found
        if chosen.method == "sparse-network":
            from ergoscope.activity.sparse.network_study import network_tables

            for title, rows in network_tables(model, fold.test, seed).items():
                tables.setdefault(title, []).append(rows)
    about: Scores = {"dataset": Path(dataset).resolve().name, "method": chosen.method, "background": skipped}
    about["split"] = f"tested on {', '.join(subjects)}" if subjects else SPLITS[split]
    result = (
        about | over_folds(scores, classes) | {"tables": {title: _mean_rows(each) for title, each in tables.items()}}
    )
    if page:
        write_text(page, evaluation_page(result, outcomes))
    return result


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
