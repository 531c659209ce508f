"""Writing pictures and browser-playable video, with no audio and none of the source's metadata."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2

from ergoscope.data.arrays import Array
from ergoscope.video.decode import Frame

_TICK_S = Fraction(1, 90_000)


def write_video(path: Path, frames: Iterable[Frame], rate_hz: float) -> None:
    """H.264 in MP4 or MKV, each frame at its own time."""
    with (
        path.open("w+b") as file,
        av.open(file, "w", format="matroska" if path.suffix == ".mkv" else "mp4") as container,
    ):
        options = {"preset": "ultrafast", "crf": "25", "x264-params": "cabac=1:deblock=0,0"}
        stream = container.add_stream("libx264", Fraction(rate_hz).limit_denominator(1001), options)
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = _TICK_S
        stream.thread_type = "FRAME"
        for index, (time_s, image) in enumerate(frames):
            height, width = (side // 2 * 2 for side in image.shape[:2])
            if index == 0:
                stream.height, stream.width = height, width
            planes = cv2.cvtColor(image[:height, :width], cv2.COLOR_RGB2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes.view("uint8"), "yuv420p")
            frame.pts, frame.time_base = round(time_s / _TICK_S), _TICK_S
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def jpeg(image: Array) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
