"""One method's scores over one person's frames."""

from dataclasses import dataclass
from functools import cached_property

from ergoscope.assessments.posture.bounds import ASSUMED, LEAST, MOST, Sheet
from ergoscope.assessments.posture.exposure import counted
from ergoscope.data.arrays import Array


@dataclass(frozen=True, repr=False)
class Scores:
    name: str
    """The line that holds the result."""
    sheet: Sheet
    """Every line of the worksheet. It has no meaning in frames that are not `scored`."""
    scored: Array
    time_s: Array
    cycles: Array

    def line(self, key: str, bound: int = ASSUMED) -> Array:
        """One line per frame; 0 where there is no score."""
        return self.sheet[key][bound] * self.scored

    @cached_property
    def total(self) -> Array:
        return self.line(self.name)

    def sustain(self, score: Array) -> Array:
        return counted(score * self.scored, self.time_s, self.cycles)

    @cached_property
    def sustained(self) -> Array:
        return self.sustain(self.total)

    @cached_property
    def bounds(self) -> list[Array]:
        """The least and the most that `sustained` could be."""
        return [self.sustain(self.line(self.name, bound)) for bound in (LEAST, MOST)]

    @property
    def job_score(self) -> int:
        return int(self.sustained.max())
