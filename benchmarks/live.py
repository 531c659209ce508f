"""The live mode: its rate and delay, its agreement with offline scores, its causal labels, and its memory."""

import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

import ergoscope
from benchmarks.common import ERGOSCOPE, row, run_parts
from benchmarks.datasets import fold_of, run
from benchmarks.video_speed import looped
from ergoscope.activity.live import LOOK_AHEAD_S, label_now, memory_s
from ergoscope.data.series import nearest


def updates(*arguments):
    """Each update as a client reads it, with its delay in seconds and the program's memory in MB."""
    with subprocess.Popen([*ERGOSCOPE, "live", *map(str, arguments)], stdout=subprocess.PIPE) as process:
        for update in map(json.loads, process.stdout):
            if update["frame_unix_s"]:
                pages = Path(f"/proc/{process.pid}/statm").read_text().split()[1]
                yield update | {"delay_s": time.time() - update["frame_unix_s"], "mb": int(pages) / 256}


def video(data):
    row("720p", "updates/s", "95% within, ms", "% within one point of offline")
    every = []
    for path in (data / "opencap/squat.mp4", data / "hard_videos/seated_two_people.mp4", *data.glob("comfi/video/*")):
        live = pl.DataFrame(list(updates(path)), infer_schema_length=None)
        with tempfile.TemporaryDirectory() as scratch:
            ergoscope.analyze(path, scratch, video=False)
            offline = pl.read_csv(Path(scratch) / "frames.csv").filter(person=1)
        same = offline["reba"].gather(nearest(offline["time_s"].to_numpy(), live["time_s"].to_numpy()))
        every.append(((live["reba"] - same).abs() <= 1).fill_null(False))
        delay_ms = round(1000 * live["delay_s"].quantile(0.95))
        row(path.name, len(live) / live["time_s"].max(), delay_ms, 100 * every[-1].mean())
    row("all frames", "", "", 100 * pl.concat(every).mean())


def labels(data):
    fold = fold_of(data, "uw_iom")
    scores, _, model = run(fold)
    edtcn = run(fold, method="ed-tcn", epochs=40)
    causal, padded = [], {"default": [], "ed-tcn": []}
    for one in fold.test:
        time_s = one.skeleton.time_s[10::5]
        found = [label_now(model, one.cut(at - memory_s(model), at + 1e-3)) for at in time_s]
        truth = one.labels.label_at(time_s - LOOK_AHEAD_S + 1e-3)
        causal.append(np.mean([segment and segment.label for segment in found] == truth))
        for name, own in (("default", model), ("ed-tcn", edtcn[2])):
            groups = [one.cut(at, at + 9) for at in np.arange(0, one.span_s[1] - 1, 9)]
            hits = [
                own.predict(group).label_at(group.skeleton.time_s) == group.labels.label_at(group.skeleton.time_s)
                for group in groups
            ]
            padded[name].append(np.concatenate(hits).mean())
    row("uw_iom", "accuracy")
    row("offline", scores["accuracy"])
    row(f"causal, {LOOK_AHEAD_S} s ahead", float(100 * np.mean(causal)))
    row("ed-tcn, offline", edtcn[0]["accuracy"])
    for name, hits in padded.items():
        row(f"{name}, in padded groups of 90 frames", float(100 * np.mean(hits)))
    pairs = [(a.label, b.label) for one in fold.test for a, b in pairwise(one.labels)]
    commonest = Counter(segment.label for one in fold.train for segment in one.labels).most_common(1)[0][0]
    row(
        "next action: ours, and always the commonest",
        *(
            float(100 * np.mean([guess(a) == b for a, b in pairs]))
            for guess in (model.likely_next, lambda _: commonest)
        ),
    )


def memory(data):
    """LIVE_MINUTES, 30 by default."""
    minutes = int(os.environ.get("LIVE_MINUTES", 30))
    with tempfile.TemporaryDirectory() as scratch:
        path = looped(data / "comfi/video/Screwing.mp4", Path(scratch) / "long.mp4", round(minutes * 60 / 14))
        by_minute = {int(one["time_s"] // 60): round(one["mb"]) for one in updates(path)}
    row("MB at the end of each minute", *by_minute.values())


if __name__ == "__main__":
    run_parts(__doc__, video, labels, memory)
