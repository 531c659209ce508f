"""A method that gives each frame a whole-number score, by a worksheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypedDict

import numpy as np

from ergoscope.assessments.method import ExposureRow, Headline, LevelRow, Method, Outcome
from ergoscope.assessments.posture.bounds import ASSUMED, HIGH, LEAST, LOW, MOST, Sheet
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.scores import Scores
from ergoscope.assessments.posture.typed import TypedPosture
from ergoscope.assessments.posture.worksheet import Groups, Lines
from ergoscope.data.arrays import Array
from ergoscope.data.blocks import Bars, Block, Paragraph, Worksheet
from ergoscope.data.skeleton import SIDES
from ergoscope.data.text import Text, strong

if TYPE_CHECKING:
    from ergoscope.assessments.job import Job


class Level(NamedTuple):
    """An action level: what a band of scores asks for."""

    first: int
    last: int
    name: str
    action: str
    severity: int

    def row(self) -> LevelRow:
        return LevelRow(first=self.first, last=self.last, name=self.name, action=self.action, severity=self.severity)


class Overridable(NamedTuple):
    label: str
    most: int


class ScoreRow(TypedDict):
    score: int
    min: int
    max: int
    low: int
    high: int
    level: LevelRow


class WorstPosture(TypedDict):
    """How often the job's score is reached."""

    count: int
    seconds: float


class JobScore(ScoreRow):
    worst: WorstPosture
    exposure: list[ExposureRow]


class FilledWorksheet(ScoreRow):
    groups: Groups


class PostureMethod(Method):
    levels: ClassVar[Sequence[Level]]
    part_ranges: ClassVar[Mapping[str, int]] = {}
    """The highest score of each part that the assessor may override."""
    chart_height: ClassVar[int] = 56
    help = "Angles are in degrees, for the worse side. Bending forward is positive, and a straight elbow or knee is 0."

    def sheet(self, found: Findings) -> Sheet:
        """Every line of the worksheet in every frame. Keys start with the method's name, which alone is the result."""
        raise NotImplementedError

    def groups(self, lines: Lines) -> Groups:
        """The worksheet of one frame, under its headings."""
        raise NotImplementedError

    def code_columns(self, scores: Scores) -> dict[str, Array]:
        """Columns of frames.csv that are no line of the worksheet."""
        return {}

    @property
    def calculator(self) -> type[TypedPosture]:
        return TypedPosture

    @property
    def overridable(self) -> dict[str, Overridable]:
        names = {
            f"{side}{part}": most
            for part, most in self.part_ranges.items()
            for side in ([""] if part in ("trunk", "neck", "legs") else [f"{side}_" for side in SIDES])
        }
        return {f"{self.name}_{n}": Overridable(f"{self.label} {n.replace('_', ' ')}", top) for n, top in names.items()}

    def scores(self, found: Findings) -> Scores:
        if self.name not in found.scores:
            found.scores[self.name] = Scores(self.name, self.sheet(found), found.counting)
        return found.scores[self.name]

    def level_index(self, score: Array | float) -> Array:
        return np.searchsorted([level.last for level in self.levels], score)

    def level(self, score: float) -> Level:
        return self.levels[int(self.level_index(score))]

    def minutes_per_hour(self, score: Array, duration_s: Array) -> Array:
        """In each level, per hour of scored time. A score of 0 is not scored."""
        scored = score > 0
        seconds = np.bincount(self.level_index(score[scored]), duration_s[scored], len(self.levels))
        return 60 * seconds / (seconds.sum() or np.nan)

    def exposure(self, score: Array, duration_s: Array, hours_per_day: float | None) -> list[ExposureRow]:
        return [
            ExposureRow(
                **level.row(),
                minutes_per_hour=round(share, 2),
                minutes_per_day=hours_per_day and round(share * hours_per_day, 1),
            )
            for level, share in zip(self.levels, self.minutes_per_hour(score, duration_s).tolist())
        ]

    def headline(self, row: ScoreRow, exposure: Sequence[ExposureRow] = (), covers_s: float = 0) -> Headline:
        level = row["level"]
        return Headline(
            self.label,
            row["score"],
            level["name"],
            level["severity"],
            level["action"],
            row["min"],
            row["max"],
            row["low"],
            row["high"],
            exposure=list(exposure),
            covers_s=covers_s,
        )

    def assess(self, job: "Job", entries: None) -> Outcome | None:
        if (found := job.findings) is None:
            return None
        scores = self.scores(found)
        least, most, low, high = (int(scores.line(self.name, row).max()) for row in (LEAST, MOST, LOW, HIGH))
        figures = JobScore(
            score=scores.job_score,
            min=least,
            max=most,
            low=low,
            high=high,
            worst=WorstPosture(count=scores.worst.times, seconds=round(scores.worst.seconds, 2)),
            level=self.level(scores.job_score).row(),
            exposure=self.exposure(scores.total, found.duration_s, job.hours_per_day),
        )
        return Outcome(self.headline(figures, figures["exposure"], round(job.scored_s, 2)), figures)

    def calculate(self, typed: TypedPosture) -> Outcome:
        filled = self.worksheet(typed.findings(), typed=True)
        return Outcome(self.headline(filled), filled, self.worksheet_blocks(filled))

    def counted_frame(self, found: Findings, frame: int) -> Findings:
        """That frame's findings, or those beside it if it is too brief to count."""
        return found.take(self.scores(found).source(np.array([frame])))

    def worksheet(self, frame: Findings, typed: bool = False) -> FilledWorksheet:
        """Of findings with one frame. If they are `typed`, nothing in them counts as measured."""
        lines = Lines(self.name, frame, self.sheet, "entered" if typed else "measured")
        score, least, most, low, high = lines.sheet[self.name][:, 0].tolist()
        return FilledWorksheet(
            score=score,
            min=least,
            max=most,
            low=low,
            high=high,
            level=self.level(score).row(),
            groups=self.groups(lines),
        )

    def worksheet_blocks(self, filled: FilledWorksheet, about: Text = "") -> list[Block]:
        result = self.headline(filled)
        return [
            Paragraph([f"{self.label} ", result.chip, " ", strong(result.level), about]),
            Worksheet(filled["groups"]),
        ]

    def lane(self, title: str, time_s: Array, score: Array) -> Bars:
        severities = [self.level(score).severity for score in range(self.levels[-1].last + 1)]
        return Bars(title, time_s, score, severities, [level.first for level in self.levels[2:]])

    def measured_lane(self, found: Findings, height: int, pins_s: Sequence[float] = ()) -> Bars:
        lines = (self.scores(found).line(self.name, row) for row in (ASSUMED, LOW, HIGH))
        score, least, most = (np.where(found.scored, line, np.float32(np.nan)) for line in lines)
        return replace(self.lane(self.label, found.time_s, score), bounds=(least, most), height=height, pins_s=pins_s)
