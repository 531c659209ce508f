"""What the results rest on: inputs, thresholds, the recording, the assessor's corrections and the signature."""

from dataclasses import asdict

from ergoscope.assessments.assessment import Assessment, Explanation
from ergoscope.assessments.entries import overridable
from ergoscope.assessments.job import Job
from ergoscope.data.blocks import Block, Card, Columns, Paragraph, Section, Signature, Table
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, between, note, soft, strong, tag
from ergoscope.risk.thresholds import MEANINGS

MOST_PEOPLE = 12


def section(assessment: Assessment) -> Section:
    job, why, details = assessment.job, assessment.explanation, assessment.job.entries.task.job
    recording = Card([Paragraph(_recording(job), small=True)], "Recording")
    blocks: list[Block] = [
        Columns([[_inputs(why), _bounds(assessment)], [_thresholds(job), recording]], (1.3, 1)) if why else recording
    ]
    if corrections := _corrections(job, why):
        columns = ["From", "To", "Part", "Machine", "Assessor", "Reason"]
        blocks.append(Card([Table(columns, corrections, left=6, wide=5)], "The assessor's corrections"))
    if details.notes:
        blocks.append(Card([Paragraph(details.notes)], "Assessor's notes"))
    blocks.append(Signature([f"Assessor {details.assessor}", "Signature", "Date"]))
    how = "Entries are made in the workbench, or in task.toml in the study's folder followed by “ergoscope rescore”."
    return Section("What the results rest on", how, blocks)


def _inputs(why: Explanation) -> Card:
    rows: list[list[Text]] = [
        [
            [row["name"], note(row["value"])] if row["value"] else row["name"],
            tag(row["status"]),
            f"{row['known_share']:.0%}",
            f"{row['estimated_share']:.0%}" if row["estimated_share"] else "",
            soft(row["assumption"] if row["known_share"] + row["estimated_share"] < 0.998 else ""),
        ]
        for row in why.inputs
    ]
    return Card([Table(["", "", "Known", "Estimated", "Else assumed"], rows, left=2, wide=0)], "Inputs")


def _bounds(assessment: Assessment) -> Card:
    rows = [
        [one.label, one.text, between(one.low, one.high), between(one.min, one.max)]
        for one in assessment.headlines.values()
        if one.min is not None
    ]
    return Card([Table(["", "Score", "Likely", "Over all that is unknown"], rows)], "Ranges")


def _thresholds(job: Job) -> Card:
    rows: list[list[Text]] = [
        [
            [f"{MEANINGS[name]} ", soft(name)],
            strong(("yes" if value else "no") if isinstance(value, bool) else f"{value:g}°"),
        ]
        for name, value in asdict(job.limits).items()
    ]
    return Card([Table(["", ""], rows)], f"Thresholds · {job.entries.task.preset}")


def _recording(job: Job) -> str:
    origin = job.recording.origin
    sentences = [] if job.recording.is_still else [f"Analysed at {origin.rate_hz:.3g} samples a second."]
    others = [
        f"person {body.person} ({clock(body.time_s[0])} to {clock(body.time_s[-1])})"
        for body in job.recording.skeletons
        if body.person != origin.person
    ]
    in_view = [f"Also in view: {', '.join(others[:MOST_PEOPLE])}. Choose another with --person."] if others else []
    return " ".join([*sentences, *origin.notes, *in_view])


def _corrections(job: Job, why: Explanation | None) -> list[list[Text]]:
    rows: list[list[Text]] = [
        [
            clock(row["start_s"]),
            clock(row["end_s"]),
            overridable()[row["part"]].label,
            ", ".join(map(str, row["machine"])),
            strong(str(row["score"])),
            row["reason"],
        ]
        for row in (why.overrides if why else ())
    ]
    for span in job.entries.exclusions:
        rows.append([clock(span.start_s), clock(span.end_s), "", "", "", "Left out of every score"])
    return rows
