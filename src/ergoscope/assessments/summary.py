"""An assessment's figures, as they are stored in summary.json."""

from dataclasses import asdict
from typing import Any, NotRequired, TypedDict, cast

from ergoscope.assessments.assessment import LEAD, Assessment, Explanation
from ergoscope.assessments.method import Headline
from ergoscope.assessments.methods.niosh.rows import LiftingFigures
from ergoscope.assessments.methods.reba.advice import Correction
from ergoscope.assessments.methods.reba.body_parts import PartRow
from ergoscope.assessments.methods.reba.questions import ASSUMPTIONS, Question
from ergoscope.assessments.posture.inputs import InputRow
from ergoscope.assessments.posture.method import JobScore
from ergoscope.assessments.postures import OverrideRow
from ergoscope.assessments.registry import methods
from ergoscope.assessments.steps import ActionRow, CycleFigures
from ergoscope.assessments.unmeasured import InclinationRow, InferredRisk
from ergoscope.assessments.verdict import Governing, excessive_force

SCORING_VERSION = 2
"""It rises whenever the same recording and entries give other figures."""


class Source(TypedDict):
    kind: str
    name: str
    sha256: str
    duration_s: float
    rate_hz: float
    person: int
    privacy: str
    annotated: bool
    notes: list[str]


class JobRow(TypedDict):
    name: str
    site: str
    assessor: str
    notes: str
    hours_per_day: float | None


class Settings(TypedDict):
    preset: str
    thresholds: dict[str, float]


class PersonRow(TypedDict):
    person: int
    first_s: float
    last_s: float


class FirstQuestion(TypedDict):
    entry: str
    words: str


class VerdictRow(TypedDict):
    """The finding that governs."""

    method: str
    label: str
    value: str
    level: str
    severity: int


class Explained(TypedDict, total=False):
    """Present if a posture is measured."""

    driving_part: str | None
    load_statement: str
    load_entered: bool
    force_too_heavy: bool
    narrow_by: FirstQuestion | None
    questions: list[Question]
    inputs: list[InputRow]
    body_parts: dict[str, PartRow]
    corrections: list[Correction]
    postures: list[dict[str, object]]
    overrides: list[OverrideRow]
    machine_reba: int


class Figures(Explained):
    """Each further method that applies adds its own key."""

    scoring_version: int
    methods: list[str]
    source: Source
    job: JobRow
    settings: Settings
    people: list[PersonRow]
    scored_s: float
    scored_share: float
    unused_entries: list[str]
    labelled: bool
    verdict: VerdictRow | None
    headlines: list[dict[str, Any]]
    actions: list[ActionRow]
    tiers: list[list[ActionRow]]
    cycles: CycleFigures
    inferred: InferredRisk | None
    inclination: list[InclinationRow]
    excluded: list[dict[str, object]]
    reba: NotRequired[JobScore]
    rula: NotRequired[JobScore]
    owas: NotRequired[JobScore]
    lifting: NotRequired[LiftingFigures]


def people_rows(assessment: Assessment) -> list[PersonRow]:
    return [
        PersonRow(person=body.person, first_s=round(float(body.time_s[0]), 2), last_s=round(float(body.time_s[-1]), 2))
        for body in assessment.job.recording.skeletons
    ]


def figures_of(assessment: Assessment) -> Figures:
    job, task = assessment.job, assessment.job.entries.task
    headlines = [*assessment.headlines.items(), (LEAD.name, assessment.inferred_headline)]
    figures: Figures = {
        "scoring_version": SCORING_VERSION,
        "methods": [method.name for method in methods()],
        "source": cast(Source, job.recording.origin.model_dump(exclude={"path"})),
        "job": cast(JobRow, task.job.model_dump()),
        "settings": {"preset": task.preset, "thresholds": asdict(job.limits)},
        "people": people_rows(assessment),
        "scored_s": round(job.scored_s, 2),
        "scored_share": job.scored_share,
        "unused_entries": assessment.unused_entries,
        "labelled": bool(len(job.recording.timeline)),
        "verdict": _verdict_row(assessment.verdict) if assessment.verdict else None,
        "headlines": [{"method": name, **asdict(headline)} for name, headline in headlines if headline],
        "actions": assessment.actions,
        "tiers": assessment.tiers,
        "cycles": assessment.cycles,
        "inferred": assessment.inferred,
        "inclination": assessment.inclination,
        "excluded": [edit.model_dump() for edit in job.entries.exclusions],
    }
    own = {method.key: outcome.figures for method, outcome in assessment.outcomes.items() if outcome.figures}
    return cast(Figures, {**figures, **own, **(_explained(assessment.explanation) if assessment.explanation else {})})


def _verdict_row(verdict: Governing) -> VerdictRow:
    top = verdict.headline
    return VerdictRow(method=verdict.method, label=top.label, value=top.text, level=top.level, severity=top.severity)


def _explained(why: Explanation) -> Explained:
    first = why.questions[0]["entry"] if why.questions else None
    explained = Explained(
        driving_part=why.driving_part,
        load_statement=why.loads.statement,
        load_entered=bool(why.loads.text),
        force_too_heavy=excessive_force(why.loads) is not None,
        narrow_by=FirstQuestion(entry=first, words=ASSUMPTIONS[first].words) if first else None,
        questions=why.questions,
        inputs=why.inputs,
        body_parts=why.body_parts,
        corrections=why.corrections,
        postures=[posture.row() for posture in why.postures],
        overrides=why.overrides,
    )
    if why.overrides:
        explained["machine_reba"] = why.machine_score
    return explained


def headlines_in(figures: Figures) -> list[tuple[str, Headline]]:
    """Each with its method's name."""
    rows = figures["headlines"]
    return [(row["method"], Headline(**{k: value for k, value in row.items() if k != "method"})) for row in rows]


def is_current(figures: Figures) -> bool:
    """Whether this version, with its methods, would give these same figures."""
    names = [method.name for method in methods()]
    return (figures.get("scoring_version"), figures.get("methods")) == (SCORING_VERSION, names)
