"""What the workbench shows of one moment of a study: its worksheet, and its figure or its footage."""

import numpy as np

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.job import Job
from ergoscope.assessments.methods.reba.body_parts import severities
from ergoscope.assessments.posture.method import PostureMethod
from ergoscope.assessments.postures import pinned_frames
from ergoscope.data.blocks import Block, Paragraph
from ergoscope.data.quantities import clock
from ergoscope.data.series import GAP_S, nearest
from ergoscope.data.text import soft
from ergoscope.pipeline.annotation import VIDEO_LONG_SIDE_PX, Annotator
from ergoscope.pipeline.networks import models
from ergoscope.report.drawing import figure
from ergoscope.video.decode import Frame, fit, read_still
from ergoscope.video.encode import jpeg
from ergoscope.video.source import Source

_NO_SCORE = "This moment has no score: the worker's trunk is not measured here, or the span is excluded."


def _scored_frame(job: Job, time_s: float) -> int | None:
    if (found := job.findings) is None:
        return None
    frame = int(nearest(found.time_s, np.array(time_s)))
    near = abs(found.time_s[frame] - time_s) <= max(GAP_S, found.duration_s[frame])
    return frame if near and found.scored[frame] else None


def worksheet_at(job: Job, method: PostureMethod, time_s: float) -> list[Block]:
    frame = _scored_frame(job, time_s)
    if frame is None or job.findings is None:
        return [Paragraph(soft(_NO_SCORE))]
    counted = method.counted_frame(job.findings, frame)
    about = " · pinned" if frame in pinned_frames(job, job.findings) else ""
    about = about if counted.time_s[0] == job.findings.time_s[frame] else f" · as at {clock(counted.time_s[0])}"
    return method.worksheet_blocks(method.worksheet(counted), soft(about))


def figure_at(job: Job, time_s: float, turn_deg: float) -> bytes | None:
    frame, worker = _scored_frame(job, time_s), job.recording.worker
    if frame is None or worker is None or job.findings is None:
        return None
    severity = severities(LEAD.counted_frame(job.findings, frame))
    return jpeg(figure(worker, frame, {part: int(values[0]) for part, values in severity.items()}, 520, turn_deg))


def footage_at(job: Job, source: Source, time_s: float) -> bytes | None:
    """A whole frame, searched for faces afresh, for studies that have no annotated video."""
    from ergoscope.pose.people import heads_in, load_networks

    if (footage := job.recording.footage) is None:
        return None
    analysed_s = source.sample(job.recording.origin.rate_hz)
    at_s = float(analysed_s[nearest(analysed_s, np.array(time_s))])
    annotator, frame = Annotator(job, footage), Frame(at_s, fit(read_still(source, at_s), VIDEO_LONG_SIDE_PX))
    image = annotator.hidden(frame, heads_in(load_networks(models(), False), footage, frame))
    annotator.draw(image, at_s, max(image.shape[:2]), np.zeros(2), labelled=True)
    return jpeg(image)
