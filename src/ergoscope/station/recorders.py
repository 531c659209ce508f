"""Keeping what the live mode sees: as a study, or as a data set that is ready to label."""

import queue
import shutil
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton, joined
from ergoscope.formats.files import write_text
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.pipeline.outputs import write_outputs
from ergoscope.station.board import Update
from ergoscope.study import journal, store
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.partial import building, check_target
from ergoscope.study.study import Study
from ergoscope.video.decode import Frame
from ergoscope.video.encode import write_video

PICTURE_RATE_HZ = 15


class StudyRecorder:
    def __init__(self, folder: Path, blank: Study) -> None:
        check_target(folder, store.MANIFEST, "study", overwrite=False)
        folder.mkdir(parents=True, exist_ok=True)
        store.save_study(blank, folder)
        self._folder, self._writer, self._number, self._last_s = folder, ThreadPoolExecutor(1), 0, -1.0
        self._frames: list[Skeleton] = []
        self._labels: list[tuple[float, str, float]] = []
        self._written: Future[None] = self._writer.submit(lambda: None)

    def add(self, update: Update, frames: Skeleton | None) -> None:
        self._frames += [frames] if frames else []
        if update.time_s > self._last_s:
            self._last_s = update.time_s
            self._labels.append((update.time_s, update.activity or "", min(update.confidence or 0, 0.999)))
        if self._labels and update.time_s - self._labels[0][0] >= journal.PART_S:
            self._flush()

    def _flush(self) -> None:
        if self._written.done():
            self._written.result()
        self._written = self._writer.submit(journal.write_part, self._folder, self._number, self._frames, self._labels)
        self._number, self._frames, self._labels = self._number + 1, [], []

    def close(self) -> None:
        """Turn the journal into an ordinary study, with its report."""
        self._flush()
        self._written.result()
        study = store.load_study(self._folder)
        with building(self._folder) as space:
            write_outputs(AssessedStudy(study), None, space.staged)
            store.save_study(study, space.staged)
        shutil.rmtree(self._folder / journal.JOURNAL)


class DatasetRecorder:
    """The video is blurred as on the station's page. The skeleton comes from the picture before that."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._name = folder, datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
        self._frames: list[Skeleton] = []
        self._signals: list[Signals] = []
        self._pictures: queue.Queue[Frame | None] = queue.Queue(30)
        self._encoder: threading.Thread | None = None
        self.heard_s, self._shown_s = 0.0, -1.0
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "labels.csv").exists():
            write_text(folder / "labels.csv", "recording,subject,start_s,end_s,label\n")

    def _path(self, stream: str, suffix: str) -> Path:
        (self._folder / stream).mkdir(exist_ok=True)
        return self._folder / stream / f"{self._name}{suffix}"

    def wants_picture(self, time_s: float) -> bool:
        return time_s - self._shown_s >= 0.9 / PICTURE_RATE_HZ

    def add_picture(self, time_s: float, image: Array) -> None:
        if self._encoder is None:
            frames = iter(self._pictures.get, None)
            self._encoder = threading.Thread(
                target=write_video, args=(self._path("video", ".mkv"), frames, PICTURE_RATE_HZ)
            )
            self._encoder.start()
            # A video's clock starts at its first frame, and the other streams' at zero.
            time_s = 0.0
        self._shown_s = time_s
        with suppress(queue.Full):
            self._pictures.put_nowait(Frame(time_s, image))

    def add(self, frames: Skeleton | None, signals: Signals | None) -> None:
        self._frames += [frames] if frames else []
        if signals:
            self._signals.append(signals)
            self.heard_s = float(signals.time_s[-1]) + 0.004

    def close(self) -> None:
        if self._encoder:
            self._pictures.put(None, timeout=10)
            self._encoder.join()
        if self._frames:
            write_skeletons(self._path("skeleton", ".parquet"), [joined(self._frames)])
        if self._signals:
            names = tuple(dict.fromkeys(name for part in self._signals for name in part.names))
            time_s, values = (
                np.concatenate([part.time_s for part in self._signals]),
                np.vstack([part.columns(names) for part in self._signals]),
            )
            # Readers count time from the first row, so an empty one at zero keeps the sensors on the video's clock.
            write_signals(
                self._path("imu", ".parquet"),
                Signals(np.r_[0, time_s], names, np.vstack([np.nan * values[:1], values])),
            )
