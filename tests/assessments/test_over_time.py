import numpy as np
import pytest

from ergoscope.assessments.methods.reba import REBA
from ergoscope.risk.cycles import turning_points
from ergoscope.risk.posture import measure
from ergoscope.simulate.jobs import walking
from tests.bodies import assess, body, seconds


def bends(time_s, at_s, width_s):
    return np.max([np.interp(np.abs(time_s - at), [width_s / 2, width_s / 2 + 0.8], [80, 0]) for at in at_s], axis=0)


def test_brief_deep_lifts_set_the_level_of_a_mostly_upright_job():
    time_s = seconds(120)
    job = assess(body(time_s, trunk_flexion=bends(time_s, (20, 50, 80, 110), 0.2)), '[conditions]\nload = "12 kg"')
    assert np.median(job.score("reba")) == 2
    assert job.job_score("reba") == job.score("reba").max() == 4
    minutes = REBA.minutes_per_hour(job.score("reba"), job.duration_s)
    assert minutes.sum() == pytest.approx(60)
    assert minutes[2] == pytest.approx(60 * 4 * 0.6 / 120, abs=0.15)


@pytest.mark.parametrize(("per_minute", "length_s", "found"), [(60, 5, 1), (5, 90, 1), (3, 120, 0), (20, 6, np.nan)])
def test_repetition_is_a_rate_from_three_cycles(per_minute, length_s, found):
    time_s = seconds(length_s)
    repeated = measure(body(time_s, elbow_flexion=70 - 20 * np.cos(time_s * per_minute * np.pi / 30))).sign
    np.testing.assert_equal(np.median(repeated["arms_repeated"]), found)


def test_walking_is_not_repetition_and_has_no_leg_points():
    job = assess(walking(seconds(50), 40))
    assert job.findings.posture.sign["walking"].mean() > 0.97
    assert (job.score("reba_activity").max(), np.median(job.score("reba_legs")), job.job_score("reba")) == (0, 1, 1)


def test_holds():
    def held(length_s, start_s, end_s):
        time_s = seconds(length_s, 5)
        stoop = np.where((time_s >= start_s) & (time_s < end_s), 45, 10 * np.sin(time_s))
        return measure(body(time_s, trunk_flexion=stoop)).sign["body_held"][5 * (start_s + end_s) // 2]

    np.testing.assert_equal(
        [held(90, 10, 75), held(90, 10, 60), held(20, 0, 20), held(40, 25, 40)], [1, 0, np.nan, np.nan]
    )


def test_a_gap_is_not_scored_time():
    time_s = np.r_[seconds(2), 60 + seconds(2)]
    assert assess(body(time_s)).duration_s.sum() == pytest.approx(4)


def test_noise_adds_no_turning_point_to_a_long_signal():
    wave = 20 * np.sin(np.arange(6000) * 2 * np.pi / 200)
    points = turning_points(wave + np.random.default_rng(0).uniform(-3, 3, len(wave)), 25)
    assert len(points) == 60
    assert np.abs(points - np.arange(50, 6000, 100)).max() < 25
