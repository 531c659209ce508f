"""Two studies on the disk, compared."""

from pathlib import Path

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


def compare_studies(before: Path, after: Path, what_if: WhatIf) -> tuple[Comparison, str]:
    """The figures and the page. Both sides are scored with the first one's thresholds."""
    first, stored = AssessedStudy(load_study(before)), AssessedStudy(load_study(after))
    limits = first.assessment.job.limits
    second = AssessedStudy(what_if.applied_to(stored), stored.measurements, limits)
    sides, names, pictures = [first.assessment, second.assessment], [before.resolve().name, after.resolve().name], []
    for folder, side in zip((before, after), sides):
        if side.job.findings is None:
            remedy = "Compare studies of video or skeletons."
            raise InputError(f"has no measured posture, so a change in it cannot show. {remedy}", folder)
        pictures += posture_pictures(side, find_source(side.job.recording.origin, folder), most=1)
    found, replaced = differences(*sides), stored.assessment.job.limits != limits
    figures: Comparison = {
        "before": {**first.summary, "name": names[0]},
        "after": {**second.summary, "name": names[1]},
        "what_if": what_if.supposed(),
        **found,
        "thresholds_replaced": replaced,
    }
    return figures, page_of(comparison_page(sides, names, found, what_if.supposed(), replaced), pictures)
