"""The whole report, from its sections."""

from collections.abc import Sequence
from datetime import date

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.job import WELL_SCORED
from ergoscope.assessments.sections import basis, over_time, overview, time_study, worksheets
from ergoscope.assessments.verdict import excessive_force
from ergoscope.data.blocks import Block, Card, Document, Notice, Section
from ergoscope.data.quantities import clock
from ergoscope.data.text import duration
from ergoscope.data.timeline import OTHER

FOOTER = "These methods screen for risk. They support an assessor's judgement and do not replace it."


def _lowered_by_the_assessor(assessment: Assessment) -> list[Notice]:
    if assessment.explanation is None:
        return []
    score = assessment.headlines[LEAD.name].value or 0
    otherwise = {
        "overrides lower": assessment.explanation.machine_score,
        "excluded time lowers": assessment.score_with_excluded_time or 0,
    }
    text = "The assessor's corrections are listed at the end of the report."
    return [
        Notice(f"The assessor's {what} {LEAD.label} from {higher} to {score:g}.", text)
        for what, higher in otherwise.items()
        if higher > score
    ]


def notices(assessment: Assessment) -> list[Notice]:
    job, found = assessment.job, []
    if force := assessment.explanation and excessive_force(assessment.explanation.loads):
        found.append(force[1])
    found += _lowered_by_the_assessor(assessment)
    if job.recording.origin.kind == "simulated":
        text = "A program simulated this job to show what a report looks like. No one was recorded."
        found.append(Notice("Simulated.", text))
    if unused := " or ".join(assessment.unused_entries):
        text = f"No step here is called {unused}. Check the spelling in the task file."
        found.append(Notice("Some entries apply to nothing.", text))
    if spans := ", ".join(f"{clock(span.start)} to {clock(span.end)}" for span in assessment.unused_spans):
        text = f"No posture is scored from {spans}, and the recording ends at {clock(job.duration_s)}. Check the times."
        found.append(Notice("Some spans apply to nothing.", text))
    if times := ", ".join(map(clock, job.handling.unused_s)):
        text = f"No lift is found at {times}, or it is not scored. Correct the time, or add it by giving its end."
        found.append(Notice("Some lifts' entries apply to nothing.", text))
    if job.findings and job.handling.lacks_a_hold(job.findings.entries, job.findings.time_s):
        text = "So it is applied throughout the time that it is entered for. Add the lifts in the workbench."
        found.append(Notice("No lift is found for the load of each lift.", text))
    if (share := sum(one.end_s - one.start_s for one in job.timeline if one.label == OTHER) / job.duration_s) > 0.5:
        text = "It is unlike the steps that the model was trained on, and gets none of their entries."
        found.append(Notice(f"{share:.0%} of the time is not recognised.", text))
    if job.findings and job.scored_share < WELL_SCORED:
        text = "In the rest the worker is absent, hidden or excluded, and worse postures may lie there."
        found.append(Notice(f"Only {job.scored_share:.0%} of the recording is scored.", text))
    if lost_s := assessment.lost_in_a_bend_s:
        times = ", ".join(map(clock, lost_s[:3])) + f" and {len(lost_s) - 3} more times" * (len(lost_s) > 3)
        found.append(Notice("The worker is lost from view in a bend.", f"A worse posture may follow {times}."))
    if job.findings and not job.recording.is_still and not job.is_a_fair_sample:
        text = "Its minutes an hour and a day may be far off. Record three whole cycles and a minute, or ten minutes."
        found.append(Notice(f"{duration(job.scored_s)} of scored time is too short to stand for a day.", text))
    if not (job.findings or assessment.inferred):
        text = "That needs a measured posture, or a model that knows the risk of each action."
        found.append(Notice("No posture score.", f"{text} It does not mean that the risk is low."))
    return found + [notice for outcome in assessment.outcomes.values() for notice in outcome.notices]


def report(assessment: Assessment, today: date, further: Sequence[Notice] = ()) -> Document:
    """Its pictures are those of the assessment's `pictured_frames`."""
    recording, details = assessment.job.recording, assessment.job.entries.task.job
    blocks: list[Block] = [*notices(assessment), *further, *overview.blocks(assessment)]
    if not recording.is_still:
        blocks += [over_time.section(assessment), time_study.section(assessment)]
    blocks += [
        Section(method.title, outcome.introduction, [Card(outcome.blocks)])
        for method, outcome in assessment.outcomes.items()
        if outcome.blocks
    ]
    if assessment.explanation:
        blocks.append(worksheets.section(assessment.explanation.postures, recording.is_still))
    origin, people = recording.origin, len(recording.skeletons)
    about = [
        [details.site, details.assessor, today.isoformat()],
        [
            origin.name,
            "" if recording.is_still else duration(origin.duration_s),
            f"person {origin.person} of {people}" if people > 1 else "",
        ],
    ]
    return Document(
        "Ergonomic assessment",
        details.name or origin.name,
        [" · ".join(filter(None, line)) for line in about],
        [*blocks, basis.section(assessment)],
        FOOTER,
        assessment.job.timeline.labels,
    )
