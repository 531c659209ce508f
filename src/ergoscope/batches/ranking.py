"""Jobs ranked by daily exposure. One that is poorly scored is flagged and put first, never ranked low."""

from collections.abc import Sequence
from typing import Any

from ergoscope.risk.levels import level_of
from ergoscope.study.summary import Summary

WELL_SCORED, USUAL_HOURS = 0.7, 8.0


def job_row(name: str, hours_per_day: float | None, clips: Sequence[Summary], failures: int) -> dict[str, Any]:
    """Clips count by their scored time. A risk inferred from the actions fills in where posture is not measured."""
    parts = [(clip["scored_s"], clip["reba"]) for clip in clips if "reba" in clip]
    inferred = [
        (clip["inferred"]["share"] * clip["source"]["duration_s"], clip["inferred"])
        for clip in clips
        if clip["inferred"]
    ]
    parts += inferred
    hours = hours_per_day or next(
        (clip["job"]["hours_per_day"] for clip in clips if clip["job"]["hours_per_day"]), None
    )
    scored_s = sum(seconds for seconds, _ in parts)
    share = min(1, scored_s / (sum(clip["source"]["duration_s"] for clip in clips) or 1))

    def minutes_from(level: int) -> float | None:
        weighted = sum(seconds * row["minutes_per_hour"] for seconds, risk in parts for row in risk["exposure"][level:])
        return round(weighted / scored_s * (hours or USUAL_HOURS), 1) if scored_s else None

    flags = [f"{failures} of its files failed"] if failures else []
    flags += [f"only {share:.0%} of its time is scored"] if clips and share < WELL_SCORED else []
    flags += ["photos show no time"] if any(clip["source"]["kind"] == "photo" for clip in clips) else []
    notes = ([] if hours else [f"{USUAL_HOURS:g} hours assumed"]) + (["partly inferred"] if inferred else [])
    notes += ["no load entered"] if any(clip.get("load_statement", "").startswith("No load") for clip in clips) else []
    score = max((risk["score"] for _, risk in parts), default=None)
    return {
        "job": name,
        "high_or_worse_min_per_day": minutes_from(3),
        "medium_or_worse_min_per_day": minutes_from(2),
        "reba": score,
        "level": score and level_of("reba", score).name,
        "hours_per_day": hours or USUAL_HOURS,
        "scored_share": round(share, 3),
        "flag": "; ".join(flags),
        "notes": "; ".join(notes),
    }


def ranked(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    keys = ("high_or_worse_min_per_day", "medium_or_worse_min_per_day", "reba")
    rows = sorted(rows, key=lambda row: (not row["flag"], [-(row[key] or 0) for key in keys], row["job"]))
    flagged = sum(bool(row["flag"]) for row in rows)
    return [{"rank": None if row["flag"] else place + 1 - flagged} | row for place, row in enumerate(rows)]
