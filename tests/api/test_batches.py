import json
import subprocess

import openpyxl
import pytest

import ergoscope
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.simulate.jobs import packing_job
from tests.bodies import body, seconds
from tests.lifting import one_lift
from tests.programs import eventually, free_port, listening


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "plant"
    folder.mkdir()
    for seed in range(6):
        write_skeletons(folder / f"pack{seed}.parquet", [packing_job(20, seed)[0]])
    write_skeletons(folder / "pack0.csv", [body(seconds(20))])
    patchy = body(seconds(20))
    patchy.confidence[100:] = 0
    write_skeletons(folder / "patchy.parquet", [patchy])
    (folder / "broken.bvh").write_text("HIERARCHY")
    (folder / "Manifest.csv").write_text(
        "Line 2\nFile;Job;Load;Hours a day\nPACK1.parquet;=packing;12 kg;7,5\n\npack2.parquet;=Packing;12 kg;7:30\n"
    )
    return folder


def test_jobs_are_ranked_and_the_doubtful_come_first(plant, tmp_path):
    result = ergoscope.batch(plant, tmp_path / "out")
    jobs = [(job["job"], job["rank"]) for job in result["jobs"]]
    assert (set(jobs[:2]), jobs[2], jobs[-1]) == (
        {("patchy.parquet", None), ("broken.bvh", None)},
        ("=packing", 1),
        ("pack0.csv", 6),
    )
    assert result["jobs"][2]["hours_per_day"] == 7.5
    assert [one["file"] for one in result["recordings"] if one["problem"]] == ["broken.bvh"]
    assert {"pack0_csv", "pack0_parquet", "index.html"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert openpyxl.load_workbook(tmp_path / "out/jobs.xlsx")["jobs"]["B4"].data_type == "s"


def test_lifts_and_heavy_forces_are_not_ranked_low(tmp_path):
    for name in ("unweighed", "weighed"):
        write_skeletons(tmp_path / f"{name}.parquet", [one_lift()])
    for name, bend in (("stooped", 70), ("cart", 0)):
        write_skeletons(tmp_path / f"{name}.parquet", [body(seconds(5), trunk_flexion=bend, neck_flexion=30)])
    (tmp_path / "manifest.csv").write_text("file,load,lift_load\nweighed.parquet,,20 kg\ncart.parquet,60 kg,\n")
    jobs = ergoscope.batch(tmp_path, tmp_path / "out", workers=1)["jobs"]
    order = [(job["rank"], job["job"].removesuffix(".parquet")) for job in jobs]
    assert order == [(None, "cart"), (1, "weighed"), (2, "unweighed"), (3, "stooped")]
    assert jobs[3]["medium_or_worse_min_per_day"] > jobs[2]["medium_or_worse_min_per_day"]


def test_a_manifest_s_hours_reach_the_lifting_index_also_when_they_change(tmp_path):
    write_skeletons(tmp_path / "lift.parquet", [one_lift()])
    for hours in (8, 1):
        (tmp_path / "manifest.csv").write_text(f"file,load,hours\nlift.parquet,12 kg,{hours}\n")
        (job,) = ergoscope.batch(tmp_path, tmp_path / "out", workers=1)["jobs"]
        assert job["niosh"] == ergoscope.assess(one_lift(), load="12kg", hours_per_day=hours).headlines["niosh"].value


def finished(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("*/.batch")}


def test_a_killed_batch_resumes_without_redoing_work(plant, tmp_path, processes):
    out = tmp_path / "out"
    running = processes("ergoscope", "batch", plant, "-o", out, "--workers", 1, stderr=subprocess.PIPE)
    eventually(lambda: finished(out))
    running.kill()
    # The workers share this pipe, so it ends only once they have gone too.
    assert "Traceback" not in running.communicate(timeout=60)[1]
    before = finished(out)
    assert not (out / "index.html").exists()
    ergoscope.batch(plant, out)
    assert before.items() < finished(out).items()
    assert len(finished(out)) == 8


def test_a_cluster_that_loses_a_worker_gives_the_local_results(plant, tmp_path, processes):
    port, out = free_port(), tmp_path / "out"
    address = f"tcp://127.0.0.1:{port}"
    processes(
        "distributed.cli.dask_scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    )
    eventually(lambda: listening(port))
    local = (
        "--host",
        "127.0.0.1",
        "--nthreads",
        1,
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    )
    workers = [processes("distributed.cli.dask_worker", address, *local) for _ in range(2)]
    running = processes("ergoscope", "batch", plant, "-o", out, "--cluster", address)
    eventually(lambda: finished(out))
    workers[0].kill()
    assert running.wait(180) == 1
    ergoscope.batch(plant, tmp_path / "local")
    assert json.loads((out / "batch.json").read_text("utf-8")) == json.loads(
        (tmp_path / "local/batch.json").read_text("utf-8")
    )
    assert (out / "pack3_parquet/frames.csv").read_bytes() == (tmp_path / "local/pack3_parquet/frames.csv").read_bytes()
