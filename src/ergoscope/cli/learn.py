"""Commands that learn a job's steps."""

from collections.abc import Callable
from inspect import Signature, signature
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.assess import FrameRate, Height, Overwrite, PictureSize, TaskFile, Units, Up
from ergoscope.cli.console import say, say_table

app = Typer()

Dataset = Annotated[
    Path, Argument(metavar="DATASET", help="labels.csv beside video/, skeleton/, imu/ or features/; or studies.")
]
_RECOGNISERS = (
    "default, ed-tcn, d-tcn, bilstm, svm, ms-tcn, frequency-cnn, "
    "orientation-cnn, frame-cnn, clip-cnn, four-modal or sparse-network."
)
_NOTHING_RECOGNISED = (
    "The model recognised no step: all of the time is unlike its training data, and such time (“other”) gets no row. "
    "Check that the job, the sensors and their units are those of training, or train on recordings like this one."
)
Split = Annotated[str, Option(metavar="kfold|loso|half|time|pamap2", help="The first two test on unseen people.")]
TestSubjects = Annotated[str | None, Option(metavar="A,B", help="Test on these, and train on the rest.")]
Command = Callable[..., None]


def _network_options(
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
    epochs: Annotated[int | None, Option(metavar="N", help="For networks. Each method has its own default.")] = None,
    backbone: Annotated[
        str | None, Option(metavar="NAME", help="A timm model, such as vgg16.tv_in1k. The default is ResNet-18.")
    ] = None,
    c3d_weights: Annotated[Path | None, Option(metavar="FILE", help="C3D's weights, for clip-cnn.")] = None,
) -> None: ...


def _training_options(
    method: Annotated[str, Option(metavar="NAME", help=_RECOGNISERS)] = "default",
    streams: Annotated[
        str | None, Option(metavar="imu,skeleton", help="The streams to learn from. The default is all.")
    ] = None,
    video_features: Annotated[
        str | None, Option(metavar="pose|image|both|fine-tuned|p-cnn", help="What to take from video.")
    ] = None,
    augment: Annotated[str | None, Option(metavar="none|kinematic|jitter|both", help="For the -cnn methods.")] = None,
    fusion: Annotated[
        str | None, Option(metavar="RULE", help="For four-modal: [weighted-]average or [weighted-]maximum.")
    ] = None,
    node_features: Annotated[str | None, Option(metavar="statistics|raw", help="For sparse-network.")] = None,
    up: Up = None,
) -> None: ...


def _taking(*lists: Command) -> Callable[[Command], Command]:
    """Show Typer the parameters of the `lists` in place of a command's `**given`, which then receives them."""

    def extended(command: Command) -> Command:
        every = [one for source in (command, *lists) for one in signature(source).parameters.values()]
        named = [one for one in every if one.kind != one.VAR_KEYWORD]
        named.sort(key=lambda one: (one.default is not one.empty, one.name not in ("method", "streams")))
        command.__signature__ = Signature(named)  # type: ignore[attr-defined]
        command.__annotations__ = {one.name: one.annotation for one in named}
        return command

    return extended


@app.command()
@_taking(_training_options, _network_options)
def train(
    dataset: Dataset,
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
    task: TaskFile = None,
    risk: Annotated[
        Path | None, Option(metavar="FILE", help="A table of label and reba, to type each action's risk.")
    ] = None,
    risk_rule: Annotated[
        str, Option(metavar="median|max-of-means", help="How frames give an action's risk.")
    ] = "median",
    overwrite: Overwrite = False,
    **given: Any,
) -> None:
    """Learn the steps of a job from labelled recordings."""
    model = ergoscope.train(dataset, output, task=task, risk=risk, risk_rule=risk_rule, overwrite=overwrite, **given)
    say(
        *filter(None, [model.trained.settings.get("note")]),
        f"{output}: {len(model.classes)} classes, from {' and '.join(model.streams)}.",
    )


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="MODEL")],
    dataset: Annotated[
        Path, Argument(metavar="INPUT", help="A recording, a study, or a data set, which needs no labels.")
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.csv")],
    person: Annotated[int, Option(metavar="N", help="Whom to label, in one recording of several people.")] = 1,
    height: Height = None,
    units: Units = None,
    up: Up = None,
    picture_size: PictureSize = None,
    frame_rate: FrameRate = None,
    overwrite: Overwrite = False,
) -> None:
    """Label a recording, or every recording of a data set."""
    count = len(ergoscope.predict(**locals()))
    say(f"{output}: {count} segments.", *([] if count else [_NOTHING_RECOGNISED]))


@app.command()
@_taking(_training_options, _network_options)
def evaluate(
    dataset: Dataset,
    split: Split = "kfold",
    test_subjects: TestSubjects = None,
    window: Annotated[
        float | None, Option(metavar="SECONDS", min=0.1, help="Judge each window of this length alone.")
    ] = None,
    background: Annotated[
        str | None, Option(metavar="LABEL|none", help="Left out of edit and F1. The default is `background`.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="OUT.html", help="Write the confusion matrix and ribbons.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    overwrite: Overwrite = False,
    **given: Any,
) -> None:
    """Train and test a method, on people whom it has not seen."""
    given |= {"split": split, "test_subjects": test_subjects, "window": window, "background": background}
    scores: dict[str, Any] = dict(ergoscope.evaluate(dataset, output=output, overwrite=overwrite, **given))
    if json:
        say(dumps(scores))
        return
    say_table(
        f"{scores['method']}, {scores['split']}",
        [*scores["folds"], {"name": "mean"} | {name: scores[name] for name in scores["spread"]}],
    )
    say_table("Per class", [{"class": label} | figures for label, figures in scores["per_class"].items()])
    for title, rows in scores["tables"].items():
        say_table(title, rows)


@app.command()
@_taking(_network_options)
def tabulate(
    dataset: Dataset,
    paper: Annotated[str, Option(metavar="parsa|tao", help="Whose comparisons to make.")],
    split: Split = "kfold",
    test_subjects: TestSubjects = None,
    **given: Any,
) -> None:
    """Make a paper's tables on a data set."""
    tables: dict[str, Any] = dict(
        ergoscope.tabulate(dataset, paper=paper, split=split, test_subjects=test_subjects, **given)
    )
    for title, rows in tables.items():
        say_table(title, rows)


@app.command()
def images(
    dataset: Dataset,
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.html")],
    model: Annotated[Path | None, Option(help="With frame-cnn, for its activation maps.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Show the frequency, orientation and frame images of each class."""
    say(ergoscope.images(**locals()))
