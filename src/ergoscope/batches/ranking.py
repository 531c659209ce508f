"""Jobs ranked by daily exposure. One that is poorly scored is flagged and put first, never ranked low."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict, cast

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.job import WELL_SCORED
from ergoscope.assessments.method import Headline
from ergoscope.assessments.summary import VerdictRow, headlines_in
from ergoscope.batches.manifest import Item
from ergoscope.study.assessed import Summary

USUAL_HOURS = 8.0
MEDIUM, HIGH = 2, 3
"""Severities."""


class JobRow(TypedDict):
    """Each method adds its worst headline, under its name."""

    rank: int | None
    job: str
    high_or_worse_min_per_day: float | None
    medium_or_worse_min_per_day: float | None
    level: str | None
    governing: str | None
    hours_per_day: float
    scored_share: float
    flag: str
    notes: str


class RecordingRow(TypedDict):
    """Each method adds its headline, under its name."""

    job: str
    file: str
    study: str | None
    problem: str


@dataclass(frozen=True)
class JobTotals:
    name: str
    worst: dict[str, Headline]
    """By method."""
    high_min: float | None
    medium_min: float | None
    """A day, at that risk or worse."""
    hours_per_day: float
    scored_share: float
    flags: list[str]
    notes: list[str]
    governing: VerdictRow | None
    lifts_unweighed: bool
    """Whether it has lifts and no load is entered, so that its minutes are the least that they can be."""
    rank: int | None = None

    @classmethod
    def of(cls, name: str, hours_per_day: float | None, files: Sequence[Summary | None]) -> "JobTotals":
        """Clips count by their scored time, and None stands for one that failed.

        A risk inferred from the actions fills in where posture is not measured.
        """
        clips = [clip for clip in files if clip]
        headlines = [pair for clip in clips for pair in headlines_in(clip)]
        worst: dict[str, Headline] = {}
        for method, headline in headlines:
            worst[method] = max(worst.get(method, headline), headline, key=lambda one: one.rank)
        timed = [headline for method, headline in headlines if method == LEAD.name]
        hours = hours_per_day or next(filter(None, (clip["job"]["hours_per_day"] for clip in clips)), None)
        scored_s = sum(headline.covers_s for headline in timed)
        share = min(1, scored_s / (sum(clip["source"]["duration_s"] for clip in clips) or 1))

        def minutes_from(severity: int) -> float | None:
            levels = ((one, level) for one in timed for level in one.exposure if level["severity"] >= severity)
            weighted = sum(one.covers_s * level["minutes_per_hour"] for one, level in levels)
            return round(weighted / scored_s * (hours or USUAL_HOURS), 1) if scored_s else None

        verdicts = [verdict for clip in clips if (verdict := clip["verdict"])]
        unweighed = any("lifting" in clip and clip["lifting"]["worst"] and not clip["load_entered"] for clip in clips)
        flags = {
            "its force is beyond the posture scores": any(clip.get("force_too_heavy") for clip in clips),
            f"{len(files) - len(clips)} of its files failed": len(clips) < len(files),
            f"only {share:.0%} of its time is scored": bool(clips) and share < WELL_SCORED,
            "photos show no time": any(clip["source"]["kind"] == "photo" for clip in clips),
        }
        loaded = [clip["load_entered"] for clip in clips if "load_entered" in clip]
        notes = {
            f"{USUAL_HOURS:g} hours assumed": not hours,
            "partly inferred": any(headline.inferred for headline in timed),
            "has lifts of unknown weight": unweighed,
            "no load entered" + " for some files" * any(loaded): not all(loaded),
            **{notice["title"].rstrip("."): True for clip in clips for notice in clip["notices"]},
        }
        flagged, noted = ([words for words, holds in found.items() if holds] for found in (flags, notes))
        return cls(
            name,
            worst,
            minutes_from(HIGH),
            minutes_from(MEDIUM),
            hours or USUAL_HOURS,
            round(share, 3),
            flagged,
            noted,
            max(verdicts, key=lambda verdict: verdict["severity"], default=None),
            unweighed,
        )

    @property
    def has_a_high_finding(self) -> bool:
        """By a method that does not score time, such as the lifting equation."""
        return any(one.severity >= HIGH and not one.exposure for one in self.worst.values())

    def row(self) -> JobRow:
        lead = self.worst.get(LEAD.name)
        row = {
            "rank": self.rank,
            "job": self.name,
            "high_or_worse_min_per_day": self.high_min,
            "medium_or_worse_min_per_day": self.medium_min,
            LEAD.name: None,
            "level": lead and lead.level,
            "governing": self.governing and "{label} {value}: {level}".format(**self.governing),
            **{method: headline.value for method, headline in self.worst.items()},
            "hours_per_day": self.hours_per_day,
            "scored_share": self.scored_share,
            "flag": "; ".join(self.flags),
            "notes": "; ".join(self.notes),
        }
        return cast(JobRow, row)


def recording_row(item: Item, summary: Summary | None, problem: str) -> RecordingRow:
    measured = {name: one.value for name, one in headlines_in(summary) if not one.inferred} if summary else {}
    about = {"job": item.job, "file": item.path.name, "study": item.study if summary else None}
    return cast(RecordingRow, {**about, LEAD.name: None, **measured, "problem": problem})


def ranked(jobs: Iterable[JobTotals]) -> list[JobTotals]:
    def order(job: JobTotals) -> tuple[bool, list[float], str]:
        lead = job.worst.get(LEAD.name)
        unseen_by_minutes = job.lifts_unweighed or job.has_a_high_finding
        keys = job.high_min, unseen_by_minutes, job.medium_min, lead and lead.value
        return not job.flags, [-(value or 0) for value in keys], job.name

    ordered = sorted(jobs, key=order)
    flagged = sum(bool(job.flags) for job in ordered)
    return [job if job.flags else replace(job, rank=place - flagged) for place, job in enumerate(ordered, 1)]
