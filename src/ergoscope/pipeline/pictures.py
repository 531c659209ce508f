"""Pictures and video of a study, made from its source file. No unblurred frame is ever stored."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ergoscope.assessments.assessment import Assessment
from ergoscope.assessments.job import Job
from ergoscope.assessments.methods.reba.body_parts import severities
from ergoscope.data import progress
from ergoscope.data.arrays import Array
from ergoscope.data.cache import file_hash
from ergoscope.data.recording import Origin
from ergoscope.data.series import nearest
from ergoscope.pipeline.annotation import VIDEO_LONG_SIDE_PX, Annotator
from ergoscope.pipeline.networks import models
from ergoscope.report.drawing import figure
from ergoscope.video.decode import Frame, read_frames, read_still
from ergoscope.video.encode import jpeg, write_video
from ergoscope.video.hide import blur_circles
from ergoscope.video.source import Source, open_source


def find_source(origin: Origin, folder: Path, verify: bool = True) -> Source | None:
    """The footage where it was, or beside the study. Stored blur regions fit no other file, so its hash must match."""
    if origin.kind in ("video", "photo"):
        for path in (Path(origin.path), folder.resolve().parent / origin.name):
            if path.is_file() and (not verify or file_hash(path) == origin.sha256):
                return open_source(path)
    return None


def posture_pictures(assessment: Assessment, source: Source | None, most: int | None = None) -> list[bytes]:
    """A JPEG of each assessed posture: from the footage if it is at hand, else drawn."""
    job, frames = assessment.job, assessment.pictured_frames[:most]
    worker, footage = job.recording.worker, job.recording.footage
    if worker is None or job.findings is None:
        return []
    if source is None or footage is None or job.recording.origin.privacy == "skeleton":
        severity = severities(job.findings)
        return [jpeg(figure(worker, at, {part: int(values[at]) for part, values in severity.items()})) for at in frames]
    from ergoscope.pose.people import heads_in, load_networks

    networks, annotator = load_networks(models(), False), Annotator(job, footage)

    def picture(time_s: float) -> bytes:
        frame = Frame(time_s, read_still(source, time_s))
        return jpeg(annotator.picture(frame, heads_in(networks, footage, frame)))

    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(picture, worker.time_s[list(frames)].tolist()))


def write_annotated(job: Job, source: Source, path: Path) -> None:
    origin, footage = job.recording.origin, job.recording.footage
    assert footage is not None and origin.annotated

    def frames() -> Iterator[Frame]:
        for frame in read_frames(source, source.sample(origin.rate_hz), VIDEO_LONG_SIDE_PX):
            progress.report("Writing the video", frame.time_s / origin.duration_s)
            yield frame

    write_video(path, Annotator(job, footage).video(frames()), origin.rate_hz)


def blurred_still(video: Path, time_s: float) -> tuple[Array, Array]:
    """A frame of a video that has no study: as it is, and fit to be shown."""
    from ergoscope.pose.people import heads_in, identify, load_networks, observe

    source, networks = open_source(video), load_networks(models(), False)
    image = read_still(source, float(source.time_s[nearest(source.time_s, np.array(time_s))]))
    frame, blurred = Frame(0.0, image), image.copy()
    blur_circles(blurred, heads_in(networks, identify([observe(networks, [frame], sweep_faces=False)]), frame))
    return image, blurred
