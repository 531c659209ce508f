"""Two studies, compared."""

from pathlib import Path
from typing import NamedTuple

from ergoscope.assessments.comparison import Differences, differences
from ergoscope.assessments.sections.comparison import comparison_page
from ergoscope.data.errors import InputError
from ergoscope.pipeline.pictures import find_source, posture_pictures
from ergoscope.report.pages import page_of
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.study.store import load_study
from ergoscope.study.what_if import WhatIf


class NamedSummary(Summary):
    name: str


class Comparison(Differences):
    before: NamedSummary
    after: NamedSummary
    what_if: dict[str, str]
    thresholds_replaced: bool


class Side(NamedTuple):
    assessed: AssessedStudy
    folder: Path | None
    """None for a result that is only in memory."""

    @classmethod
    def stored(cls, folder: Path) -> "Side":
        return cls(AssessedStudy(load_study(folder)), folder)

    @property
    def name(self) -> str:
        return self.folder.resolve().name if self.folder else self.assessed.study.recording.origin.name


def compare_studies(before: Side, after: Side, what_if: WhatIf) -> tuple[Comparison, str]:
    """The figures and the page. Both sides are scored with the first one's thresholds."""
    first, stored = before.assessed, after.assessed
    limits = first.assessment.job.limits
    second = AssessedStudy(what_if.applied_to(stored), stored.measurements, limits)
    sides, names, pictures = [first.assessment, second.assessment], [before.name, after.name], []
    for given, side in zip((before, after), sides):
        if side.job.findings is None:
            remedy = "Compare studies of video or skeletons."
            raise InputError(f"has no measured posture, so a change in it cannot show. {remedy}", given.name)
        pictures += posture_pictures(side, find_source(side.job.recording.origin, given.folder or Path()), most=1)
    found, replaced = differences(*sides), stored.assessment.job.limits != limits
    figures: Comparison = {
        "before": {**first.summary, "name": names[0]},
        "after": {**second.summary, "name": names[1]},
        "what_if": what_if.supposed(),
        **found,
        "thresholds_replaced": replaced,
    }
    return figures, page_of(comparison_page(sides, names, found, what_if.supposed(), replaced), pictures)
