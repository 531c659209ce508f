"""What the workbench shows of a study: its state after each edit, and one moment of it."""

import tomllib
from typing import Any

import numpy as np

from ergoscope.data.series import GAP_S, nearest
from ergoscope.pipeline.annotation import VIDEO_LONG_SIDE_PX, Annotator
from ergoscope.pipeline.networks import models
from ergoscope.report.charts import TimeAxis, label_colours
from ergoscope.report.drawing import figure
from ergoscope.report.study_page import risk_chart
from ergoscope.risk.advice import at_frames
from ergoscope.risk.assessment import Assessment
from ergoscope.risk.body_parts import severities
from ergoscope.study.edits import OVERRIDABLE
from ergoscope.study.results import Results
from ergoscope.study.summary import Summary, posture_summary, summarise
from ergoscope.video.decode import Frame, fit, read_still
from ergoscope.video.encode import jpeg
from ergoscope.video.source import Source

MOST_SEGMENTS, MOST_DOUBTS = 1500, 30


def state(results: Results, start_s: float, end_s: float) -> dict[str, Any]:
    """The summary, and the timeline between two times."""
    study, found = results.study, results.assessment
    end_s = min(end_s, study.origin.duration_s)
    axis = TimeAxis(max(end_s - start_s, 0.1), start_s)
    shown = [segment for segment in results.timeline if segment.end_s > start_s and segment.start_s < end_s]
    return {
        "s": summarise(results),
        "axis": axis,
        "risk": found and risk_chart(axis, found, "reba"),
        "segments": sorted(sorted(shown, key=lambda one: one.start_s - one.end_s)[:MOST_SEGMENTS]),
        "doubts": sorted((one for one in study.timeline if one.confidence < 1), key=lambda one: one.confidence)[
            :MOST_DOUBTS
        ],
        "label_colours": label_colours(results.timeline.labels),
        "task": tomllib.loads(study.task_text),
        "edit_count": len(study.edits),
        "overridable": OVERRIDABLE,
    }


def _frame(results: Results, time_s: float) -> int | None:
    found = results.assessment
    frame = int(nearest(found.time_s, np.array(time_s))) if found else 0
    return (
        frame
        if found and abs(found.time_s[frame] - time_s) <= max(GAP_S, found.duration_s[frame]) and found.scored[frame]
        else None
    )


def moment(results: Results, time_s: float) -> Summary | None:
    frame = _frame(results, time_s)
    return None if frame is None else posture_summary(results, frame)


def figure_at(results: Results, time_s: float, turn_deg: float) -> bytes | None:
    frame, worker = _frame(results, time_s), results.study.worker
    if frame is None or worker is None or results.assessment is None:
        return None
    severity = severities(Assessment(at_frames(results.assessment.findings, np.array([frame]))))
    return jpeg(figure(worker, frame, {part: int(values[0]) for part, values in severity.items()}, 520, turn_deg))


def footage_at(results: Results, source: Source, time_s: float) -> bytes | None:
    """A whole frame, searched for faces afresh, for studies that have no annotated video."""
    from ergoscope.pose.people import heads_in, load_networks

    if (footage := results.study.footage) is None:
        return None
    analysed_s = source.sample(results.study.origin.rate_hz)
    at_s = float(analysed_s[nearest(analysed_s, np.array(time_s))])
    annotator, frame = Annotator(results, footage), Frame(at_s, fit(read_still(source, at_s), VIDEO_LONG_SIDE_PX))
    image = annotator.hidden(frame, heads_in(load_networks(models(), False), footage, frame))
    annotator.draw(image, at_s, max(image.shape[:2]), np.zeros(2), labelled=True)
    return jpeg(image)
