"""What a report is made of. The page, the PDF, the spreadsheet and the workbench all show these same blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from ergoscope.data.arrays import Array
from ergoscope.data.text import Text
from ergoscope.data.timeline import Timeline


@dataclass(frozen=True)
class Notice:
    """A warning. Those of a method are shown at the top of every output."""

    title: str
    text: str = ""

    def __str__(self) -> str:
        return f"{self.title} {self.text}".strip()


@dataclass(frozen=True)
class Paragraph:
    text: Text
    small: bool = False


@dataclass(frozen=True)
class Verdict:
    """A score on a coloured tile, and what it means."""

    label: str
    value: str
    caption: str
    severity: int
    title: str
    lines: Sequence[Text] = ()


@dataclass(frozen=True)
class Figures:
    """A row of values, each under its label."""

    values: Mapping[str, Text]


@dataclass(frozen=True)
class Row:
    cells: Sequence[Text]
    style: Literal["", "heading", "total"] = ""
    """A heading's first cell spans those that it leaves empty."""
    key: str = ""
    """Lets the workbench tell which row was clicked."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    """Their titles. If all are empty there is no header."""
    rows: Sequence[Row | Sequence[Text]]
    left: int = 1
    """How many columns hold words. The rest hold numbers, and are set to the right."""
    wide: int = 0
    """The column that takes the spare width."""


class Line(TypedDict):
    """One line of a worksheet."""

    key: str
    name: str
    finding: str
    working: str
    status: str
    score: int
    min: int
    max: int
    low: int
    high: int
    machine: NotRequired[int]
    """The score that the assessor has overridden."""


@dataclass(frozen=True)
class Worksheet:
    groups: Mapping[str, Sequence[Line]]


@dataclass(frozen=True)
class Ribbon:
    title: str
    timeline: Timeline
    height: int = 22
    legend: bool = True


@dataclass(frozen=True)
class Bars:
    """A whole-number score over time. NaN is not scored."""

    title: str
    time_s: Array
    scores: Array
    severities: Sequence[int]
    """Of each score, from 0 to the highest."""
    guides: Sequence[int] = ()
    bounds: tuple[Array, Array] | None = None
    height: int = 72
    pins_s: Sequence[float] = ()
    """Moments to number."""


@dataclass(frozen=True)
class Lines:
    """One or two measures over time. NaN is unknown."""

    title: str
    time_s: Array
    series: Mapping[str, Array]
    guides: Sequence[float] = ()
    unit: str = ""
    height: int = 72


@dataclass(frozen=True)
class Chart:
    """Lanes over one axis of time."""

    duration_s: float
    lanes: Sequence[Ribbon | Bars | Lines]
    start_s: float = 0.0


class MappedPart(NamedTuple):
    title: str
    detail: str
    severity: int


@dataclass(frozen=True)
class BodyMap:
    parts: Mapping[str, MappedPart]


@dataclass(frozen=True)
class Dots:
    """Values on a line from 0 to `most`."""

    values: Sequence[float]
    most: float


@dataclass(frozen=True)
class Picture:
    number: int
    """Its place among the pictures that are rendered with the document."""
    description: str


@dataclass(frozen=True)
class Signature:
    labels: Sequence[str]


@dataclass(frozen=True)
class Section:
    title: str
    introduction: Text
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Card:
    blocks: Sequence["Block"]
    title: str = ""


@dataclass(frozen=True)
class Details:
    """Folded on a screen, and open on paper."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Columns:
    columns: Sequence[Sequence["Block"]]
    widths: Sequence[float] = ()


Block: TypeAlias = (
    Notice | Paragraph | Verdict | Figures | Table | Worksheet | Chart | BodyMap | Dots | Picture | Signature
    | Section | Card | Details | Columns
)  # fmt: skip


@dataclass(frozen=True)
class Document:
    kind: str
    title: str
    about: Sequence[str]
    blocks: Sequence[Block]
    footer: str = ""
    steps: Sequence[str] = ()
    """In the order in which they get their colours."""


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, each container before what it holds."""
    for block in blocks:
        yield block
        if isinstance(block, Section | Card | Details):
            yield from walk(block.blocks)
        elif isinstance(block, Columns):
            yield from walk([inner for column in block.columns for inner in column])
