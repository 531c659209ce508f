"""What an assessment method declares, and what it returns. docs/architecture.md shows how to add one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict

from ergoscope.assessments.fields import Strict
from ergoscope.data.arrays import Array
from ergoscope.data.blocks import Block, Notice, Verdict
from ergoscope.data.text import Run, Text, between, chip

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job

Rows = Sequence[Mapping[str, object]]


class LevelRow(TypedDict):
    first: int
    last: int
    name: str
    action: str
    severity: int


class ExposureRow(LevelRow):
    minutes_per_hour: float
    minutes_per_day: float | None


@dataclass(frozen=True)
class Headline:
    """A method's one figure for a job. Comparisons and batches know a method by this alone."""

    label: str
    value: float | None
    """None if there is no figure to give, which the level then explains."""
    level: str
    severity: int
    """From 0 to 4, comparable between methods; -1 if it cannot be told."""
    action: str = ""
    min: float | None = None
    max: float | None = None
    """The bounds over everything that is unknown."""
    low: float | None = None
    high: float | None = None
    """The likely range: what measurement error allows under the stated entries and assumptions."""
    digits: int = 0
    higher_is_worse: bool = True
    detail: str = ""
    exposure: list[ExposureRow] = field(default_factory=list)
    """For a method that scores time: the time in each level."""
    covers_s: float = 0.0
    """How much of the recording the exposure was taken from."""
    inferred: bool = False
    """Whether it comes from what a model knows of the steps, and not from a measurement."""

    @property
    def text(self) -> str:
        return "–" if self.value is None else f"{self.value:.{self.digits}f}"

    @property
    def range_text(self) -> str:
        return between(self.low, self.high, self.digits)

    @property
    def chip(self) -> Run:
        return chip(self.text, self.severity)

    @property
    def rank(self) -> tuple[int, float]:
        """Sorts the worse of two headlines last. No figure at a level is worse than any, such as a limit of zero."""
        return self.severity, float("inf") if self.value is None else self.value * (2 * self.higher_is_worse - 1)

    def verdict(self, *lines: Text, caption: str = "") -> Verdict:
        title = f"{self.level}. {self.action}." if self.action else self.level
        return Verdict(self.label, self.text, caption, self.severity, title, lines)


@dataclass(frozen=True)
class Event:
    """Something in the recording, such as a lift, that takes entries of its own in the workbench."""

    start_s: float
    end_s: float
    text: Text
    key_s: float
    """The time under which its entries are kept."""
    measured: Mapping[str, str]
    """What stands in for each entry that is not given."""


@dataclass(frozen=True)
class Outcome:
    headline: Headline | None
    figures: Mapping[str, object] | None = None
    """Its part of summary.json, and what its calculator returns. Plain JSON values."""
    blocks: Sequence[Block] = ()
    """Its section of the report."""
    introduction: Text = ""
    notices: Sequence[Notice] = ()
    tables: Mapping[str, Rows] = field(default_factory=dict)
    """Each becomes a CSV file and a sheet."""
    frames: Mapping[str, Array] = field(default_factory=dict)
    """Columns for frames.csv, with a value for each of the worker's frames."""
    events: Sequence[Event] = ()
    assumed: Sequence[str] = ()
    """What its headline takes for granted. A job for which that is known does not compare with it."""


class Method:
    """A subclass overrides `assess`, `calculate` or both."""

    name: ClassVar[str]
    """In commands, in `calculate` and among the headlines."""
    label: ClassVar[str]
    """Short, for a tab or a column."""
    title: ClassVar[str]
    """Its full name, with its version."""
    scope: ClassVar[str] = ""
    """Follows its label, to say why it may read lower than another method."""
    order: ClassVar[int] = 100
    """Its place in every list."""
    entries: ClassVar[type[Strict] | None] = None
    """Its section of the task file, and its form. Every field needs a default."""
    event_entries: ClassVar[tuple[str, type[Strict]] | None] = None
    """A further heading, under which each event has entries, keyed by its time."""
    tables: ClassVar[Mapping[str, Sequence[str]]] = {}
    """The columns that each of its tables has while it is empty."""
    help: ClassVar[str] = ""
    """Shown above its calculator."""

    @property
    def key(self) -> str:
        """Its heading in the task file, and its key in summary.json."""
        return self.name.replace("-", "_")

    @property
    def calculator(self) -> type[Strict] | None:
        """What `calculate` takes."""
        return self.entries if type(self).calculate is not Method.calculate else None

    @property
    def takes_several_tasks(self) -> bool:
        return type(self).calculate_tasks is not Method.calculate_tasks

    def assess(self, job: "Job", entries: Any) -> Outcome | None:
        """None if it does not apply. By default it applies once something is entered, and is then calculated."""
        return self.calculate(entries) if entries and entries.model_fields_set else None

    def calculate(self, typed: Any) -> Outcome:
        """From typed values alone."""
        raise NotImplementedError

    def calculate_tasks(self, tasks: Sequence[Any]) -> Outcome:
        """For a method that joins several tasks into one figure."""
        raise NotImplementedError
