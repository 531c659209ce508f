"""The ranking of a batch's jobs, as blocks."""

from collections.abc import Sequence
from urllib.parse import quote

from ergoscope.assessments.registry import methods
from ergoscope.batches.ranking import HIGH, MEDIUM, JobTotals, RecordingRow
from ergoscope.data.blocks import Card, Document, Section, Table
from ergoscope.data.text import Text, bar, link, minutes, note, soft, strong

_ORDER = (
    "By minutes a day at high risk or worse. Among equals, jobs with lifts that are too heavy or of unknown weight "
    "come first, and then those with more minutes at medium risk or worse."
)


def ranking_page(name: str, jobs: Sequence[JobTotals], recordings: Sequence[RecordingRow]) -> Document:
    labels = {method: headline.label for job in jobs for method, headline in job.worst.items()}
    shown = [method.name for method in methods() if method.name in labels]
    most = max(1, *(job.medium_min or 0 for job in jobs))
    files: dict[str, list[Text]] = {}
    for one in recordings:
        address = f"./{quote(one['study'] or '')}/report.html"
        own = link(one["file"], address) if one["study"] else f"{one['file']}: {one['problem']}"
        files[one["job"]] = [*files[one["job"]], " · ", own] if one["job"] in files else [own]

    def cells(job: JobTotals) -> list[Text]:
        high, medium = job.high_min or 0, job.medium_min or 0
        return [
            soft(str(job.rank or "!")),
            [
                strong(job.name),
                note("; ".join(job.flags + job.notes)) if job.flags or job.notes else " ",
                note("Governed by {label} {value}: {level}".format(**job.governing)) if job.governing else "",
                files[job.name],
            ],
            *(job.worst[method].chip if method in job.worst else "" for method in shown),
            "" if job.high_min is None else strong(minutes(high)),
            "" if job.medium_min is None else minutes(medium),
            bar([(HIGH, high / most), (MEDIUM, (medium - high) / most)]),
            f"{job.hours_per_day:g}",
            f"{job.scored_share:.0%}",
        ]

    columns = ["", "Job", *(labels[method] for method in shown), "High+, min/day", "Medium+", "", "Hours", "Scored"]
    parts = (
        ("Look at these first", "The posture scores cannot rank them, and they may be the worst.", True),
        ("Ranking", _ORDER, False),
    )
    sections = [
        Section(title, text, [Card([Table(columns, rows, left=2, wide=1)])])
        for title, text, flagged in parts
        if (rows := [cells(job) for job in jobs if bool(job.flags) == flagged])
    ]
    return Document("Jobs by daily exposure", name, [f"{len(jobs)} jobs from {len(recordings)} recordings"], sections)
