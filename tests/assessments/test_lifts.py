"""Finding lifts, and the one load that every method takes from them."""

import pytest

import ergoscope
from ergoscope.assessments.assessment import assess
from ergoscope.assessments.entries import Entries, Exclude, Override
from ergoscope.assessments.sections.report import notices
from ergoscope.simulate.jobs import packing_job, walking
from ergoscope.study.store import load_study
from tests.bodies import body, seconds, without
from tests.lifting import HOLDING, IDLE, SQUAT, STOOP, moving, one_lift


def lifts(skeleton, **entries):
    return ergoscope.assess(skeleton, **entries).summary["lifting"]["lifts"]


def test_a_packing_job_has_its_lifts_and_walking_has_none():
    found = lifts(packing_job(2)[0])
    assert [lift["kind"] for lift in found] == ["lift"] * 4
    assert not lifts(walking(seconds(10)))


@pytest.mark.parametrize("low", [STOOP, SQUAT])
def test_identical_lifts_and_lowers_are_each_found_and_give_the_rate(low):
    figures = ergoscope.assess(one_lift(low, 8), lift_load="12kg").summary["lifting"]
    assert [lift["kind"] for lift in figures["lifts"]] == ["lift", "lower"] * 8
    assert (figures["lifts_per_min"], figures["rate_source"]) == (5, "measured")
    rare = ergoscope.assess(one_lift(low, 8), lift_load="12kg", lifts_per_min=0.2).headlines["niosh"]
    assert figures["worst"]["lifting_index"] > 1.2 * rare.value


def test_a_one_handed_lift_to_the_side_is_found_and_is_never_green():
    reach = IDLE | {"trunk_side_bend": 40, "knee_flexion": 70, "left_arm_elevation": 50, "left_arm_plane": 90}
    found = lifts(moving([IDLE, IDLE, reach, IDLE, IDLE]), load="1kg")
    assert found
    assert all("one-handed" in lift["outside_scope"] and lift["severity"] >= 2 for lift in found)


@pytest.mark.parametrize("part", ["wrist", "ankle"])
def test_a_lift_with_a_hidden_part_is_never_green(part):
    seen, hidden = (lifts(one, load="1kg")[0] for one in (one_lift(), without(one_lift(), f"left_{part}")))
    assert (seen["verdict"], seen["geometry"]) == ("Within the design goal", "measured")
    assert (hidden["verdict"], hidden["geometry"]) == ("Not shown to be within the goal", "estimated")


def test_the_load_of_a_lift_applies_from_it_to_its_lower_in_every_method():
    none, held, always = (
        ergoscope.assess(one_lift(), **given) for given in ({}, {"lift_load": "15kg"}, {"load": "15kg"})
    )
    for name in ("reba", "rula", "owas"):
        assert held.headlines[name].value == always.headlines[name].value
        for time_s, like in ((0.5, none), (3.3, always), (5.5, always), (7.5, always), (11, none)):
            assert held.frames[name][round(20 * time_s)] == like.frames[name][round(20 * time_s)]
    assert held.headlines["niosh"].value == always.headlines["niosh"].value
    assert held.headlines["reba"].value > none.headlines["reba"].value


def test_a_load_entered_for_one_lift_reaches_the_posture_methods():
    own = ergoscope.assess(one_lift(), task={"lift": {"3.6": {"load": "15kg"}}})
    assert own.headlines == ergoscope.assess(one_lift(), lift_load="15kg").headlines
    assert "No load was entered" not in own._repr_html_()


def test_a_load_for_part_of_a_lift_counts_from_its_origin():
    part = ergoscope.assess(one_lift(), task={"span": [{"start": 4.2, "end": 6, "load": "15kg"}]}).summary
    whole = ergoscope.assess(one_lift(), load="15kg").summary
    assert (part["reba"]["score"], part["lifting"]["lifts"][0]) == (
        whole["reba"]["score"],
        whole["lifting"]["lifts"][0],
    )


@pytest.mark.parametrize("entry", [{"load_left": "1kg"}, {"shock": True}, {"one_leg": True}, {"sitting": True}])
def test_an_entry_can_put_a_lift_outside_the_equation(entry):
    given = entry if "load_left" in entry else entry | {"load": "1kg"}
    assert all(lift["outside_scope"] and lift["severity"] >= 2 for lift in lifts(one_lift(), **given))


@pytest.mark.parametrize(("end_s", "count", "unused"), [(3.7, 2, 0), (5, 1, 1)])
def test_a_lift_goes_only_with_all_its_time_and_its_entries_are_then_named(end_s, count, unused, tmp_path):
    study = load_study(ergoscope.assess(one_lift(), task={"lift": {"3.6": {"load": "9kg"}}}).save(tmp_path / "s"))
    left_out = Exclude(kind="exclude", start_s=3, end_s=end_s, person=1)
    handling = assess(study.recording, Entries(study.task, exclusions=[left_out])).job.handling
    assert (len(handling.lifts), len(handling.unused_s)) == (count, unused)


def test_a_lighter_span_does_not_cancel_the_load_of_each_lift():
    task = {"lift_load": "30kg", "span": [{"start": 0, "end": 12, "load": "8kg"}]}
    assert [lift["load"] for lift in lifts(one_lift(), task=task)] == [30, 30]


def test_one_lift_s_load_stays_out_of_the_next():
    found = lifts(packing_job(2)[0], task={"lift": {"3": {"load": "30kg"}}})
    assert [lift["load"] for lift in found] == [30, None, None, None]


def test_edits_that_lower_the_score_get_a_notice(tmp_path):
    study = load_study(ergoscope.assess(one_lift()).save(tmp_path / "s"))
    span = {"start_s": 1, "end_s": 11, "person": 1}
    unedited = assess(study.recording, Entries(study.task)).headlines["reba"].value
    upright = Override(kind="override", part="reba_trunk", score=1, reason="seen", **span)
    for words, edits in (
        ("overrides lower", {"overrides": [upright]}),
        ("time lowers", {"exclusions": [Exclude(kind="exclude", **span)]}),
    ):
        assert (
            f"{words} REBA from {unedited}" in notices(assess(study.recording, Entries(study.task, **edits)))[0].title
        )


def test_a_load_without_a_lift_applies_throughout_and_says_so():
    result = ergoscope.assess(body(trunk_flexion=40), lift_load="15kg")
    assert result.headlines["reba"] == ergoscope.assess(body(trunk_flexion=40), load="15kg").headlines["reba"]
    assert any("No lift is found" in words for words in result.notices)


def test_the_assessor_adds_a_lift_and_dismisses_another():
    shallow = moving([HOLDING, HOLDING, HOLDING | {"elbow_flexion": 115}, HOLDING | {"elbow_flexion": 115}])
    assert not lifts(shallow)
    (added,) = lifts(shallow, task={"lift": {"2": {"end": 3, "load": "9kg"}}})
    assert (added["start_s"], added["end_s"], added["load"]) == (2, 3, 9)
    assert [lift["kind"] for lift in lifts(one_lift(), task={"lift": {"3.6": {"dismissed": True}}})] == ["lower"]


@pytest.mark.parametrize(("entry", "words"), [({"load": "60kg"}, "load of 60 kg"), ({"push_pull": "900N"}, "of 900 N")])
def test_a_force_beyond_the_scales_governs(entry, words):
    result = ergoscope.assess(walking(seconds(5)), **entry)
    assert words in result.notices[0]
    assert result.summary["verdict"]["method"] == "force"
    assert "91.8" not in result._repr_html_()


@pytest.mark.parametrize("load_kg", [22.9, 23, 23.05, 23.2, 44.95, 69.05])
def test_a_printed_index_agrees_with_its_verdict(load_kg):
    ideal = {"reach": "25cm", "height": "75cm", "end_height": "100cm", "frequency": 0.1, "duration": "short"}
    (row,) = ergoscope.niosh(load=f"{load_kg}kg", **ideal)["tasks"]
    assert row["severity"] == (0 if row["lifting_index"] <= 1 else 3 if row["lifting_index"] <= 3 else 4)
    assert (row["severity"] == 0) == (load_kg <= 23)


def real(shared, clip, **entries):
    return ergoscope.assess(shared / f"data/comfi/video/{clip}.mp4", **entries)


@pytest.mark.parametrize("clip", ["StraightWalking", "Jumping", "SitToStand"])
def test_real_clips_without_a_lift(shared, clip):
    assert not real(shared, clip).summary["lifting"]["lifts"]


def test_a_real_lift_of_a_second_sets_the_headline(shared):
    result = real(shared, "Lifting", task={"span": [{"start": 2.5, "end": 6.6, "load": "12kg", "coupling": "poor"}]})
    assert [lift["kind"] for lift in result.summary["lifting"]["lifts"]] == ["lift", "lower"]
    assert result.headlines["reba"].value >= 10


def test_a_real_crouch_behind_a_box_is_high_and_its_lifts_are_not_green(shared):
    found = real(shared, "Picking", load="10kg").summary
    assert found["reba"]["score"] >= 9
    assert min(lift["severity"] for lift in found["lifting"]["lifts"]) >= 2
