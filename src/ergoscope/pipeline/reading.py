"""How an input is to be read: the options that `analyze` and `assess` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from ergoscope.activity.model import Model, load_model
from ergoscope.data.recording import Privacy
from ergoscope.formats.capture import Hints
from ergoscope.formats.label_files import LabelChoice
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName


class ReadingOptions(TypedDict, total=False):
    model: PathName | Model | None
    labels: PathName | None
    labels_track: str | None
    labels_rate: float | None
    imu: PathName | Sequence[PathName] | None
    sync: str | float | None
    reference: str | None
    placement: str | Sequence[str] | None
    rate: float | str | None
    privacy: str
    person: int
    height: str | float | None
    units: str | None
    up: str | None
    precision: str


@dataclass(frozen=True)
class Reading:
    hints: Hints = field(default_factory=Hints)
    rate_hz: float | None = None
    """Of the video frames to analyse."""
    exact: bool = False
    """Whether to do without bf16."""
    annotated: bool = False
    """Whether to search every frame for faces, for the annotated video."""
    privacy: str = "faces"
    person: int = 1
    model: Model | None = None
    labels: Path | None = None
    label_choice: LabelChoice = field(default_factory=LabelChoice)
    sensors: Sequence[Path] = ()
    sync: str | float | None = None
    reference: str | None = None
    placement: Sequence[str] = ()


def as_model(model: PathName | Model) -> Model:
    return model if isinstance(model, Model) else load_model(Path(model))


def reading(video: bool = False, **given: Unpack[ReadingOptions]) -> Reading:
    """The options as users give them, checked."""
    model, labels = given.get("model"), given.get("labels")
    return Reading(
        options.hints(given.get("units"), given.get("up"), given.get("height")),
        options.rate_hz(given.get("rate")),
        options.choice("precision", given.get("precision", "auto"), ("auto", "f32")) == "f32",
        video,
        options.choice("privacy", given.get("privacy", "faces"), get_args(Privacy)),
        given.get("person", 1),
        as_model(model) if model else None,
        Path(labels) if labels else None,
        LabelChoice(given.get("labels_track"), given.get("labels_rate")),
        options.paths(given.get("imu")),
        given.get("sync"),
        given.get("reference"),
        options.names(given.get("placement")),
    )
