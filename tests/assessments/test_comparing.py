import numpy as np
import pytest
from scipy.stats import ttest_ind

import ergoscope
from ergoscope.assessments.changes import margin_between
from tests.bodies import body, seconds, without
from tests.documents import html_text
from tests.lifting import STOOP, one_lift


@pytest.fixture
def compare(tmp_path):
    def run(before, after, **what_if):
        found = ergoscope.compare(before, after, tmp_path / "change.html", overwrite=True, **what_if)
        return found | {"text": html_text(tmp_path / "change.html")}

    return run


def lifting(load=None, low=STOOP, **entries):
    return ergoscope.assess(one_lift(low, 3), lift_load=load, **entries)


def test_one_recording_has_no_sampling_noise(compare):
    heavy = lifting("15kg")
    assert [compare(heavy, heavy, load=load)["verdict"] for load in ("14kg", "15kg", "16kg")] == [
        "better",
        "same",
        "worse",
    ]


def test_two_recordings_differ_only_beyond_their_noise(compare):
    heavy, again = lifting("15kg"), STOOP | {"trunk_flexion": 72}
    assert [compare(heavy, lifting(load, again))["verdict"] for load in ("15kg", "6kg")] == ["same", "better"]


def test_entered_against_assumed_is_not_comparable_and_is_said_first(compare):
    found = compare(lifting("15kg"), lifting())
    assert (found["verdict"], found["cycles"]["verdict"]) == ("not comparable", "unknown")
    assert "Load or force is known before, but only assumed after" in found["text"][:250]
    assert "better" not in found["text"]


def test_dismissing_a_lift_is_no_improvement(compare):
    found = compare(lifting("15kg"), lifting("15kg", task={"lift": {"3.6": {"dismissed": True}}}))
    assert found["verdict"] == "not comparable"
    assert ("Dismissed lifts", "0", "1") in found["assumptions"]


def test_one_worse_figure_outweighs_a_better_one(compare):
    found = compare(lifting("12kg", lifts_per_min=1), lifting("9kg", lifts_per_min=12))
    assert {change["verdict"] for change in found["changes"]} >= {"better", "worse"}
    assert found["verdict"] == "worse"


def test_a_force_beyond_the_scales_is_compared(compare):
    assert compare(*(ergoscope.assess(body(), load=load) for load in ("30kg", "60kg")))["verdict"] == "worse"


def test_a_lift_height_only_raises_lifts(compare):
    job = lifting("15kg")
    assert [compare(job, job, lift_height=height)["verdict"] for height in ("5cm", "75cm")] == ["same", "better"]


def test_a_share_of_the_time_says_what_it_is_of(compare):
    partly = body(seconds(10))
    partly.confidence[30:] = without(body(seconds(10)), "head", "head_top", "head_front").confidence[30:]
    found = compare(ergoscope.assess(body(seconds(10))), ergoscope.assess(partly))
    assert ("Neck", "measured", "estimated, known for 15% of the time") in found["assumptions"]


@pytest.mark.parametrize("seed", range(3))
def test_the_margin_is_welchs(seed):
    rng = np.random.default_rng(seed)
    before, after = rng.uniform(0, 30, 4), rng.uniform(0, 60, 9)
    low, high = ttest_ind(after, before, equal_var=False).confidence_interval()
    assert margin_between(before.tolist(), after.tolist()) == pytest.approx((high - low) / 2, abs=0.01)
