"""A study with its assessment, its summary and its report."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal

from ergoscope.assessments.assessment import Assessment, assess
from ergoscope.assessments.sections.report import notices, report
from ergoscope.assessments.summary import SCORING_VERSION, Figures, figures_of
from ergoscope.data.blocks import Document, Notice
from ergoscope.risk.measurement import Measurements
from ergoscope.risk.thresholds import Thresholds
from ergoscope.study.study import FORMAT_VERSION, Revision, Study

Cause = Literal["edits", "scoring rules"]
_SUPERSEDED: dict[Cause | None, str] = {
    None: "This report shows it.",
    "edits": "Later edits supersede it: this report is not signed.",
    "scoring rules": "It is superseded, because the scoring rules have changed since: this report is not signed. "
    "Check it, and sign it again.",
}


class RevisionRow(Revision):
    superseded: bool
    superseded_by: Cause | None


class Summary(Figures):
    """The content of summary.json."""

    format_version: int
    fingerprint: str
    revisions: list[RevisionRow]
    notices: list[dict[str, str]]


@dataclass(frozen=True, repr=False)
class AssessedStudy:
    study: Study
    measurements: Measurements = field(default_factory=Measurements)
    thresholds: Thresholds | None = None
    """In place of the task file's, so that two studies are compared alike."""

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self.study.edited, replace(self.study.entries, thresholds=self.thresholds), self.measurements)

    def changed_to(self, study: Study) -> "AssessedStudy":
        """It does not measure an unchanged skeleton again."""
        return AssessedStudy(study, self.measurements)

    @property
    def revisions(self) -> list[RevisionRow]:
        rows: list[RevisionRow] = []
        for one in self.study.revisions:
            by: Cause | None = "edits" if one["fingerprint"] != self.study.fingerprint else None
            by = "scoring rules" if one.get("scoring_version", 1) != SCORING_VERSION else by
            rows.append({**one, "superseded": by is not None, "superseded_by": by})
        return rows

    @cached_property
    def summary(self) -> Summary:
        return {
            "format_version": FORMAT_VERSION,
            "fingerprint": self.study.fingerprint,
            **figures_of(self.assessment),
            "revisions": self.revisions,
            "notices": [asdict(notice) for notice in self.notices],
        }

    @property
    def _signing(self) -> list[Notice]:
        return [
            Notice(
                f"Revision {last['number']} was signed by {last['assessor']} on {last['date']}.",
                _SUPERSEDED[last["superseded_by"]],
            )
            for last in self.revisions[-1:]
        ]

    @property
    def notices(self) -> list[Notice]:
        return [*notices(self.assessment), *self._signing]

    def report(self) -> Document:
        return report(self.assessment, date.today(), self._signing)
