"""A webcam, an RTSP stream or a replayed file, of which only the newest frame is kept."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import av
import cv2

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.video.decode import Frame, fit, read_frames
from ergoscope.video.source import open_source

LONG_SIDE_PX, RETRY_S = 1280, 0.5


def is_stream(source: str) -> bool:
    return source.isdecimal() or source.lower().startswith(("rtsp://", "rtsps://"))


def without_secrets(address: str) -> str:
    """A URL as it may be shown or stored: without its password or query."""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if "://" in address else address


def _webcam(number: int) -> Iterator[Array]:
    capture = cv2.VideoCapture(number)
    try:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, LONG_SIDE_PX)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, LONG_SIDE_PX * 9 // 16)
        while (read := capture.read())[0]:
            yield cv2.cvtColor(fit(read[1], LONG_SIDE_PX), cv2.COLOR_BGR2RGB)
    finally:
        capture.release()


def _rtsp(address: str) -> Iterator[Array]:
    options = {"rtsp_transport": "tcp", "fflags": "nobuffer", "flags": "low_delay", "analyzeduration": "200000"}
    with (
        suppress(av.FFmpegError, OSError, IndexError),
        av.open(address, "r", options=options, timeout=(5, 2)) as container,
    ):
        for frame in container.decode(video=0):
            yield fit(frame.to_ndarray(format="rgb24"), LONG_SIDE_PX)


class Camera:
    """Frames are timed from `started`, a reading of the monotonic clock."""

    def __init__(self, source: str) -> None:
        self._source, self._file = source, None if is_stream(source) else open_source(Path(source))
        if source.isdecimal() and next(_webcam(int(source)), None) is None:
            raise InputError(
                f"Webcam {source} gives no picture. Check that it is connected and that no other program has it."
            )
        self._frame: Frame | None = None
        self._arrived, self._stop = threading.Condition(), threading.Event()
        self._thread: threading.Thread | None = None
        self.finished = False
        self.problem: InputError | None = None

    def start(self, started: float) -> None:
        self._thread = threading.Thread(target=self._run, args=(started,), daemon=True)
        self._thread.start()

    def _offer(self, frame: Frame) -> None:
        with self._arrived:
            self._frame = frame
            self._arrived.notify()

    def _run(self, started: float) -> None:
        try:
            for frame in read_frames(self._file, self._file.sample(31), LONG_SIDE_PX) if self._file else ():
                if self._stop.wait(started + frame.time_s - time.monotonic()):
                    return
                self._offer(frame)
            while not self._file and not self._stop.is_set():
                for image in _webcam(int(self._source)) if self._source.isdecimal() else _rtsp(self._source):
                    if self._stop.is_set():
                        return
                    self._offer(Frame(time.monotonic() - started, image))
                self._stop.wait(RETRY_S)
        except InputError as error:
            self.problem = error
        finally:
            self.finished = True

    def take(self, wait_s: float) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._frame, wait_s)
            frame, self._frame = self._frame, None
        return frame

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join(3)
