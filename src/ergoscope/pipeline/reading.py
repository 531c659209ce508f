"""How an input is to be read: the options that `analyze` and `assess` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack, get_args

from ergoscope.activity.model import Model, load_model
from ergoscope.data.errors import InputError
from ergoscope.data.recording import Privacy
from ergoscope.data.timeline import Timeline
from ergoscope.formats.capture import Hints
from ergoscope.formats.data_frames import DataFrame, is_data_frame, memory_table
from ergoscope.formats.label_files import LabelChoice
from ergoscope.formats.labels import Labels, timeline_from
from ergoscope.formats.tables import TableSource
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName


class ReadingOptions(TypedDict, total=False):
    model: PathName | Model | None
    labels: PathName | Labels | None
    labels_track: str | None
    labels_rate: float | None
    imu: PathName | DataFrame | Sequence[PathName | DataFrame] | None
    sync: str | float | None
    reference: str | None
    placement: str | Sequence[str] | None
    rate: float | str | None
    privacy: str
    person: int
    height: str | float | None
    units: str | None
    up: str | None
    picture_size: str | tuple[int, int] | None
    frame_rate: float | str | None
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
    labels: Path | Timeline | None = None
    label_choice: LabelChoice = field(default_factory=LabelChoice)
    sensors: Sequence[TableSource] = ()
    sync: str | float | None = None
    reference: str | None = None
    placement: Sequence[str] = ()


def as_model(model: PathName | Model) -> Model:
    if not isinstance(model, Model | str | PathLike):
        raise InputError(f"model= cannot be of type {type(model).__name__}. Give a Model, or its folder.")
    return model if isinstance(model, Model) else load_model(Path(model))


def reading(video: bool = False, **given: Unpack[ReadingOptions]) -> Reading:
    """The options as users give them, checked."""
    model = given.get("model")
    how = Reading(
        options.hints(
            given.get("units"), given.get("up"), given.get("height"), given.get("picture_size"), given.get("frame_rate")
        ),
        options.rate_hz(given.get("rate")),
        options.choice("precision", given.get("precision", "auto"), ("auto", "f32")) == "f32",
        video,
        options.choice("privacy", given.get("privacy", "faces"), get_args(Privacy)),
        given.get("person", 1),
        None if model is None or (isinstance(model, str) and not model) else as_model(model),
        _labels(given.get("labels")),
        LabelChoice(given.get("labels_track"), given.get("labels_rate")),
        _sensors(given.get("imu")),
        given.get("sync"),
        given.get("reference"),
        options.names(given.get("placement")),
    )
    if (how.label_choice.track or how.label_choice.rate_hz is not None) and not isinstance(how.labels, Path):
        option = "--labels-track" if how.label_choice.track else "--labels-rate"
        raise InputError(f"{option} is for a file of labels. Give one with --labels, or leave it out.")
    if how.sync is not None and not how.sensors:
        raise InputError("--sync is for wearables worn during the recording. Give them with --imu, or leave it out.")
    return how


def _labels(given: PathName | Labels | None) -> Path | Timeline | None:
    if given is None or isinstance(given, str | PathLike):
        return Path(given) if given else None
    if not len(timeline := timeline_from(given)):
        raise InputError("labels= holds no labels. Label some spans, or leave it out.")
    return timeline


def _sensors(given: object) -> list[TableSource]:
    listed: list[Any] = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    sources: list[TableSource] = []
    for number, one in enumerate(listed, 1):
        if not (is_data_frame(one) or isinstance(one, str | PathLike)):
            remedy = "Give a path, or a data frame with time_s and axes such as acc_x."
            raise InputError(f"imu= cannot be of type {type(one).__name__}. {remedy}")
        name = f"imu {number}" if len(listed) > 1 else "imu"
        sources.append(memory_table(one, name) if is_data_frame(one) else Path(one))
    return sources
