"""Small generated data sets."""

import numpy as np
import polars as pl

from ergoscope.data.signals import Signals
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.imu.reader import write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.simulate.jobs import packing_job

MOVES = {"sawing": (1.5, 0), "sweeping": (0.5, 1), "hammering": (3.0, 2)}
CHANNELS = ("acc_x", "acc_y", "acc_z", "gyro_x", "gyro_y", "gyro_z")


def moving(seed, labels, each_s=70, sensors=("wrist", "waist"), channels=CHANNELS, rate_hz=20):
    """Each label has its own rhythm and axis."""
    rng, time_s = np.random.default_rng(seed), np.arange(round(each_s * len(labels) * rate_hz)) / rate_hz
    timeline = Timeline.of(Segment(n * each_s, (n + 1) * each_s, label) for n, label in enumerate(labels))
    values = rng.normal(0, 0.15, (len(time_s), len(sensors), 6)).astype(np.float32) + np.float32([0, 0, 9.8, 0, 0, 0])
    for segment in timeline:
        frequency, axis = MOVES.get(segment.label, (0, 0))
        during = (time_s >= segment.start_s) & (time_s < segment.end_s)
        wave = np.sin(2 * np.pi * frequency * rng.uniform(0.95, 1.05) * time_s[during])[:, None]
        values[during, :, axis] += 4 * wave
        values[during, :, 3 + (axis + 1) % 3] += 2 * wave
    names = tuple(f"{sensor}.{channel}" for sensor in sensors for channel in channels)
    return Signals(time_s, names, values[..., : len(channels)].reshape(len(time_s), -1)), timeline


def write_dataset(folder, recordings):
    """`recordings` maps each name, which is also its subject, to a skeleton or signals, and a timeline."""
    rows = []
    for name, (data, timeline) in recordings.items():
        stream = folder / ("imu" if isinstance(data, Signals) else "skeleton")
        stream.mkdir(parents=True, exist_ok=True)
        write_signals(stream / f"{name}.parquet", data) if stream.name == "imu" else write_skeletons(
            stream / f"{name}.parquet", [data]
        )
        rows += [(name, name, *segment[:3]) for segment in timeline]
    pl.DataFrame(rows, ["recording", "subject", "start_s", "end_s", "label"], orient="row").write_csv(
        folder / "labels.csv"
    )
    return folder


def sensor_dataset(folder, **options):
    return write_dataset(folder, {f"p{seed}": moving(seed, list(MOVES), **options) for seed in range(3)})


def packing_dataset(folder):
    return write_dataset(
        folder, {f"p{seed}": packing_job(3, seed, rate_hz) for seed, rate_hz in ((1, 10), (2, 15), (3, 10))}
    )


def sensor_windows(people=3, **options):
    """Windows of 2 s at 20 Hz: their values, labels and people, and the channels' names."""
    recordings = [moving(seed, list(MOVES), each_s=20, **options)[0] for seed in range(people)]
    values = np.concatenate([one.values.reshape(30, 40, -1).transpose(0, 2, 1) for one in recordings])
    return values, np.tile(np.repeat(list(MOVES), 10), people), np.arange(people).repeat(30), list(recordings[0].names)
