import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ergoscope.data.series import cover, runs, smooth
from ergoscope.data.timeline import Timeline


@given(st.lists(st.booleans(), min_size=1, max_size=50))
def test_runs_cover_their_mask(values):
    mask = np.array(values)
    assert (cover(*runs(mask, np.arange(len(mask)) / 10), len(mask)) == mask).all()


def test_smoothing_removes_noise_and_keeps_a_peak():
    time_s = np.arange(120) / 30
    peak = 80 * np.exp(-(((time_s - 2) / 0.3) ** 2))
    noise = np.random.default_rng(0).normal(0, 2, 120)
    assert smooth(peak, time_s, 0.07).max() > 79
    assert smooth(noise, time_s, 0.07).std() < 0.6 * noise.std()


@given(st.lists(st.sampled_from(["a", "b", ""]), min_size=1, max_size=40))
def test_a_timeline_gives_back_its_frames(labels):
    time_s = np.arange(len(labels)) / 7
    assert Timeline.from_frames(time_s, np.array(labels)).label_at(time_s).tolist() == labels
