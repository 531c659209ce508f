import csv
import json

import pytest
from ergoscope.risk.niosh import SYSTEMS, LiftTask, Place, composite_index, frequency_multiplier

import ergoscope
from ergoscope.risk.lifts import find_lifts
from ergoscope.risk.posture import measure
from ergoscope.simulate.jobs import packing_job, walking
from tests.bodies import seconds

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


def test_every_frequency_multiplier(shared):
    for row in csv.DictReader((shared / "methods/niosh_frequency_multiplier.csv").read_text().splitlines()):
        assert frequency_multiplier(float(row["lifts_per_min"]), row["duration"], "above" in row["vertical"]) == float(
            row["value"]
        )


def test_worked_examples(shared):
    examples = json.loads((shared / "methods/worked_examples.json").read_text())
    examples = [
        one for one in (examples if isinstance(examples, list) else examples["examples"]) if "RWL" in one["expected"]
    ]
    assert len(examples) == 6
    for example in examples:
        given, expected = example["inputs"], example["recomputed"]["RWL_full_precision"]
        typed = {
            f"{end}{name}": f"{given[key][n]} in"
            for n, end in enumerate(("", "end_"))
            for name, key in (("reach", "H"), ("height", "V"))
        }
        typed |= {
            "load": f"{given['load']} lb",
            "asymmetry": given["A"][0],
            "end_asymmetry": given["A"][1],
            "frequency": given["lifts_per_min"],
        }
        typed |= {name: given[name] for name in ("duration", "coupling")}
        assert (limit(**typed)["weight_limit"], limit(**typed, control=len(expected) > 1)["weight_limit"]) == (
            expected[0],
            min(expected),
        )


def test_limits_are_inclusive_and_zero_has_no_index():
    assert (limit()["weight_limit"], limit()["lifting_index"]) == (23, 1)
    assert [limit(reach=reach)["HM"] for reach in ("10cm", "63cm", "64cm")] == [1, 0.397, 0]
    assert limit(frequency=2.5)["FM"] == 0.895
    assert (limit(asymmetry=136)["lifting_index"], limit(frequency=16)["verdict"]) == (None, "No load is acceptable")


def test_the_composite_index_of_the_manual():
    def task(load_lb, rate, independent_lb):
        return LiftTask(
            Place(0.254 * 51 / independent_lb / 2, 0.762), Place(0.254, 0.762), load_lb * 0.45359237 * 2, rate
        )

    assert composite_index([task(10, 4, 15), task(30, 1, 20), task(20, 2, 20)], SYSTEMS["us"]) == pytest.approx(
        1.863, abs=0.002
    )


def test_lifts_are_found_and_walking_has_none():
    skeleton = packing_job(2)[0]
    lifts = find_lifts(skeleton, measure(skeleton))
    assert [
        value for lift in lifts for value in (lift.origin.vertical_m, lift.destination.vertical_m)
    ] == pytest.approx([0.4, 1.1, 1.15, 1.62] * 2, abs=0.1)
    stroll = walking(seconds(10))
    assert not find_lifts(stroll, measure(stroll))


@pytest.mark.parametrize(
    ("clip", "found"), [("Lifting", True), ("StraightWalking", False), ("Jumping", False), ("SitToStand", False)]
)
def test_lifts_in_real_clips(shared, tmp_path, clip, found):
    assert (
        bool(
            ergoscope.analyze(shared / f"data/comfi/video/{clip}.mp4", tmp_path / "s", video=False)["lifting"]["lifts"]
        )
        == found
    )
