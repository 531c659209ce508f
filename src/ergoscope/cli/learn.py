"""Commands that learn a job's steps."""

from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.assess import Overwrite, TaskFile, Up
from ergoscope.cli.console import say, say_table

app = Typer()

Dataset = Annotated[
    Path, Argument(metavar="DATASET", help="labels.csv beside video/, skeleton/, imu/ or features/; or studies.")
]
_METHODS = (
    "default, ed-tcn, d-tcn, bilstm, svm, ms-tcn, frequency-cnn, "
    "orientation-cnn, frame-cnn, clip-cnn, four-modal or sparse-network."
)
Method = Annotated[str, Option(metavar="NAME", help=_METHODS)]
Streams = Annotated[str | None, Option(metavar="imu,skeleton", help="The streams to learn from. The default is all.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same model.")]
Epochs = Annotated[int | None, Option(metavar="N", help="For networks. Each method has its own default.")]
VideoFeatures = Annotated[
    str | None, Option(metavar="pose|image|both|fine-tuned|p-cnn", help="What to take from video.")
]
Backbone = Annotated[
    str | None, Option(metavar="NAME", help="A timm model, such as vgg16.tv_in1k. The default is ResNet-18.")
]
C3d = Annotated[Path | None, Option(metavar="FILE", help="C3D's weights, for clip-cnn.")]
Augment = Annotated[str | None, Option(metavar="none|kinematic|jitter|both", help="For the -cnn methods.")]
Fusion = Annotated[str | None, Option(metavar="RULE", help="For four-modal: [weighted-]average or [weighted-]maximum.")]
NodeFeatures = Annotated[str | None, Option(metavar="statistics|raw", help="For sparse-network.")]


@app.command()
def train(
    dataset: Dataset,
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
    method: Method = "default",
    streams: Streams = None,
    task: TaskFile = None,
    risk: Annotated[
        Path | None, Option(metavar="FILE", help="A table of label and reba, to type each action's risk.")
    ] = None,
    risk_rule: Annotated[
        str, Option(metavar="median|max-of-means", help="How frames give an action's risk.")
    ] = "median",
    seed: Seed = 0,
    epochs: Epochs = None,
    video_features: VideoFeatures = None,
    backbone: Backbone = None,
    c3d_weights: C3d = None,
    augment: Augment = None,
    fusion: Fusion = None,
    node_features: NodeFeatures = None,
    up: Up = None,
    overwrite: Overwrite = False,
) -> None:
    """Learn the steps of a job from labelled recordings."""
    model = ergoscope.train(**locals())
    say(
        *filter(None, [model.trained.settings.get("note")]),
        f"{output}: {len(model.classes)} classes, from {' and '.join(model.streams)}.",
    )


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="MODEL")],
    dataset: Annotated[Path, Argument(metavar="DATASET", help="It needs no labels.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.csv")],
    up: Up = None,
    overwrite: Overwrite = False,
) -> None:
    """Label every recording of a data set."""
    say(f"{output}: {len(ergoscope.predict(**locals()))} segments.")


@app.command()
def evaluate(
    dataset: Dataset,
    method: Method = "default",
    split: Annotated[
        str, Option(metavar="kfold|loso|half|time|pamap2", help="The first two test on unseen people.")
    ] = "kfold",
    test_subjects: Annotated[str | None, Option(metavar="A,B", help="Test on these, and train on the rest.")] = None,
    streams: Streams = None,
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
    seed: Seed = 0,
    epochs: Epochs = None,
    video_features: VideoFeatures = None,
    backbone: Backbone = None,
    c3d_weights: C3d = None,
    augment: Augment = None,
    fusion: Fusion = None,
    node_features: NodeFeatures = None,
    up: Up = None,
    overwrite: Overwrite = False,
) -> None:
    """Train and test a method, on people whom it has not seen."""
    scores = ergoscope.evaluate(**{name: value for name, value in locals().items() if name != "json"})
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
def tabulate(
    dataset: Dataset,
    paper: Annotated[str, Option(metavar="parsa|tao", help="Whose comparisons to make.")],
    split: Annotated[str, Option(metavar="kfold|loso|half|time|pamap2")] = "kfold",
    test_subjects: Annotated[str | None, Option(metavar="A,B")] = None,
    epochs: Epochs = None,
    backbone: Backbone = None,
    c3d_weights: C3d = None,
    seed: Seed = 0,
) -> None:
    """Make a paper's tables on a data set."""
    for title, rows in ergoscope.tabulate(**locals()).items():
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
