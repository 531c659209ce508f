"""Footage fit to be shown: people hidden, and skeletons drawn in the colours of their risk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.job import Job
from ergoscope.assessments.methods.reba.body_parts import severities
from ergoscope.data.arrays import Array
from ergoscope.data.series import nearest
from ergoscope.data.skeleton import SEEN
from ergoscope.data.text import UNKNOWN
from ergoscope.data.tracks import Footage
from ergoscope.pose.layout import FACE, LANDMARKS, body_size
from ergoscope.report.drawing import PAPER, draw_label, draw_overlay
from ergoscope.video.decode import Frame
from ergoscope.video.hide import blur_background, blur_circles

VIDEO_LONG_SIDE_PX = 960
PICTURE_PX = (768, 640)


@dataclass(frozen=True)
class Annotator:
    job: Job
    footage: Footage

    @cached_property
    def _severities(self) -> dict[int, dict[str, Array]]:
        return {person: severities(found) for person, (found, _) in self.job.people.items()}

    def hidden(self, frame: Frame, circles: Array) -> Array:
        """The frame with the `circles` blurred, and more if the study's privacy setting says so."""
        origin = self.job.recording.origin
        if origin.privacy == "skeleton":
            return np.full_like(frame.image, PAPER)
        image = frame.image.copy()
        blur_circles(image, circles)
        worker = [track.xy[at] for track, at in self.footage.present(frame.time_s) if track.person == origin.person]
        return blur_background(image, next(iter(worker), None)) if origin.privacy == "background" else image

    def draw(self, image: Array, time_s: float, scale: float, corner: Array, labelled: bool) -> None:
        """Skeletons on an image whose top left lies at `corner` in the picture, with `scale` pixels to a unit."""
        for track, at in self.footage.present(time_s):
            xy = (track.xy[at] - corner) * scale
            is_worker = track.person == self.job.recording.origin.person
            shown = np.where(track.visibility[at, :, None] >= SEEN / 2, xy, np.nan)
            points = dict(zip(LANDMARKS, shown)) | {"head": shown[FACE].mean(0)}
            severity = (
                {part: int(values[at]) for part, values in self._severities[track.person].items()} if is_worker else {}
            )
            draw_overlay(image, points, severity, float(np.clip(body_size(xy) / (26 if is_worker else 60), 1, 7)))
            if labelled:
                score = int(LEAD.scores(self.job.people[track.person][0]).total[at]) if is_worker else 0
                text = f"{LEAD.label} {score}" if score else "not scored" if is_worker else f"person {track.person}"
                above = xy[FACE].mean(0) - [34, 0.45 * body_size(xy) + 28]
                draw_label(image, text, above, LEAD.level(score).severity if score else UNKNOWN, 12)

    def video(self, frames: Iterable[Frame], skeletons: bool = True) -> Iterator[Frame]:
        until_s, heads = -np.inf, self.footage.heads
        for frame in frames:
            if frame.time_s > until_s:
                until_s = frame.time_s + 10
                heads = self.footage.heads.during(frame.time_s, until_s)
            image = self.hidden(frame, heads.at(frame.time_s))
            if skeletons:
                self.draw(image, frame.time_s, max(image.shape[:2]), np.zeros(2), labelled=True)
            yield Frame(frame.time_s, image)

    def picture(self, frame: Frame, circles: Array) -> Array:
        """The worker, close up, with the `circles` blurred."""
        image = self.hidden(frame, circles)
        track = next(track for track in self.footage.tracks if track.person == self.job.recording.origin.person)
        size = np.array(image.shape[1::-1])
        xy = (track.xy[nearest(track.time_s, np.array(frame.time_s))] * size.max()).clip(0, size)
        zoom = float((np.array(PICTURE_PX) / (1.35 * np.ptp(xy, axis=0) + 16)).min())
        span = np.array(PICTURE_PX) / zoom
        corner = np.where(
            span < size, np.clip((xy.min(0) + xy.max(0) - span) / 2, 0, np.abs(size - span)), (size - span) / 2
        )
        matrix = np.column_stack([np.eye(2), -corner]) * zoom
        close = cv2.warpAffine(image, matrix, PICTURE_PX, flags=cv2.INTER_CUBIC, borderValue=PAPER)
        self.draw(close, frame.time_s, zoom * size.max(), corner / size.max(), labelled=False)
        return close
