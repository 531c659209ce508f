"""The task file: what a recording cannot show, for the whole job, per action or per span of time."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import numpy as np
import tomlkit
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.quantities import kilograms, metres, seconds
from ergoscope.data.timeline import Timeline, is_part_of
from ergoscope.risk.findings import COUPLINGS
from ergoscope.risk.thresholds import MEANINGS, Thresholds, preset

MAX_TASK_BYTES = 1_000_000
LOADS = ("load", "load_left", "load_right")


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def typed(parse: Callable[[Any], float]) -> BeforeValidator:
    """Read a quantity as people type it."""
    return BeforeValidator(lambda value: value if value is None else parse(value))


Mass = Annotated[float | None, typed(kilograms)]
Length = Annotated[float | None, typed(metres)]
Asymmetry = Annotated[float | None, Field(ge=0, le=180)]
Time = Annotated[float, BeforeValidator(seconds)]
Text = Annotated[str, Field(max_length=5000)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {key.strip().lower().replace("-", "_").replace(" ", "_"): value for key, value in given.items()}


class Conditions(Strict):
    load: Mass = None
    load_left: Mass = None
    load_right: Mass = None
    push_pull: Mass = None
    shock: bool | None = None
    coupling: Annotated[Literal["good", "fair", "poor", "unacceptable"] | None, BeforeValidator(_lower)] = None
    arms_supported: bool | None = None
    trunk_supported: bool | None = None
    feet_supported: bool | None = None
    sitting: bool | None = None
    one_leg: bool | None = None
    shoulders_raised: bool | None = None
    wrist_flexion_deg: Annotated[float | None, Field(ge=-120, le=120)] = None
    wrists_deviated: bool | None = None
    wrists_twisted: bool | None = None
    held_still: bool | None = None
    repeated: bool | None = None
    rapid_change: bool | None = None

    @model_validator(mode="after")
    def _one_way_to_give_the_load(self) -> "Conditions":
        if self.load is not None and (self.load_left is not None or self.load_right is not None):
            raise ValueError("give either load, or load_left and load_right")
        return self

    def values(self) -> dict[str, float]:
        """What is entered, as numbers. A load given one way replaces one given the other."""
        given = {name: value for name in Conditions.model_fields if (value := getattr(self, name)) is not None}
        cleared = dict.fromkeys(LOADS, np.nan) if given.keys() & set(LOADS) else {}
        return cleared | {k: float(COUPLINGS.index(v) if k == "coupling" else v) for k, v in given.items()}


class Span(Conditions):
    start: Time
    end: Time

    @model_validator(mode="after")
    def _in_order(self) -> "Span":
        if self.end <= self.start:
            raise ValueError("end must come after start")
        return self


class Job(Strict):
    name: Text = ""
    site: Text = ""
    assessor: Text = ""
    notes: Text = ""
    hours_per_day: Annotated[float | None, Field(gt=0, le=24)] = None


class Lifting(Strict):
    duration: Annotated[Literal["short", "moderate", "long"] | None, BeforeValidator(_lower)] = None
    lifts_per_min: Annotated[float | None, Field(gt=0, le=100)] = None
    control: bool | None = None
    units: Annotated[Literal["metric", "us"], BeforeValidator(_lower)] = "metric"


class LiftEntry(Strict):
    """Tape measurements of one lift."""

    dismissed: bool | None = None
    load: Mass = None
    origin_reach: Length = None
    origin_height: Length = None
    origin_asymmetry_deg: Asymmetry = None
    destination_reach: Length = None
    destination_height: Length = None
    destination_asymmetry_deg: Asymmetry = None


class Task(Strict):
    job: Job = Field(default_factory=Job)
    conditions: Conditions = Field(default_factory=Conditions)
    action: dict[str, Conditions] = {}
    span: list[Span] = []
    lifting: Lifting = Field(default_factory=Lifting)
    lift: dict[Time, LiftEntry] = {}
    preset: Annotated[Literal["default", "parsa2019"], BeforeValidator(_lower)] = "default"
    thresholds: dict[str, bool | Annotated[float, Field(ge=0, le=90)]] = {}

    @field_validator("thresholds")
    @classmethod
    def _known(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {name.lower(): value for name, value in given.items()}
        for name, value in given.items():
            if name not in MEANINGS or isinstance(value, bool) == name.endswith("_deg"):
                raise ValueError(f"{name} = {value} is not a threshold; they are {', '.join(MEANINGS)}")
        return given

    def limits(self, from_camera: bool) -> Thresholds:
        changes: dict[str, Any] = self.thresholds
        return replace(preset(self.preset, from_camera), **changes)

    def entries(self, time_s: Array, timeline: Timeline) -> dict[str, Array]:
        """What is entered for each frame. A span wins over an action, and an action over the whole job."""
        layers: list[tuple[Array | slice, Conditions]] = [(slice(None), self.conditions)]
        segment = timeline.index_at(time_s) if self.action else np.zeros(0, int)
        for name in sorted(self.action, key=lambda name: name.count("/")):
            within = np.array([is_part_of(part.label, name) for part in timeline] + [False])
            layers.append((within[segment], self.action[name]))
        layers += [(slice(*np.searchsorted(time_s, [span.start - 1e-6, span.end - 1e-6])), span) for span in self.span]
        entries: dict[str, Array] = {}
        for frames, conditions in layers:
            for name, value in conditions.values().items():
                if name not in entries:
                    entries[name] = np.full(len(time_s), np.nan, np.float32)
                entries[name][frames] = value
        return entries


def explain(error: ValidationError) -> str:
    """The first fault, with its place."""
    fault = error.errors()[0]
    place = " › ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"“{place}” is not a known setting. Check its spelling and the heading above it."
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    found = "" if fault["type"] in ("value_error", "missing") else f", not “{str(fault['input'])[:40]}”"
    return f"{place}{': ' if place else ''}{message}{found}."


def blank_task() -> str:
    return files("ergoscope.study").joinpath("task.toml").read_text("utf-8")


def parse_task(text: str, path: Path | None = None) -> Task:
    try:
        return Task.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = 'Put words and quantities in straight quotation marks, like load = "12 kg".'
        raise InputError(f"is not a valid task file ({error}). {remedy}", path) from None
    except ValidationError as error:
        raise InputError(explain(error), path) from None


def with_values(text: str, section: Sequence[str | int], values: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The task file with values set under a heading and its comments kept, and the values that this replaced.

    None removes a value. A load given one way removes one given the other.
    """
    document: Any = tomlkit.parse(text)
    table, before = document, dict.fromkeys(values)
    for depth, name in enumerate(section, 1):
        if isinstance(name, int):
            table = table[name]
        elif isinstance(table, dict):
            spelled = next((key for key in table if key.lower() == name.lower()), name)
            table = table.setdefault(spelled, tomlkit.table(depth < len(section)))
    if not isinstance(table, dict):
        raise InputError(f"{section[0]} is not a heading that takes such values.")
    for key, value in cast(Any, table).unwrap().items():
        rivals = [name for name in LOADS if (name == "load") != (key.lower() == "load") and key.lower() in LOADS]
        if key.lower() in values or any(values.get(name) is not None for name in rivals):
            before[key.lower()] = value
            del table[key]
    table.update({name: value for name, value in values.items() if value is not None})
    return tomlkit.dumps(document), before


def with_settings(text: str, settings: Mapping[str, Mapping[str, Any]]) -> str:
    """The task file with values set under several headings. None sets nothing."""
    for heading, values in settings.items():
        if given := {name: value for name, value in values.items() if value is not None}:
            text = with_values(text, [heading] if heading else [], given)[0]
    return text
