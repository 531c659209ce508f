"""The report's figures, as they are stored in summary.json."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ergoscope.risk import advice
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.body_parts import BODY_PARTS, part_severity, seen_parts
from ergoscope.risk.exposure import minutes_per_hour
from ergoscope.risk.levels import LEVELS, METHODS, level_of
from ergoscope.study.inputs import input_statuses, load_statement
from ergoscope.study.results import Results
from ergoscope.study.study import FORMAT_VERSION
from ergoscope.study.worksheet import worksheets

Summary = dict[str, Any]


def summarise(results: Results) -> Summary:
    study, assessment = results.study, results.assessment
    scored_s = float(assessment.duration_s[assessment.scored].sum()) if assessment else 0.0
    summary = {
        "format_version": FORMAT_VERSION,
        "source": study.origin.model_dump(exclude={"path"}),
        "job": study.task.job.model_dump(),
        "settings": {"preset": study.task.preset, "thresholds": asdict(results.limits)},
        "people": [
            {"person": body.person, "first_s": round(body.time_s[0], 2), "last_s": round(body.time_s[-1], 2)}
            for body in study.skeletons
        ],
        "scored_s": round(scored_s, 2),
        "scored_share": round(min(1.0, scored_s / study.origin.duration_s), 3),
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
        "postures": [posture_summary(results, frame) for frame in results.worst_frames],
    }


def _method(method: str, assessment: Assessment, hours_per_day: float | None) -> Summary:
    score = assessment.job_score(method)
    least, most = (int(values.max()) for values in assessment.bounds[method])
    minutes = minutes_per_hour(method, assessment.score(method), assessment.duration_s).tolist()
    exposure = [
        level._asdict()
        | {"minutes_per_hour": round(share, 2), "minutes_per_day": hours_per_day and round(share * hours_per_day, 1)}
        for level, share in zip(LEVELS[method], minutes)
    ]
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
    about = {"time_s": round(float(time_s[0]), 3), "frame": frame, "activity": results.timeline.label_at(time_s)[0]}
    return about | worksheets(results.assessment.findings, frame)
