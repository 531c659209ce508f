from itertools import product

import pytest

import ergoscope
from ergoscope.assessments.methods.niosh.equation import SYSTEMS, LiftTask, composite_index, frequency_multiplier
from ergoscope.risk.hands import Place
from tests.assessments import published

IDEAL = {
    "load": "23kg",
    "reach": "25cm",
    "height": "75cm",
    "end_height": "100cm",
    "frequency": 0.1,
    "duration": "short",
}


def limit(**changes):
    return ergoscope.niosh(**IDEAL | changes)["tasks"][0]


@pytest.mark.parametrize(("rate", "row"), published.FREQUENCY_MULTIPLIERS.items())
def test_every_frequency_multiplier(rate, row):
    columns = product(("short", "moderate", "long"), (False, True))
    assert tuple(frequency_multiplier(rate, *column) for column in columns) == row


@pytest.mark.parametrize(("coupling", "row"), published.COUPLING_MULTIPLIERS.items())
def test_every_coupling_multiplier(coupling, row):
    assert tuple(limit(coupling=coupling, height=height)["CM"] for height in ("74cm", "75cm")) == row


@pytest.mark.parametrize(("load", "h", "v", "a", "rate", "coupling", "printed", "exact"), published.LIFTS)
def test_worked_examples(load, h, v, a, rate, coupling, printed, exact):
    typed = {"load": f"{load} lb", "frequency": rate, "coupling": coupling, "asymmetry": a[0], "end_asymmetry": a[1]}
    typed |= {name: f"{inches} in" for name, inches in zip(("reach", "end_reach", "height", "end_height"), h + v)}
    found = [limit(**typed, control=control)["weight_limit"] for control in (False, len(exact) > 1)]
    assert found == [exact[0], min(exact)]
    assert found == pytest.approx([printed[0], min(printed)], abs=0.4)


def test_limits_are_inclusive_and_zero_has_no_index():
    assert (limit()["weight_limit"], limit()["lifting_index"]) == (23, 1)
    assert [limit(reach=reach)["HM"] for reach in ("10cm", "63cm", "64cm")] == [1, 0.397, 0]
    assert limit(frequency=2.5)["FM"] == 0.895
    assert (limit(asymmetry=136)["lifting_index"], limit(frequency=16)["verdict"]) == (None, "Not safe at any weight")


def test_the_composite_index_of_the_manual():
    def task(load_lb, rate, independent_lb):
        return LiftTask(
            Place(0.254 * 51 / independent_lb / 2, 0.762), Place(0.254, 0.762), load_lb * 0.45359237 * 2, rate
        )

    assert composite_index([task(10, 4, 15), task(30, 1, 20), task(20, 2, 20)], SYSTEMS["us"]) == pytest.approx(
        1.863, abs=0.002
    )
