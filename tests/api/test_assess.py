import json
import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import ergoscope
from ergoscope.simulate.jobs import packing_job
from ergoscope.workbench.open_study import OpenStudy


@pytest.fixture(scope="module")
def skeleton():
    return packing_job(2, rate_hz=15)[0]


def test_a_result_is_the_study_that_it_saves(skeleton, tmp_path):
    result = ergoscope.assess(skeleton, load="12kg", coupling="fair", hours_per_day=6)
    folder = result.save(tmp_path / "s")
    assert result.summary == json.loads((folder / "summary.json").read_text("utf-8")) == ergoscope.rescore(folder)
    assert_frame_equal(result.frames, pl.read_csv(folder / "frames.csv", schema=result.frames.schema))
    assert result.summary == ergoscope.assess(folder).summary
    assert result.summary["reba"] == ergoscope.analyze(skeleton, tmp_path / "t", task=folder / "task.toml")["reba"]


def test_assessing_writes_nothing(demo_study, tmp_path):
    program = """
import os, sys, ergoscope
def refuse(event, arguments):
    if event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print(event, arguments, flush=True)
        os._exit(9)
ergoscope.assess, ergoscope.Skeleton
sys.addaudithook(refuse)
result = ergoscope.assess(sys.argv[1], load="12kg")
result.summary, result.frames, result.tables, result._repr_html_()
"""
    command = [sys.executable, "-B", "-c", program, demo_study / "skeleton.parquet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (0, []), done


@settings(max_examples=5)
@given(st.floats(0, 40), st.sampled_from(["good", "poor"]))
def test_assessing_changes_nothing_and_repeats(skeleton, kg, coupling):
    before, task = skeleton.position_m.copy(), {"conditions": {"load": f"{kg:.1f} kg"}}
    first, second = (ergoscope.assess(skeleton, task, coupling=coupling).summary for _ in range(2))
    assert (first, task) == (second, {"conditions": {"load": f"{kg:.1f} kg"}})
    np.testing.assert_array_equal(skeleton.position_m, before)


@pytest.mark.parametrize(
    ("task", "entries", "message"),
    [
        ({"load_kg": 20}, {}, "Did you mean load"),
        (None, {"load_kg": 20}, "Did you mean load"),
        (None, {"hieght": "180cm"}, "Did you mean height"),
        ({"conditions": {"load_kg": 20}}, {}, "load_kg” is not a known setting"),
        ({"action": {"lift": {"weight": "1kg"}}}, {}, "weight” is not a known setting"),
        (None, {"load": 20}, "not a number with a unit"),
        (None, {"load": object()}, "cannot be"),
        ({"conditions": "heavy"}, {"load": "1kg"}, "conditions"),
        (["load"], {}, "not a list"),
    ],
)
def test_an_entry_that_would_be_ignored_is_an_error(skeleton, task, entries, message):
    with pytest.raises(ergoscope.InputError, match=message):
        ergoscope.assess(skeleton, task, **entries)


def test_a_result_shows_itself(skeleton):
    result = ergoscope.assess(skeleton)
    assert f"REBA {result.summary['reba']['score']}" in repr(result)
    assert "No load was entered" in repr(result)
    assert len(repr(result)) < 1500
    assert "Assessed postures" in result._repr_html_()


def test_saving_loses_no_edit(skeleton, study, tmp_path):
    opened = OpenStudy(study)
    opened.apply({"kind": "exclude", "person": 1, "start_s": 0, "end_s": 30})
    opened.refresher.cancel()
    with pytest.raises(ergoscope.InputError, match="holds edits"):
        ergoscope.assess(skeleton).save(study, overwrite=True)
    copy = ergoscope.assess(study, hours_per_day=2).save(tmp_path / "copy")
    summary = ergoscope.rescore(copy)
    assert (len(summary["excluded"]), summary["job"]["hours_per_day"]) == (1, 2)


def test_a_model_is_taken_as_it_is_or_by_its_folder(skeleton, packing_model):
    model = ergoscope.Model.load(packing_model)
    steps = ergoscope.assess(skeleton, model=model).tables["segments"]["label"].to_list()
    assert steps == ergoscope.predict(packing_model, skeleton)["label"].to_list()
    assert "tape box" in steps


def test_entries_are_added_to_those_of_a_study(demo_study):
    result = ergoscope.assess(demo_study, {"job": {"hours_per_day": 2}}, twist_deg=15).summary
    assert (result["job"]["name"], result["job"]["hours_per_day"]) == ("Packing boxes (simulated)", 2)
    assert (result["settings"]["thresholds"]["twist_deg"], result["lifting"]["worst"]["load"]) == (15, 8)


def test_a_span_that_applies_to_nothing_is_named(skeleton):
    notices = ergoscope.assess(skeleton, {"span": [{"start": 100, "end": 120, "load": "26kg"}]}).notices
    assert any("1:40.0 to 2:00.0" in notice for notice in notices)


def test_results_can_be_pickled_and_compared(skeleton, tmp_path):
    light, heavy = (ergoscope.assess(skeleton, load=load) for load in ("1kg", "15kg"))
    assert pickle.loads(pickle.dumps(heavy)).summary == heavy.summary
    first = ergoscope.compare(heavy, light, tmp_path / "change.html")["headlines"][0]
    assert (first["before"], first["after"]) == (heavy.summary["reba"]["score"], light.summary["reba"]["score"])


def test_typed_values_are_used_or_named():
    sideways = ergoscope.calculate("owas", upper_arm_abduction=120)
    assert sideways["groups"].popitem()[1][1]["finding"] == "both at or above"
    lift = {
        "load": "12kg",
        "reach": "40cm",
        "height": "30cm",
        "end_height": "95cm",
        "frequency": 2,
        "duration": "short",
    }
    assert "destination is not assessed" in ergoscope.niosh(**lift, end_reach="60cm")["notices"][0]
    assert ergoscope.niosh(tasks=pl.DataFrame([lift, lift]))["composite_index"] == 1.29
    for method, values in (("reba", {"knee_flexion": -70}), ("niosh", lift | {"heaviest": "5kg"})):
        with pytest.raises(ergoscope.InputError):
            ergoscope.calculate(method, **values)
