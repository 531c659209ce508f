"""All three methods over one person's recording."""

from dataclasses import dataclass
from functools import cached_property

from ergoscope.data.arrays import Array
from ergoscope.data.series import durations_s
from ergoscope.risk.bounds import ASSUMED, LEAST, MOST
from ergoscope.risk.exposure import counted
from ergoscope.risk.findings import Findings, Sheet
from ergoscope.risk.levels import METHODS
from ergoscope.risk.owas import owas
from ergoscope.risk.reba import reba
from ergoscope.risk.rula import rula


@dataclass(frozen=True)
class Assessment:
    findings: Findings

    @cached_property
    def scored(self) -> Array:
        """Frames with a measured trunk that the assessor has not excluded."""
        return self.findings.posture.scored & (self.findings.entered("excluded") != 1)

    @cached_property
    def sheet(self) -> Sheet:
        """Every line of every worksheet. It has no meaning in frames that are not `scored`."""
        return reba(self.findings) | rula(self.findings) | owas(self.findings)

    @property
    def time_s(self) -> Array:
        return self.findings.posture.time_s

    @cached_property
    def duration_s(self) -> Array:
        return durations_s(self.time_s)

    def score(self, name: str, bound: int = ASSUMED) -> Array:
        """One line per frame; 0 where there is no score."""
        return self.sheet[name][bound] * self.scored

    def sustain(self, score: Array) -> Array:
        return counted(score * self.scored, self.time_s, self.findings.posture.cycles)

    @cached_property
    def sustained(self) -> dict[str, Array]:
        return {method: self.sustain(self.score(method)) for method in METHODS}

    @cached_property
    def bounds(self) -> dict[str, list[Array]]:
        """The least and the most that `sustained` could be."""
        return {method: [self.sustain(self.score(method, bound)) for bound in (LEAST, MOST)] for method in METHODS}

    def job_score(self, method: str) -> int:
        return int(self.sustained[method].max())
