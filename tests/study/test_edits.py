import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient

import ergoscope
from ergoscope.activity.model import load_model
from ergoscope.data.example import Example
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.risk.work_cycles import cycles_from_labels
from ergoscope.simulate.jobs import packing_job
from ergoscope.study.edits import parse_edits, reassigned
from ergoscope.study.store import load_study
from ergoscope.study.task_file import parse_task, with_sections, with_values
from ergoscope.web.server import workbench_app
from ergoscope.workbench import library
from ergoscope.workbench.open_study import OpenStudy
from tests.bodies import body, seconds
from tests.generated import moving

FIXTURES = Path(__file__).parents[1] / "fixtures"
OVERRIDE = {
    "kind": "override",
    "person": 1,
    "start_s": 0,
    "end_s": 99,
    "part": "reba_trunk",
    "score": 1,
    "reason": "leans on a rail",
}


def test_edits_outlive_a_second_tab_and_a_reanalysis(demo_study, tmp_path):
    source, study = demo_study / "skeleton.parquet", tmp_path / "s"
    machine = ergoscope.analyze(source, study, load="12kg")["reba"]["score"]
    first, second = OpenStudy(study), OpenStudy(study)
    first.apply(OVERRIDE)
    second.apply({"kind": "enter", "section": ["conditions"], "values": {"load_left": "1 kg"}})
    with pytest.raises(ergoscope.InputError, match="another window"):
        first.undo(1)
    first.undo(2)
    for bench in (first, second):
        bench.refresher.finish()
    summary = ergoscope.analyze(source, study, overwrite=True)
    assert (summary["machine_reba"], summary["overrides"][0]["machine"]) == (machine, [1, 2, 3, 4])
    assert summary["reba"]["score"] < machine
    assert "12 kg" in summary["load_statement"]


def test_a_report_that_a_crash_left_behind_is_brought_up_to_date(study):
    crashed = OpenStudy(study)
    assert not crashed.refresher.busy
    crashed.apply({"kind": "enter", "section": ["job"], "values": {"site": "Hall 7"}})
    crashed.refresher.cancel()
    OpenStudy(study).refresher.finish()
    assert "Hall 7" in (study / "report.html").read_text("utf-8")


def test_a_signed_revision_is_frozen_and_then_superseded(study):
    bench = OpenStudy(study)
    bench.sign("The assessor")
    signed = (study / "revisions/1/report.html").read_bytes()
    bench.apply(OVERRIDE)
    assert bench.assessed.summary["revisions"][0]["superseded"]
    bench.undo(1)
    assert not bench.assessed.summary["revisions"][0]["superseded"]
    assert (study / "revisions/1/report.html").read_bytes() == signed


def test_splitting_and_joining_tracks_loses_no_frame():
    people = [body(seconds(4)), replace(body(2 + seconds(4), trunk_flexion=50), person=2)]
    split = parse_edits([{"kind": "reassign", "person": 1, "to": 3, "start_s": 0, "end_s": 1}])
    join = parse_edits([{"kind": "reassign", "person": 2, "to": 1, "start_s": 0, "end_s": 9}])
    assert [(one.person, len(one)) for one in reassigned(people, split)] == [(1, 60), (2, 80), (3, 20)]
    assert [(one.person, len(one)) for one in reassigned(people, join)] == [(1, 120), (2, 40)]


def test_partial_and_interrupted_cycles_are_marked():
    steps = [("b", 3), *[("a", 4), ("b", 6)] * 2, ("a", 4), ("other", 20), ("b", 6), ("a", 4), ("b", 6), ("a", 2)]
    edges = np.cumsum([0, *(length for _, length in steps)])
    timeline = Timeline.of(Segment(a, b, label) for a, b, (label, _) in zip(edges, edges[1:], steps))
    cycles = cycles_from_labels(timeline, edges[-1])
    assert {cycle.end_s - cycle.start_s for cycle in cycles if cycle.status == "complete"} == {10}
    assert [cycle.status for cycle in cycles if cycle.status != "complete"] == ["partial", "interrupted", "partial"]


def test_cycles_start_with_the_first_step_and_a_brisk_last_one_counts():
    usual = [("a", 4), ("b", 6), ("c", 5)]
    steps = [*usual * 4, ("a", 1), ("b", 1), *usual * 4, ("a", 4), ("b", 3), ("c", 5)]
    edges = np.cumsum([0, *(length for _, length in steps)])
    timeline = Timeline.of(Segment(a, b, label) for a, b, (label, _) in zip(edges, edges[1:], steps))
    found = [(cycle.end_s - cycle.start_s, cycle.status) for cycle in cycles_from_labels(timeline, edges[-1])]
    assert found == [*[(15, "complete")] * 4, (2, "interrupted"), *[(15, "complete")] * 4, (12, "complete")]


def test_noise_is_not_taken_for_improvement(tmp_path):
    for name, seed in (("a", 1), ("b", 2)):
        write_skeletons(tmp_path / f"{name}.parquet", [packing_job(6, seed)[0]])
        ergoscope.analyze(
            tmp_path / f"{name}.parquet", tmp_path / name, load="12kg", preset="parsa2019" if name == "b" else None
        )
    same = ergoscope.compare(tmp_path / "a", tmp_path / "b", tmp_path / "same.html")
    assert (same["cycles"]["verdict"], same["thresholds_replaced"], same["assumptions"]) == ("noise", True, [])
    lighter = ergoscope.compare(tmp_path / "a", tmp_path / "b", tmp_path / "less.html", load="2kg", lift_reach="25cm")
    assert (lighter["cycles"]["verdict"], lighter["assumptions"][0][0]) == ("better", "Load or force")
    assert lighter["after"]["lifting"]["lifts"][0]["origin_h"] == 25


def test_the_server_keeps_to_itself(study, monkeypatch):
    (study.parent / "outside").symlink_to(shutil.copytree(study, study.parents[1] / "secret"))
    client = TestClient(workbench_app(library.Library(study.parent)), "http://localhost")
    assert client.get("/study/packing/state").status_code == 200
    assert client.get("/", headers={"host": "rebound.example"}).status_code == 403
    assert (
        client.post("/study/packing/edit", json=OVERRIDE, headers={"origin": "http://other.example"}).status_code == 403
    )
    assert {client.get(f"/study/{name}/state").status_code for name in ("outside", "..%2Fsecret", "%2E%2E")} == {404}
    assert "runs from 1 to 5" in client.post("/study/packing/edit", json=OVERRIDE | {"score": 9}).json()["problem"]
    assert (
        client.post(
            "/study/packing/edit", json={"kind": "enter", "section": ["preset", "x"], "values": {"a": 1}}
        ).status_code
        == 400
    )
    monkeypatch.setattr(library, "MAX_UPLOAD_BYTES", 100)
    for content in (b"x" * 200, iter([b"x" * 200])):
        assert client.post("/upload?name=../../a.mp4", content=content).status_code == 413
    assert not list((study.parent / "recordings").iterdir())


@pytest.mark.parametrize("version", sorted(path.name for path in FIXTURES.glob("format_*")))
def test_what_an_earlier_version_saved_opens_whole(version, tmp_path):
    folder = shutil.copytree(FIXTURES / version, tmp_path / "old")
    summary, expected = ergoscope.rescore(folder / "study"), json.loads((folder / "expected.json").read_text())
    assert {key: summary[key] for key in expected} == expected
    (signed,) = summary["revisions"]
    assert signed["superseded_by"] == "scoring rules"
    assert signed["fingerprint"] == load_study(folder / "study").fingerprint
    assert load_model(folder / "windows").predict(Example("", imu=moving(7, ["sawing"], 9, ["wrist"])[0])).labels == [
        "sawing"
    ]
    skeleton, truth = packing_job(2, seed=9)
    found = load_model(folder / "sequences").predict(Example("", skeleton=skeleton))
    assert np.mean(found.label_at(skeleton.time_s) == truth.label_at(skeleton.time_s)) > 0.9


@pytest.mark.parametrize("version", sorted(path.name for path in FIXTURES.glob("format_*")))
def test_an_earlier_version_s_entries_can_be_changed(version):
    assert (
        ergoscope.assess(FIXTURES / version / "study", load="17kg").summary["load_statement"].startswith("A load of 17")
    )


def test_an_entry_below_a_commented_heading_is_replaced():
    text = '[conditions]\n# load = "12 kg"\n\n# [[span]]\nload = "8 kg"\n'
    changed = (
        with_values(text, ["conditions"], {"load": "3 kg"})[0],
        with_sections(text, [(["conditions"], {"load": "3 kg"})]),
    )
    assert [parse_task(one).conditions.load for one in changed] == [3, 3]
