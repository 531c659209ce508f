"""Timed, upright RGB frames."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.video.source import MAX_PIXELS, Source, opened

LONG_SIDE_PX = 1920
"""Larger pictures are reduced to this. The landmark network sees a person in 256 pixels."""

_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
Item = TypeVar("Item")


class Frame(NamedTuple):
    time_s: float
    image: Array


def read_frames(source: Source, time_s: Array, long_side_px: int = LONG_SIDE_PX) -> Generator[Frame, None, None]:
    """The frames at `time_s`, a rising part of `source.time_s`. Decoding runs ahead in a thread of its own."""
    if source.is_photo:
        yield Frame(0.0, _photo(source, long_side_px))
    elif len(time_s):
        yield from _prefetched(_decode(source, time_s, long_side_px), 8)


def read_still(source: Source, time_s: float) -> Array:
    """The picture at one of `source.time_s`."""
    return list(read_frames(source, np.array([time_s])))[-1].image


def _photo(source: Source, long_side_px: int) -> Array:
    image = cv2.imdecode(np.fromfile(source.path, np.uint8), cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise InputError("is not a readable photo, or was cut short. Save it again as JPEG or PNG.", source.path)
    _check_size(source, *image.shape[:2])
    return fit(image, long_side_px)


def fit(image: Array, long_side_px: int) -> Array:
    """`image`, reduced if its longer side is over `long_side_px`."""
    scale = long_side_px / max(image.shape[:2])
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return image if scale >= 1 else cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def _check_size(source: Source, height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise InputError(f"has {width} × {height} pixels; the limit is {MAX_PIXELS:,}. Reduce it.", source.path)


def _decode(source: Source, time_s: Array, long_side_px: int) -> Generator[Frame, None, None]:
    slack_s = 0.25 / source.frame_rate_hz
    with opened(source.path) as container:
        stream = container.streams.best("video")
        assert isinstance(stream, av.VideoStream) and stream.time_base is not None
        _check_size(source, stream.height, stream.width)
        stream.thread_type, stream.thread_count = "AUTO", max(1, min(4, (os.cpu_count() or 1) // 2))
        tick_s, stretch = float(stream.time_base), float(stream.sample_aspect_ratio or 1)
        wanted = set(np.rint((time_s + source.first_s) / tick_s).astype(int).tolist())
        # Transport streams seek to any packet, from which nothing decodes until the next key frame.
        run_up_s = 12 if container.format.name.startswith("mpeg") else 0
        if time_s[0] > 1 + run_up_s:
            container.seek(min(wanted) - round(run_up_s / tick_s), stream=stream)
        scaler, converter, done, size = VideoReformatter(), VideoReformatter(), 0, None
        for packet in container.demux(stream):
            # A frame that is not wanted, and that no other is predicted from, need not be decoded.
            stream.codec_context.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
            for frame in packet.decode():
                now_s = (frame.pts or 0) * tick_s - source.first_s
                reached = int(np.searchsorted(time_s, now_s + slack_s))
                if reached <= done:
                    continue
                if size is None:
                    scale = min(1, long_side_px / max(frame.width * stretch, frame.height))
                    size = [max(2, round(side * scale / 2) * 2) for side in (frame.width * stretch, frame.height)]
                # Scaling and converting in one step takes twice as long.
                scaled = (
                    frame
                    if [frame.width, frame.height] == size
                    else scaler.reformat(frame, size[0], size[1], "yuv420p")
                )
                image = converter.reformat(scaled, format="rgb24").to_ndarray()
                turn = _TURNS.get(round(frame.rotation / 90) % 4 * 90)
                done = max(done + 1, int(np.searchsorted(time_s, now_s + 1e-6)))
                # Holding FFmpeg's aligned buffers fragments glibc's heap by hundreds of MB, so they are copied.
                yield Frame(float(time_s[done - 1]), image.copy() if turn is None else cv2.rotate(image, turn))
                if done == len(time_s):
                    return
    if not done:
        raise InputError("has no frame that can be decoded. Export it again as H.264 MP4.", source.path)


def _prefetched(items: Iterable[Item], count: int) -> Iterator[Item]:
    """Yield `items`, of which a thread keeps `count` ready."""
    iterator = iter(items)
    with ThreadPoolExecutor(1) as thread:
        pending = deque(thread.submit(next, iterator, None) for _ in range(count))
        while (item := pending.popleft().result()) is not None:
            pending.append(thread.submit(next, iterator, None))
            yield item
