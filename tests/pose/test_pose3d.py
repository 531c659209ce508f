import numpy as np
import pytest

from ergoscope.pose import pose3d
from ergoscope.pose.layout import LANDMARK
from ergoscope.pose.pose3d import estimate_3d
from ergoscope.risk.angles import joint_angles
from ergoscope.simulate.jobs import RELAXED, packing_job, walking
from tests.bodies import assess, body, seconds
from training.simulated_tracks import CENTRE, filmed


def track(take, yaw=60, **camera):
    return filmed(np.random.default_rng(yaw), take, yaw, **camera)[0]


@pytest.mark.parametrize("yaw", range(0, 360, 45))
def test_standing_straight_from_any_side(yaw):
    skeleton = estimate_3d(track(body(seconds(3), **RELAXED), yaw), CENTRE)
    angles = joint_angles(skeleton)
    assert np.abs(angles["trunk_flexion"]).mean() < 5
    assert max(angles["left_knee_flexion"].mean(), angles["right_knee_flexion"].mean()) < 15
    assert assess(skeleton).job_score("reba") <= 2


@pytest.mark.parametrize("camera", [{}, {"down_deg": 45}, {"roll_deg": 25}])
def test_gravity_does_not_follow_the_camera(camera):
    job = packing_job(1, rate_hz=15)[0]
    found, truth = (joint_angles(s)["trunk_flexion"] for s in (estimate_3d(track(job, **camera), CENTRE), job))
    assert np.abs(found - truth).mean() < 6


def test_the_rest_of_the_worksheet():
    def share(take, line):
        return np.mean([assess(estimate_3d(track(take, yaw), CENTRE)).score(line) for yaw in range(20, 360, 20)])

    assert share(body(seconds(2), neck_flexion=30), "reba_neck_position") > 1.8
    assert share(body(seconds(2), trunk_twist=45), "reba_trunk_turned") > 0.8
    assert max(share(walking(seconds(3)), line) for line in ("reba_trunk_turned", "reba_neck_turned")) < 0.05


def test_a_photo_with_hidden_legs_leaves_legs_and_wrists_unknown():
    photo = track(body(np.zeros(1), trunk_flexion=45), 10)
    photo.visibility[:, LANDMARK["left_knee"] :] = 0.1
    skeleton = estimate_3d(photo, CENTRE)
    angles = joint_angles(skeleton)
    assert angles["trunk_flexion"][0] == pytest.approx(45, abs=12)
    assert np.isnan([angles["left_knee_flexion"], angles["right_wrist_flexion"]]).all()
    assert np.isfinite(skeleton.joint("left_ankle")).all()


def test_causal_estimation_never_looks_ahead():
    whole = track(packing_job(1, rate_hz=15)[0])
    early, late = (estimate_3d(part, CENTRE, causal=True) for part in (whole.take(slice(100)), whole))
    np.testing.assert_allclose(early.position_m, late.position_m[:100], atol=1e-3)


@pytest.mark.parametrize("stature_m", [1.55, 1.9])
def test_heights_are_metres_above_the_floor(stature_m):
    skeleton = estimate_3d(track(body(seconds(2), **RELAXED)), CENTRE, stature_m)
    assert skeleton.middle("shoulder")[:, 2].mean() == pytest.approx(0.82 * stature_m, abs=0.04)


def test_the_weights_are_small():
    assert pose3d.WEIGHTS.stat().st_size <= 5e6
