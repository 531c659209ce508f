from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ergoscope
from ergoscope.data.skeleton import ANGLES
from tests.bodies import SEATED, assess, body, without

SETTLED = "shock = false\narms_supported = false\nheld_still = false\nrepeated = false\ntrunk_supported = false\n"


def line(name, task="", **controls):
    return assess(body(**controls), "[conditions]\n" + task).sheet[name][:3, 0].tolist()


@pytest.mark.parametrize(
    ("control", "name", "scores"),
    [
        ("trunk_flexion", "reba_trunk", {-21: 3, -20: 2, -5: 1, 5: 1, 6: 2, 20: 2, 21: 3, 60: 3, 61: 4}),
        ("trunk_flexion", "rula_trunk", {-30: 2, 5: 1, 20: 2, 60: 3, 61: 4}),
        ("neck_flexion", "reba_neck", {-6: 2, -5: 1, 20: 1, 21: 2}),
        ("neck_flexion", "rula_neck", {-6: 4, 10: 1, 20: 2, 21: 3}),
        ("arm_elevation", "reba_left_upper_arm", {-21: 2, -20: 1, 20: 1, 45: 2, 90: 3, 91: 4}),
        ("elbow_flexion", "reba_right_lower_arm", {59: 2, 60: 1, 100: 1, 101: 2}),
        ("knee_flexion", "reba_legs", {29: 1, 30: 2, 60: 2, 61: 3}),
        ("wrist_flexion", "reba_left_wrist", {-16: 2, -15: 1, 15: 1, 16: 2}),
        ("wrist_flexion", "rula_left_wrist", {-16: 3, -15: 2, 5: 1, 15: 2, 16: 3}),
        ("trunk_twist", "reba_trunk", {10: 1, -11: 2}),
    ],
)
def test_bands_and_their_edges(control, name, scores):
    assert {angle: line(name, **{control: angle})[0] for angle in scores} == scores


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("reba_load", {4.9: 0, 5: 1, 10: 1, 10.1: 2}),
        ("rula_body_force", {1.9: 0, 2: 1, 10: 1, 11: 3}),
        ("owas_load", {9: 1, 10: 2, 20: 2, 21: 3}),
    ],
)
def test_load_bands(name, scores):
    assert {kg: line(name, f'load = "{kg} kg"')[0] for kg in scores} == scores


def test_loads_per_hand_add_up_for_the_body_only():
    task = 'load_left = "1 kg"\nload_right = "9.5 kg"'
    assert [line(name, task)[0] for name in ("rula_left_force", "rula_right_force", "rula_body_force")] == [0, 1, 3]


def test_twist_and_side_bend_count_once_in_reba_and_twice_in_rula():
    both = {"trunk_twist": 30, "trunk_side_bend": 20}
    assert (line("reba_trunk", **both)[0], line("rula_trunk", **both)[0]) == (2, 3)


def test_a_supported_neutral_arm_still_scores_one():
    assert line("reba_left_upper_arm", "arms_supported = true") == [1, 1, 1]


def test_each_arm_is_scored_whole():
    uneven = {"left_arm_elevation": 100, "right_elbow_flexion": 10, "right_wrist_flexion": 40}
    assert [line(f"reba_{side}_table_b", **uneven)[0] for side in ("left", "right")] == [4, 2]


def test_sitting_has_no_knee_points_and_a_squat_has():
    assert (line("reba_legs", **SEATED)[0], line("owas_legs", **SEATED)[0]) == (1, 1)
    squat = {"knee_flexion": 110, "leg_forward": 18, "trunk_flexion": 45}
    assert (line("reba_legs", **squat)[0], line("owas_legs", **squat)[0]) == (3, 4)


def test_kneeling_and_one_leg():
    assert line("owas_legs", knee_flexion=95, leg_forward=-45, foot_pitch=90)[0] == 6
    raised = {"left_knee_flexion": 90, "left_leg_forward": 20}
    assert [line(name, **raised)[0] for name in ("reba_legs", "rula_legs", "owas_legs")] == [2, 2, 3]


def test_unknown_is_not_zero():
    assert line("reba") == [1, 1, 6]
    assert line("reba", SETTLED + 'load = "0 kg"\ncoupling = "good"') == [1, 1, 1]
    assert assess(without(body(), "knee", "ankle")).sheet["reba_legs"][:3, 0].tolist() == [1, 1, 4]


def with_error(error_deg, **controls):
    skeleton = body(**controls)
    return assess(replace(skeleton, angle_error_deg=np.full((len(skeleton), len(ANGLES)), error_deg)))


def test_an_uncertain_angle_widens_the_range():
    assert with_error(4.0, trunk_flexion=57).sheet["reba_trunk"][:, 0].tolist() == [3, 3, 4, 3, 3]
    assert with_error(6.0, trunk_flexion=57).sheet["reba_trunk"][:, 0].tolist() == [3, 3, 4, 3, 4]


def test_a_level_gaze_within_its_noise_is_not_extension():
    assert [with_error(5.0, neck_flexion=angle).score("rula_neck")[0] for angle in (-6, -20)] == [1, 4]


@given(st.floats(-30, 90), st.floats(0, 150), st.floats(0, 100), st.floats(0, 30), st.sampled_from(["good", "poor"]))
def test_the_range_holds_whatever_the_unknowns_turn_out_to_be(trunk, arm, knee, kg, coupling):
    controls = {"trunk_flexion": trunk, "arm_elevation": arm, "knee_flexion": knee, "wrist_flexion": trunk}
    vague = assess(without(body(**controls), "ankle", "left_elbow", "hand", "index"))
    full = assess(body(**controls), f'[conditions]\nload = "{kg:.2f} kg"\ncoupling = "{coupling}"')
    for method in ("reba", "rula", "owas"):
        assert vague.sheet[method][1, 0] <= full.sheet[method][0, 0] <= vague.sheet[method][2, 0]


def test_the_papers_preset():
    twisted = body(trunk_twist=15, arm_elevation=35, arm_plane=90)
    lines = ("reba_neck", "reba_left_upper_arm")
    assert [assess(twisted).score(name)[0] for name in lines] == [1, 2]
    assert [assess(twisted, 'preset = "parsa2019"').score(name)[0] for name in lines] == [2, 3]


def test_advice_comes_from_rescoring():
    best = ergoscope.assess(body(trunk_flexion=70, neck_flexion=25), load="6 kg").summary["corrections"][0]
    upright = assess(body(neck_flexion=25), '[conditions]\nload = "6 kg"')
    assert (best["part"], best["job_score"]) == ("trunk", upright.job_score("reba"))
    reaching = ergoscope.assess(body(arm_elevation=120)).summary
    assert (reaching["driving_part"], reaching["questions"][0]["entry"]) == ("upper_arm", "load")
