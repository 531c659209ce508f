"""Bringing wearables into a study: on the recording's clock, and as inclinations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ergoscope.activity.orientation import inclination
from ergoscope.activity.sync import Alignment, align
from ergoscope.data.errors import InputError
from ergoscope.data.quantities import seconds
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.imu.reader import read_sensors
from ergoscope.formats.registry import is_table
from ergoscope.formats.tables import TableSource, column_name, has_header


def synchronised(
    paths: Sequence[TableSource], worker: Skeleton | None, sync: str | float | None, recording: Path
) -> tuple[Signals, str]:
    """The sensors on the recording's clock, and how they were put there."""
    signals = read_sensors(paths)
    plain = all(is_table(path) and has_header(path, lambda names: names[0] == "time_s") for path in paths)
    how = str(sync).strip().lower() if sync is not None else "0" if plain and signals.unix_start_s is None else "motion"
    if how == "motion":
        if worker is None:
            raise InputError(
                "shows no body to match the sensors to. Give --sync with their start, in seconds.", recording
            )
        alignment = align(worker, signals)
        how = (
            f"found from the motion, with a correlation of {alignment.correlation:.2f} "
            f"and a drift of {1e6 * alignment.drift:.0f} ppm"
        )
    elif re.fullmatch(r"[-+]?[\d.,:]+\s*s?", how):
        alignment, how = Alignment((-1 if how[0] == "-" else 1) * seconds(how.lstrip("+-"))), "as stated"
    else:
        alignment, how = Alignment(_by_clock(signals, str(sync), recording)), "by the timestamps"
    moved = replace(signals, time_s=alignment.offset_s + (1 + alignment.drift) * signals.time_s)
    if moved.time_s[-1] <= 0 or (worker and moved.time_s[0] >= worker.time_s[-1]):
        raise InputError(
            f"does not overlap the sensors, which start at {alignment.offset_s:.0f} s. Check --sync.", recording
        )
    return moved.take(moved.time_s >= 0), f"The sensors start at {alignment.offset_s:.2f} s, {how}."


def _by_clock(signals: Signals, sync: str, recording: Path) -> float:
    if signals.unix_start_s is None:
        raise InputError("The sensor files have no wall-clock times. Give --sync as seconds, or as motion.")
    if sync.lower() == "timestamps" and recording.is_file():
        from ergoscope.video.source import opened

        with opened(recording) as container:
            sync = container.metadata.get("creation_time", "a video without a creation time")
    try:
        return signals.unix_start_s - datetime.fromisoformat(sync).timestamp()
    except ValueError:
        remedy = "Give seconds, motion, timestamps, or the recording's start like 2026-03-01T09:30:05.2+01:00."
        raise InputError(f"--sync cannot use “{sync}”. {remedy}") from None


def inclinations(signals: Signals, reference: str, placement: Sequence[str]) -> Signals:
    """`reference` is a span like `0-3`. A placement is a body part, or `sensor=part`."""
    start, dash, end = reference.partition("-")
    if not dash:
        raise InputError(
            f"--reference cannot be “{reference}”. Give the span in which the worker stands upright, like 0-3."
        )
    pairs = [text.rpartition("=") for text in placement]
    placements = {column_name(sensor) if sensor else signals.sensors[0]: column_name(part) for sensor, _, part in pairs}
    if len(signals.sensors) > 1 and not all(sensor for sensor, _, _ in pairs):
        raise InputError(f"Say which sensor is where, like --placement {signals.sensors[0]}=trunk.")
    return inclination(signals, (seconds(start), seconds(end)), placements)
