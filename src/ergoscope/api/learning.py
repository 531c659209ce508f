"""`ergoscope train` and `ergoscope predict`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ergoscope.activity import model as models
from ergoscope.activity.interface import RECOGNISERS, Options
from ergoscope.activity.model import VIDEO_FEATURES, Model, load_model, train_model, wants_pose
from ergoscope.activity.tao.fusion import RULES as FUSIONS
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.example import STREAMS, Example
from ergoscope.data.timeline import OTHER
from ergoscope.formats.dataset import read_action_risk
from ergoscope.formats.tables import write_table
from ergoscope.pipeline import options
from ergoscope.pipeline.datasets import load_examples, require_streams
from ergoscope.pipeline.entries import TaskInput, read_task
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.step_risk import measured_risk
from ergoscope.risk.action_risk import RULES
from ergoscope.study.partial import building, check_target

_CHOICES = {
    "method": RECOGNISERS,
    "video_features": VIDEO_FEATURES,
    "augment": ("none", "kinematic", "jitter", "both"),
    "fusion": FUSIONS,
    "node_features": ("statistics", "raw"),
}
_PREDICTION_COLUMNS = {
    "recording": pl.String,
    "start_s": pl.Float64,
    "end_s": pl.Float64,
    "label": pl.String,
    "confidence": pl.Float64,
}


def method_options(**given: Any) -> Options:
    given = {name: value for name, value in given.items() if value is not None}
    chosen: dict[str, Any] = {
        name: options.choice(name.replace("_", "-"), given[name], allowed)
        for name, allowed in _CHOICES.items()
        if name in given
    }
    if given.get("epochs", 1) < 1 or given.get("seed", 0) < 0:
        raise InputError("--epochs must be 1 or more, and --seed 0 or more.")
    if "c3d_weights" in given:
        chosen["c3d_weights"] = str(Path(given["c3d_weights"]).resolve())
    return Options(**given | chosen)


def training_examples(
    folder: Path, streams: str | Sequence[str] | None, chosen: Options, also: Sequence[str] = (), up: str | None = None
) -> tuple[list[Example], list[str]]:
    """The labelled examples, with the chosen streams and those in `also`; and the chosen streams."""
    names = [options.choice("streams", name, STREAMS) for name in options.names(streams)]
    examples = load_examples(
        folder, [*(names or STREAMS), *also], True, wants_pose(chosen), options.hints(None, up, None)
    )
    require_streams(examples, names, folder)
    return examples, names or list(STREAMS)


def train(
    dataset: PathName,
    output: PathName,
    *,
    streams: str | Sequence[str] | None = None,
    task: TaskInput | None = None,
    risk: PathName | None = None,
    risk_rule: str = "median",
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
) -> Model:
    """Learn the steps of a job from a labelled data set, or from a folder of corrected studies."""
    chosen = method_options(**{name: value for name, value in locals().items() if name in Options.__annotations__})
    folder, rule = Path(output), options.choice("risk-rule", risk_rule, RULES)
    check_target(folder, models.MANIFEST, "model", overwrite)
    conditions = read_task(task)
    typed = read_action_risk(Path(risk)) if risk else {}
    examples, names = training_examples(Path(dataset), streams, chosen, ["skeleton"], up)
    if unknown := set(typed) - {segment.label.casefold() for example in examples for segment in example.labels}:
        raise InputError(f"gives a risk for “{min(unknown)}”, which is not among the labels. Check its spelling.", risk)
    with building(folder) as space:
        model = train_model([example.only(*names) for example in examples], chosen)
        risks = measured_risk(examples, conditions, rule) | {
            label: typed[label.casefold()] for label in model.classes if label.casefold() in typed
        }
        model = replace(model, action_risk=risks)
        model.save(space.staged)
    return model


def predict(
    model: PathName, dataset: PathName, output: PathName, *, up: str | None = None, overwrite: bool = False
) -> pl.DataFrame:
    """Label every recording of a data set. A span that the model rejects, or finds unlike any step, gets no row."""
    loaded, target = load_model(Path(model)), options.new_file(output, (".csv", ".parquet"), overwrite)
    pose = bool({"pose", "skeleton"} & set(loaded.columns))
    examples, rows = load_examples(Path(dataset), STREAMS, False, pose, options.hints(None, up, None)), []
    for number, example in enumerate(examples):
        progress.report("Predicting", number / len(examples))
        rows += [
            (example.name, *segment)
            for segment in loaded.predict(example)
            if segment.label != OTHER or OTHER in loaded.classes
        ]
    table = pl.DataFrame(rows, _PREDICTION_COLUMNS, orient="row").with_columns(pl.col("confidence").round(3))
    write_table(table, target)
    return table
