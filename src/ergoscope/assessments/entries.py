"""Everything that people add to a recording: the task, and the assessor's overrides, exclusions and pins."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, model_validator

from ergoscope.assessments.fields import Strict
from ergoscope.assessments.posture.method import Overridable
from ergoscope.assessments.registry import posture_methods
from ergoscope.assessments.task import Task, parsed_task
from ergoscope.data.arrays import Array
from ergoscope.data.series import nearest
from ergoscope.risk.posture import SURELY_S
from ergoscope.risk.thresholds import Thresholds

Moment = Annotated[float, Field(ge=0, le=1e7)]
Person = Annotated[int, Field(ge=1, le=100_000)]


@cache
def overridable() -> dict[str, Overridable]:
    """Every part score that the assessor may set."""
    return {key: part for method in posture_methods() for key, part in method.overridable.items()}


class Spanned(Strict):
    start_s: Moment
    end_s: Moment

    @model_validator(mode="after")
    def _in_order(self) -> "Spanned":
        if self.end_s <= self.start_s:
            raise ValueError("the span must end after it starts")
        return self

    def frames(self, time_s: Array) -> slice:
        return slice(*np.searchsorted(time_s, [self.start_s - 1e-6, self.end_s - 1e-6]))


class Override(Spanned):
    kind: Literal["override"]
    person: Person
    part: str
    score: int
    reason: Annotated[str, Field(min_length=1, max_length=500)]

    @model_validator(mode="after")
    def _in_range(self) -> "Override":
        if self.part not in overridable():
            raise ValueError("no such part")
        if not 1 <= self.score <= (most := overridable()[self.part].most):
            raise ValueError(f"{self.part} runs from 1 to {most}")
        return self


class Exclude(Spanned):
    kind: Literal["exclude"]
    person: Person


class Pin(Strict):
    kind: Literal["pin"]
    person: Person
    time_s: Moment


@dataclass(frozen=True)
class Entries:
    """They describe the worker."""

    task: Task = field(default_factory=lambda: parsed_task({}))
    overrides: Sequence[Override] = ()
    exclusions: Sequence[Exclude] = ()
    pins: Sequence[Pin] = ()
    thresholds: Thresholds | None = None
    """In place of the task's, so that two studies are compared alike."""

    def corrections_per_frame(self, time_s: Array) -> dict[str, Array]:
        """Overridden part scores, excluded time, and the frames that count because the assessor chose them."""
        spans: list[tuple[Spanned, str, int]] = [(edit, edit.part, edit.score) for edit in self.overrides]
        spans += [(edit, "excluded", 1) for edit in self.exclusions]
        # A longer override needs no help to count, and must not let the noise within it count.
        spans += [(edit, "counts", 1) for edit in self.overrides if edit.end_s - edit.start_s < SURELY_S]
        values: dict[str, Array] = {}
        for span, name, value in spans:
            values.setdefault(name, np.full(len(time_s), np.nan, np.float32))[span.frames(time_s)] = value
        for pin in self.pins:
            values.setdefault("counts", np.full(len(time_s), np.nan, np.float32))[
                nearest(time_s, np.array(pin.time_s))
            ] = 1
        return values
