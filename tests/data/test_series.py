import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ergoscope.data.arrays import known_mean
from ergoscope.data.series import cover, nearest, runs, smooth, window_mean
from ergoscope.data.timeline import Timeline


@given(st.lists(st.booleans(), min_size=1, max_size=50))
def test_runs_cover_their_mask(values):
    mask = np.array(values)
    assert (cover(*runs(mask, np.arange(len(mask)) / 10), len(mask)) == mask).all()


@given(st.integers(1, 3000), st.floats(0, 0.9), st.integers(0, 99))
def test_window_means_and_nearest_samples_equal_a_plain_search(count, unknown, seed):
    rng = np.random.default_rng(seed)
    time_s = np.cumsum(rng.uniform(0.01, 0.2, count))
    values = np.where(rng.random((count, 3, 2)) < unknown, np.nan, rng.random((count, 3, 2)))
    at, wanted_s = rng.integers(count), rng.uniform(-1, time_s[-1] + 1)
    inside = (time_s >= time_s[at] - 0.3) & (time_s <= time_s[at] + 0.1)
    np.testing.assert_allclose(window_mean(values, time_s, 0.3, 0.1)[at], known_mean(values[inside], 0), atol=1e-9)
    assert nearest(time_s, np.array(wanted_s)) == np.abs(time_s - wanted_s).argmin()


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
