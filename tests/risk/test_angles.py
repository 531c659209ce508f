import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ergoscope.risk.angles import joint_angles
from tests.bodies import body, without


@pytest.mark.parametrize("heading", [0, 77, 180, -100])
@pytest.mark.parametrize(
    ("controls", "angle", "expected"),
    [
        *(({name: value}, name, value) for name in ("trunk_flexion", "neck_flexion") for value in (40, -25)),
        *(
            ({f"{part}_{motion}": v}, f"{part}_{motion}", v)
            for part in ("trunk", "neck")
            for motion in ("twist", "side_bend")
            for v in (30, -20)
        ),
        ({"trunk_flexion": 110}, "trunk_flexion", 110),
        ({"trunk_flexion": 60, "trunk_twist": 30}, "trunk_twist", 30),
        ({"trunk_flexion": 60}, "neck_flexion", 0),
        ({"trunk_flexion": 60, "arm_elevation": 70}, "left_upper_arm_flexion", 70),
        ({"arm_elevation": 30, "arm_plane": 180}, "right_upper_arm_flexion", -30),
        ({"arm_elevation": 70, "arm_plane": 90}, "right_upper_arm_abduction", 70),
        ({"elbow_flexion": 100}, "left_elbow_flexion", 100),
        ({"knee_flexion": 45}, "right_knee_flexion", 45),
        *(
            ({name: v}, f"{side}_{name}", v)
            for name in ("wrist_flexion", "wrist_deviation", "forearm_rotation")
            for side in ("left", "right")
            for v in (35, -20)
        ),
    ],
)
def test_signed_angles_whichever_way_the_person_faces(heading, controls, angle, expected):
    assert joint_angles(body(heading=heading, **controls))[angle][0] == pytest.approx(expected, abs=0.1)


@given(st.lists(st.floats(-50, 50), min_size=5, max_size=5), st.floats(-180, 180))
def test_turning_and_moving_change_no_angle(values, heading):
    controls = dict(zip(("trunk_flexion", "trunk_twist", "neck_flexion", "arm_plane", "wrist_flexion"), values))
    here, there = (joint_angles(body(**controls, heading=turn, travel_x=turn / 50)) for turn in (0, heading))
    np.testing.assert_allclose(list(here.values()), list(there.values()), atol=0.1)


def test_a_hidden_joint_makes_only_its_angles_unknown():
    angles = joint_angles(without(body(), "left_ankle"))
    assert [name for name, values in angles.items() if np.isnan(values[0])] == ["left_knee_flexion"]
