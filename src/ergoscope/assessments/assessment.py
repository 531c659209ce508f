"""`assess`: a recording and its entries, by every method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ergoscope.assessments import postures, steps, unmeasured
from ergoscope.assessments.entries import Entries
from ergoscope.assessments.job import Job
from ergoscope.assessments.method import Headline, Method, Outcome
from ergoscope.assessments.methods.reba import REBA, advice
from ergoscope.assessments.methods.reba.body_parts import PartRow, part_rows
from ergoscope.assessments.methods.reba.questions import Question, questions
from ergoscope.assessments.methods.reba.supposing import Rescoring
from ergoscope.assessments.posture.findings import Findings
from ergoscope.assessments.posture.inputs import InputRow, Loads, input_statuses
from ergoscope.assessments.postures import AssessedPosture, OverrideRow
from ergoscope.assessments.registry import methods
from ergoscope.assessments.task import Span
from ergoscope.assessments.verdict import FORCE, Governing, excessive_force, governing
from ergoscope.data.recording import Recording
from ergoscope.data.series import gap_after
from ergoscope.data.timeline import is_part_of
from ergoscope.risk.measurement import Measurements

LEAD = REBA
"""The method that heads the report, colours the skeleton and ranks steps and jobs."""
_BENT_DEG = 30


@dataclass(frozen=True)
class Explanation:
    """What lies behind the leading score of a measured posture."""

    postures: list[AssessedPosture]
    """The worst, worst first, and then those that are pinned."""
    driving_part: str | None
    questions: list[Question]
    loads: Loads
    inputs: list[InputRow]
    body_parts: dict[str, PartRow]
    corrections: list[advice.Correction]
    overrides: list[OverrideRow]
    machine_score: int
    """Without the overrides."""


@dataclass(frozen=True, repr=False)
class Assessment:
    """Each part is worked out when first asked for."""

    job: Job

    @cached_property
    def outcomes(self) -> dict[Method, Outcome]:
        """Of the methods that apply."""
        found = {method: method.assess(self.job, self.job.entries.task.section(method.key)) for method in methods()}
        return {method: outcome for method, outcome in found.items() if outcome}

    @cached_property
    def headlines(self) -> dict[str, Headline]:
        """By the method's name. What is inferred from the steps is not among them."""
        return {method.name: outcome.headline for method, outcome in self.outcomes.items() if outcome.headline}

    @cached_property
    def verdict(self) -> Governing | None:
        force = self.explanation and excessive_force(self.explanation.loads)
        others = {FORCE: force[0]} if force else {}
        lead, inferred = self.headlines.get(LEAD.name), self.inferred_headline
        if inferred and (
            lead is None or (inferred.severity > lead.severity and inferred.covers_s > 0.02 * self.job.duration_s)
        ):
            others[LEAD.name] = inferred
        return governing({method: own.headline for method, own in self.outcomes.items() if own.headline}, others)

    @cached_property
    def inferred(self) -> unmeasured.InferredRisk | None:
        return unmeasured.inferred_risk(self.job)

    @property
    def inferred_headline(self) -> Headline | None:
        if (risk := self.inferred) is None:
            return None
        level, covers_s = risk["level"], risk["share"] * self.job.duration_s
        return Headline(
            LEAD.label,
            risk["score"],
            level["name"],
            level["severity"],
            exposure=risk["exposure"],
            covers_s=covers_s,
            inferred=True,
        )

    @cached_property
    def inclination(self) -> list[unmeasured.InclinationRow]:
        return unmeasured.inclination_rows(self.job)

    @cached_property
    def actions(self) -> list[steps.ActionRow]:
        return steps.action_rows(self.job)

    @cached_property
    def tiers(self) -> list[list[steps.ActionRow]]:
        return steps.tier_rows(self.job)

    @cached_property
    def cycles(self) -> steps.CycleFigures:
        return steps.cycle_figures(self.job)

    @cached_property
    def unused_entries(self) -> list[str]:
        """The actions that have entries and do not occur."""
        labels = self.job.timeline.labels
        return [name for name in self.job.entries.task.action if not any(is_part_of(one, name) for one in labels)]

    @property
    def unused_spans(self) -> list[Span]:
        """Those with entries in which nothing is scored."""
        time_s = found.time_s[found.scored] if (found := self.job.findings) else np.zeros(0)
        spans = self.job.entries.task.span
        return [span for span in spans if not np.ptp(np.searchsorted(time_s, [span.start - 1e-6, span.end - 1e-6]))]

    @cached_property
    def lost_in_a_bend_s(self) -> list[float]:
        """The times at which the worker, bent over, goes out of sight for a while."""
        if (found := self.job.findings) is None:
            return []
        seen = np.flatnonzero(found.posture.scored)
        gaps = np.flatnonzero(gap_after(found.time_s[seen])[:-1])
        edges = seen[np.stack([gaps, gaps + 1])]
        bent = (found.posture.angle["trunk_flexion"][edges] > _BENT_DEG) & found.scored[edges]
        return found.time_s[edges[0, bent.any(0)]].tolist()

    @cached_property
    def score_with_excluded_time(self) -> int | None:
        found = self.job.findings
        return LEAD.scores(found.without(["excluded"])).job_score if found and self.job.entries.exclusions else None

    @cached_property
    def explanation(self) -> Explanation | None:
        return _explanation(self.job, self.job.findings) if self.job.findings else None

    @property
    def pictured_frames(self) -> list[int]:
        return [posture.frame for posture in self.explanation.postures] if self.explanation else []


def assess(recording: Recording, entries: Entries, measurements: Measurements | None = None) -> Assessment:
    """It reads and writes no file, and changes neither the recording nor the entries."""
    return Assessment(Job(recording, entries, measurements or Measurements()))


def _explanation(job: Job, found: Findings) -> Explanation:
    worst, loads, machine = postures.worst_postures(found), Loads.of(found), postures.without_overrides(job, found)
    top, rescoring = found.take(np.array(worst[:1])), Rescoring(found)
    frames = dict.fromkeys(worst + postures.pinned_frames(job, found))
    return Explanation(
        [postures.assessed_posture(job, found, frame) for frame in frames],
        advice.driving_part(top),
        questions(found, rescoring),
        loads,
        input_statuses(found, loads),
        part_rows(found),
        advice.corrections(found, top, rescoring),
        postures.override_rows(job, machine),
        LEAD.scores(machine).job_score,
    )
