"""Eight hours beside a tenth of that, and every feature through the command line, Python and the workbench."""

import tempfile
import time
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

import ergoscope
from benchmarks.common import ERGOSCOPE, row, run_parts, timed
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.formats.imu.reader import read_sensors, write_signals
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.simulate.jobs import packing_job
from ergoscope.web.server import workbench_app
from ergoscope.workbench.library import Library

SCRATCH = tempfile.TemporaryDirectory()
HERE = Path(SCRATCH.name)


def packing(hours):
    """30 Hz, with a few millimetres of noise."""
    job, frames = packing_job(20)[0], round(hours * 3600 * 30)
    position = job.position_m[np.arange(frames) % len(job)]
    position += 0.002 * np.random.default_rng(0).standard_normal(position.shape, np.float32)
    path = HERE / f"packing {hours:.2f} h.parquet"
    write_skeletons(path, [Skeleton(np.arange(frames) / 30, position, np.ones(position.shape[:2], np.float32))])
    return path


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def workbench(study):
    """Milliseconds to open a study, to take an edit and redraw, and to show a moment."""
    client = TestClient(workbench_app(library := Library(study.parent)), f"http://localhost/study/{study.name}/")

    def edit(kg):
        client.post(
            "edit", json={"kind": "enter", "section": ["conditions"], "values": {"load": f"{kg} kg"}}
        ).raise_for_status()
        client.get("state").raise_for_status()

    opening, editing = seconds(client.get, "state"), np.median([seconds(edit, kg) for kg in (3, 7, 12)])
    moment = seconds(lambda: [client.get(f"{view}?time_s=100") for view in ("moment", "picture")])
    library.opened(study.name).refresher.cancel()
    return [round(1000 * value) for value in (opening, editing, moment)]


def shift(data):
    row("Input", "analyze, s", "peak MB", "report MB", "workbench: open, ms", "edit", "moment")
    sensors = read_sensors([data / "daily_sports/imu/p1.parquet"])
    ergoscope.train(data / "daily_sports", HERE / "model")
    for hours in (1 / 6, 0.8, 8):
        count, five = round(hours * 3600 * 25), HERE / f"five IMUs {hours:.2f} h.parquet"
        write_signals(
            five, Signals(np.arange(count) / 25, sensors.names, sensors.values[np.arange(count) % len(sensors)])
        )
        for path, *options in ((packing(hours), "--load", "8kg"), (five, "--model", HERE / "model")):
            took_s, megabytes = timed([*ERGOSCOPE, "analyze", path, "-o", HERE / "study", "--overwrite", *options])
            size = (HERE / "study/report.html").stat().st_size / 1e6
            row(path.stem, took_s, round(megabytes), size, *workbench(HERE / "study"))
            (HERE / "study/edits.json").unlink()


def features(data):
    row("Seconds", "command line", "Python, warm")
    study, out = HERE / "demo", HERE / "out"
    ergoscope.demo(study)
    readers = ("tv_screwing_TV_S01P01R13.bvh", "xsens_upper_body.mvnx", "opencap_walk.trc", "kinect_v2_joints.csv")
    for command, *arguments, target in (
        ("demo", study),
        *(("analyze", data / "mocap_files" / name, out) for name in readers),
        ("analyze", data / "autoreba/stills/take01_m02_camA.jpg", out),
        ("convert", data / "imu_exports/myo", HERE / "myo.parquet"),
        *(("export", study, HERE / f"out.{kind}") for kind in ("pdf", "xlsx")),
        ("compare", study, study, HERE / "out.html"),
        ("train", data / "utd_mhad", HERE / "utd"),
        ("predict", HERE / "utd", data / "utd_mhad", HERE / "utd.csv"),
    ):
        cold_s = timed([*ERGOSCOPE, command, *arguments, "-o", target, "--overwrite"])[0]
        warm_s = min(
            seconds(getattr(ergoscope, command), *arguments, target, overwrite=True)
            for _ in range(1 if "utd" in target.name else 2)
        )
        row(
            f"{command} {(target if command == 'export' or not arguments else arguments[-1]).name}",
            f"{cold_s:.2f}",
            f"{warm_s:.2f}",
        )


if __name__ == "__main__":
    with SCRATCH:
        run_parts(__doc__, shift, features)
