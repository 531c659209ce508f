"""Clips with a part of the worker painted over, or played at twice the speed."""

import numpy as np

from ergoscope.data.skeleton import both_sides
from ergoscope.pose.layout import LANDMARK
from ergoscope.video.decode import Frame, read_frames
from ergoscope.video.encode import write_video
from ergoscope.video.source import open_source

ALTERATIONS = ("feet hidden", "legs hidden", "bench across the hips", "twice the speed")


def box(track, alteration):
    """Left, top, right and bottom, in picture units. It stays where it is, and is wider than the worker's path."""
    hip, knee, ankle = (
        track.xy[:, [LANDMARK[name] for name in both_sides(part)], 1] for part in ("hip", "knee", "ankle")
    )
    leg = np.median(np.abs(knee - hip) + np.abs(ankle - knee))
    top, bottom = {
        "feet hidden": (np.median(0.4 * knee + 0.6 * ankle), 1),
        "legs hidden": (np.median(0.7 * hip + 0.3 * knee), 1),
        "bench across the hips": (np.median(hip) - 0.15 * leg, np.median(hip) + 0.4 * leg),
    }[alteration]
    return np.clip([track.xy[..., 0].min() - 0.05, top, track.xy[..., 0].max() + 0.05, bottom], 0, 1)


def write_altered(clip, track, alteration, path):
    """`track` is the worker's in the clean clip."""
    source = open_source(clip)

    def frames():
        if alteration == "twice the speed":
            yield from (Frame(time_s / 2, image) for time_s, image in read_frames(source, source.time_s[::2]))
            return
        for time_s, image in read_frames(source, source.time_s):
            left, top, right, bottom = (box(track, alteration) * max(image.shape)).astype(int)
            image = image.copy()
            image[top:bottom, left:right] = (96, 92, 88)
            yield Frame(time_s, image)

    write_video(path, frames(), source.frame_rate_hz)
    return path
