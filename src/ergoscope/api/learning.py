"""`ergoscope train` and `ergoscope predict`."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from ergoscope.activity import model as models
from ergoscope.activity.interface import RECOGNISERS, Options
from ergoscope.activity.model import VIDEO_FEATURES, Model, train_model, wants_pose
from ergoscope.activity.options import DEFAULTS, TrainingOptions
from ergoscope.activity.tao.fusion import RULES as FUSIONS
from ergoscope.assessments.methods.reba.action_risk import RULES
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.example import STREAMS, Example
from ergoscope.data.keywords import taking
from ergoscope.data.timeline import OTHER
from ergoscope.formats.dataset import read_action_risk
from ergoscope.formats.tables import write_table
from ergoscope.pipeline import options
from ergoscope.pipeline.datasets import examples_to_label, load_examples, require_streams
from ergoscope.pipeline.entries import TaskInput, read_task
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import as_model, reading
from ergoscope.pipeline.recordings import Input
from ergoscope.pipeline.step_risk import measured_risk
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


def method_options(keywords: Mapping[str, Any]) -> Options:
    """Those of the `keywords` that set up a method, checked."""
    given = {name: value for name, value in keywords.items() if value is not None and name in Options.__annotations__}
    chosen: dict[str, Any] = {
        name: options.choice(name.replace("_", "-"), str(given[name]), allowed)
        for name, allowed in _CHOICES.items()
        if name in given
    }
    for name, least in (("epochs", 1), ("seed", 0)):
        if name in given:
            if not isinstance(given[name], Integral) or given[name] < least:
                raise InputError(f"--{name} must be a whole number, {least} or more.")
            chosen[name] = int(given[name])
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


@taking(TrainingOptions, **DEFAULTS)
def train(
    dataset: PathName,
    output: PathName | None = None,
    *,
    task: TaskInput | None = None,
    risk: PathName | None = None,
    risk_rule: str = "median",
    overwrite: bool = False,
    **given: Unpack[TrainingOptions],
) -> Model:
    """Learn the steps of a job from a labelled data set, or from a folder of corrected studies.

    Parameters
    ----------
    dataset : path
        A folder with labels.csv beside video/, skeleton/, imu/ or features/; a study; or a folder of studies.
    output : path, optional
        The folder in which to save the model. Without it, nothing is saved.
    task : path or dict, optional
        The entries under which each action's REBA is measured.
    risk : path, optional
        A table of `label` and `reba` (1 to 15), in place of the measured scores.
    risk_rule : {"median", "max-of-means"}
        How the frames' scores give an action's.
    overwrite : bool
        Replace an earlier model in `output`.
    method : str
        "default", or one of the papers' methods, such as "ed-tcn" or "sparse-network".
    streams : str or list of str, optional
        Those to learn from, such as "imu,skeleton". The default is all.
    seed, epochs : int, optional
        The same seed gives the same model. Each network has its own default number of passes over the data.
    video_features : {"pose", "image", "both", "fine-tuned", "p-cnn"}, optional
        What to take from video. Here and below, the first is the default.
    backbone, c3d_weights : str, optional
        A timm model's name, by default ResNet-18; and a safetensors file for clip-cnn.
    augment : {"kinematic", "jitter", "both", "none"}, optional
        For the -cnn methods.
    fusion : {"average", "maximum", "weighted-average", "weighted-maximum"}, optional
        For four-modal.
    node_features : {"statistics", "raw"}, optional
        For sparse-network.
    up : str, optional
        The up axis of skeleton files, such as "y" or "-z", if it cannot be found.

    Returns
    -------
    Model

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("jobs/monday")
    >>> model = ergoscope.train("jobs", epochs=2)
    >>> "lift to bench" in model.classes
    True
    """
    chosen, rule = method_options(given), options.choice("risk-rule", risk_rule, RULES)
    if output is not None:
        check_target(Path(output), models.MANIFEST, "model", overwrite)
    conditions = read_task(task)
    typed = read_action_risk(Path(risk)) if risk else {}
    examples, names = training_examples(Path(dataset), given.get("streams"), chosen, ["skeleton"], given.get("up"))
    if unknown := set(typed) - {segment.label.casefold() for example in examples for segment in example.labels}:
        raise InputError(f"gives a risk for “{min(unknown)}”, which is not among the labels. Check its spelling.", risk)
    # The folder is claimed first, so that a place that cannot be written fails before the training does its work.
    with nullcontext() if output is None else building(Path(output)) as space:
        model = train_model([example.only(*names) for example in examples], chosen)
        risks = measured_risk(examples, conditions, rule) | {
            label: typed[label.casefold()] for label in model.classes if label.casefold() in typed
        }
        model = replace(model, action_risk=risks)
        if space:
            model.save(space.staged)
    return model


@taking()
def predict(
    model: PathName | Model,
    dataset: Input,
    output: PathName | None = None,
    *,
    person: int = 1,
    height: str | float | None = None,
    units: str | None = None,
    up: str | None = None,
    picture_size: str | tuple[int, int] | None = None,
    frame_rate: float | str | None = None,
    overwrite: bool = False,
) -> pl.DataFrame:
    """Label a recording, or every recording of a data set.

    Parameters
    ----------
    model : Model or path
        What `train` returned, or its folder.
    dataset : path, or anything that `analyze` takes
        A data set, which needs no labels; a study, or a folder of them; or one recording.
    output : path, optional
        A .csv or .parquet file to write.
    person : int
        Whom to label, in one recording of several people.
    height : str or float, optional
        The person's, such as "175cm", for one video, for 2D keypoints and for joints without a unit.
    units, up : str, optional
        Of skeleton files, such as "mm" and "y", if they cannot be found.
    picture_size : (int, int) or str, optional
        Width and height in pixels, for 2D keypoints.
    frame_rate : float, optional
        Frames per second, for files that count frames.
    overwrite : bool
        Replace an earlier `output`.

    Returns
    -------
    polars.DataFrame
        A row for each segment: `recording`, `start_s` and `end_s` in seconds, `label`, and `confidence` from 0 to 1.
        A span that the model rejects, or finds unlike any step, gets no row.

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("jobs/monday")
    >>> model = ergoscope.train("jobs", epochs=2)
    >>> ergoscope.predict(model, "jobs/monday/skeleton.parquet").columns
    ['recording', 'start_s', 'end_s', 'label', 'confidence']
    """
    loaded = as_model(model)
    how = reading(
        model=loaded, person=person, height=height, units=units, up=up, picture_size=picture_size, frame_rate=frame_rate
    )
    target = None if output is None else options.new_file(output, (".csv", ".parquet"), overwrite)
    examples, rows = examples_to_label(dataset, loaded, how), []
    for number, example in enumerate(examples):
        progress.report("Predicting", number / len(examples))
        rows += [
            (example.name, *segment)
            for segment in loaded.predict(example)
            if segment.label != OTHER or OTHER in loaded.classes
        ]
    table = pl.DataFrame(rows, _PREDICTION_COLUMNS, orient="row").with_columns(pl.col("confidence").round(3))
    if target:
        write_table(table, target)
    return table
