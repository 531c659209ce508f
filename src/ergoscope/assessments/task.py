"""The task: what a recording cannot show, for the whole job, per action or per span of time, and for each method."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, create_model, field_validator, model_validator

from ergoscope.assessments.conditions import Conditions
from ergoscope.assessments.fields import AnyCase, Number, Seconds, Strict, entry
from ergoscope.assessments.registry import methods
from ergoscope.data.arrays import Array
from ergoscope.data.timeline import Timeline, is_part_of
from ergoscope.risk.thresholds import MEANINGS, Thresholds, preset


class Span(Conditions):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _in_order(self) -> "Span":
        if self.end <= self.start:
            raise ValueError("end must come after start")
        return self


class JobDetails(Strict):
    name: str = entry("Job", "Packing line 2", default="", max_length=5000)
    site: str = entry("Site", "", default="", max_length=5000)
    assessor: str = entry("Assessor", "", default="", max_length=5000)
    notes: str = entry("Notes", "", default="", max_length=5000)
    hours_per_day: Number | None = entry("Hours a day", 6, gt=0, le=24)


class Task(Strict):
    """Use `parsed_task`, whose result also has the methods' sections."""

    job: JobDetails = Field(default_factory=JobDetails)
    conditions: Conditions = Field(default_factory=Conditions)
    action: dict[str, Conditions] = Field(default_factory=dict)
    span: list[Span] = Field(default_factory=list)
    preset: Annotated[Literal["default", "parsa2019"], AnyCase] = "default"
    thresholds: dict[str, bool | Annotated[float, Field(ge=0, le=90)]] = Field(default_factory=dict)

    @field_validator("thresholds")
    @classmethod
    def _known(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {name.lower(): value for name, value in given.items()}
        for name, value in given.items():
            if name not in MEANINGS or isinstance(value, bool) == name.endswith("_deg"):
                raise ValueError(f"{name} = {value} is not a threshold; they are {', '.join(MEANINGS)}")
        return given

    def section(self, heading: str) -> Any:
        """A method's entries; None for a method that takes none."""
        return getattr(self, heading, None)

    def limits(self, from_camera: bool) -> Thresholds:
        changes: dict[str, Any] = self.thresholds
        return replace(preset(self.preset, from_camera), **changes)

    def per_frame(self, time_s: Array, timeline: Timeline) -> dict[str, Array]:
        """The conditions in each frame. A span wins over an action, and an action over the whole job."""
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


@cache
def task_model() -> type[Task]:
    sections: dict[str, Any] = {}
    for method in methods():
        if method.entries:
            sections[method.key] = method.entries, Field(default_factory=method.entries)
        if method.event_entries:
            heading, model = method.event_entries
            sections[heading] = dict[Seconds, model], {}  # type: ignore[valid-type]
    return create_model("Task", __base__=Task, **sections)


def parsed_task(given: Mapping[str, Any]) -> Task:
    """From the content of a task file. Raises pydantic's `ValidationError`."""
    return task_model().model_validate(given)
