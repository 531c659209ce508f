"""The report's figures, as they are stored in summary.json."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.series import GAP_S, nearest
from ergoscope.data.timeline import is_part_of
from ergoscope.risk import advice
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.body_parts import BODY_PARTS, part_severity, seen_parts
from ergoscope.risk.exposure import minutes_per_hour
from ergoscope.risk.levels import LEVELS, METHODS, level_of
from ergoscope.study.actions import action_rows, cycle_summary, tier_rows
from ergoscope.study.edits import OVERRIDABLE, Exclude, Override
from ergoscope.study.inputs import input_statuses, load_statement
from ergoscope.study.lifting import lifting_summary
from ergoscope.study.results import Results
from ergoscope.study.study import FORMAT_VERSION
from ergoscope.study.worksheet import worksheets

Summary = dict[str, Any]


def summarise(results: Results) -> Summary:
    study, assessment = results.study, results.assessment
    scored_s, fingerprint = results.scored_s, results.saved.fingerprint
    summary = {
        "format_version": FORMAT_VERSION,
        "fingerprint": fingerprint,
        "source": study.origin.model_dump(exclude={"path"}),
        "job": study.task.job.model_dump(),
        "settings": {"preset": study.task.preset, "thresholds": asdict(results.limits)},
        "people": [
            {"person": body.person, "first_s": round(body.time_s[0], 2), "last_s": round(body.time_s[-1], 2)}
            for body in study.skeletons
        ],
        "scored_s": round(scored_s, 2),
        "scored_share": round(min(1.0, scored_s / study.origin.duration_s), 3),
        "unused_entries": [
            name for name in study.task.action if not any(is_part_of(label, name) for label in results.timeline.labels)
        ],
        "labelled": bool(len(study.timeline)),
        "actions": action_rows(results),
        "tiers": tier_rows(results),
        "cycles": cycle_summary(results),
        "inferred": _inferred(results),
        "inclination": _inclination(results),
        "revisions": [one | {"superseded": one["fingerprint"] != fingerprint} for one in study.revisions],
        "excluded": [
            edit.model_dump()
            for edit in study.edits
            if isinstance(edit, Exclude) and edit.person == study.origin.person
        ],
    }
    if assessment is None:
        return summary
    statuses = input_statuses(assessment)
    worst = advice.at_frames(assessment.findings, np.array(results.worst_frames[:1]))
    question = advice.best_question(worst)
    return summary | {
        **{method: _method(method, assessment, study.task.job.hours_per_day) for method in METHODS},
        "driving_part": advice.driving_part(worst),
        "load_statement": load_statement(statuses),
        "narrow_by": question and {"entry": question, "words": advice.QUESTIONS[question][0]},
        "inputs": statuses,
        "body_parts": _body_parts(assessment),
        "corrections": [correction._asdict() for correction in advice.corrections(assessment)],
        "postures": [
            posture_summary(results, frame) for frame in dict.fromkeys(results.worst_frames + results.pinned_frames)
        ],
        "lifting": lifting_summary(results),
        **_overrides(results, assessment),
    }


def _overrides(results: Results, assessment: Assessment) -> Summary:
    """Each override beside the machine's values, and the job's score without any."""
    edits = [
        edit
        for edit in results.study.edits
        if isinstance(edit, Override) and edit.person == results.study.origin.person
    ]
    if not edits:
        return {"overrides": []}
    found = assessment.findings
    machine = Assessment(replace(found, entries={k: v for k, v in found.entries.items() if k not in OVERRIDABLE}))
    rows = [
        edit.model_dump()
        | {"machine": sorted(set(machine.score(edit.part)[edit.frames(machine.time_s)].tolist()) - {0})}
        for edit in edits
    ]
    return {"overrides": rows, "machine_reba": int(machine.sustain(machine.score("reba")).max())}


def _inferred(results: Results) -> Summary | None:
    """The risk of the time in which posture is not measured, from the model's score for each action."""
    if not results.study.action_risk:
        return None
    time_s = np.arange(0.05, results.study.origin.duration_s, 0.1)
    score = np.ceil(np.nan_to_num(results.inferred(time_s))).astype(int)
    if found := results.assessment:
        frame = nearest(found.time_s, time_s)
        score[found.findings.posture.scored[frame] & (np.abs(found.time_s[frame] - time_s) < GAP_S)] = 0
    if not score.any():
        return None
    exposure = _exposure(
        "reba", minutes_per_hour("reba", score, np.ones(len(score))), results.study.task.job.hours_per_day
    )
    return {
        "score": int(score.max()),
        "level": level_of("reba", score.max())._asdict(),
        "share": round(float(np.mean(score > 0)), 3),
        "exposure": exposure,
    }


def _inclination(results: Results) -> list[Summary]:
    rows, table = [], results.study.tables.get("inclination")
    for part, values in zip(table.names, table.values.T) if table else ():
        known = values[np.isfinite(values)]
        rows.append(
            {"part": part} | {f"p{share}_deg": round(float(np.percentile(known, share)), 1) for share in (10, 50, 90)}
        )
        rows[-1] |= {f"share_over_{limit}_deg": round(float(np.mean(known > limit)), 4) for limit in (20, 60)}
    return rows


def _exposure(method: str, minutes: Array, hours_per_day: float | None) -> list[Summary]:
    return [
        level._asdict()
        | {"minutes_per_hour": round(share, 2), "minutes_per_day": hours_per_day and round(share * hours_per_day, 1)}
        for level, share in zip(LEVELS[method], minutes.tolist())
    ]


def _method(method: str, assessment: Assessment, hours_per_day: float | None) -> Summary:
    score = assessment.job_score(method)
    least, most = (int(values.max()) for values in assessment.bounds[method])
    exposure = _exposure(
        method, minutes_per_hour(method, assessment.score(method), assessment.duration_s), hours_per_day
    )
    return {"score": score, "min": least, "max": most, "level": level_of(method, score)._asdict(), "exposure": exposure}


def _body_parts(assessment: Assessment) -> dict[str, Summary]:
    parts = {}
    for part, seen in seen_parts(assessment).items():
        score, seen_s = assessment.score(f"reba_{part}") * seen, assessment.duration_s * seen
        worst = int(assessment.sustain(score).max())
        parts[part] = {
            "name": BODY_PARTS[part],
            "score": worst or None,
            "severity": int(part_severity(part, np.array(worst))),
            "strained_share": round(float(seen_s[score > 1].sum() / seen_s.sum()), 3) if worst else None,
        }
    return parts


def posture_summary(results: Results, frame: int) -> Summary:
    assert results.assessment is not None
    time_s = results.assessment.time_s[frame : frame + 1]
    about = {
        "time_s": round(float(time_s[0]), 3),
        "frame": frame,
        "pinned": frame in results.pinned_frames,
        "activity": results.timeline.label_at(time_s)[0],
    }
    return about | worksheets(results.assessment.findings, frame)
