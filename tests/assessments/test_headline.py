"""Properties of a job's headline, on seeded random jobs."""

import numpy as np
import pytest

import ergoscope
from ergoscope.data.skeleton import JOINTS, Skeleton
from ergoscope.simulate.jobs import walking
from tests.bodies import SEATED, assess, body, seconds, without

METHODS = ("reba", "rula", "owas")
QUIET = "[conditions]\nheld_still = false\nrepeated = false\nrapid_change = false"
STRAINS = [{"trunk_flexion": 75}, {"arm_elevation": 120}, {"trunk_flexion": 40, "knee_flexion": 80}]


def during(frames, strain, time_s):
    rest = {"arm_elevation": 5}
    return body(time_s, **{name: np.where(frames, value, rest.get(name, 0)) for name, value in strain.items()})


def random_job(seed):
    """Jerky movement at any rate, with gaps, a glitch now and then, and sometimes hidden limbs."""
    rng = np.random.default_rng(seed)
    time_s = seconds(20, rng.choice([5, 15, 30, 60]))
    time_s = time_s[(time_s < 8) | (time_s > 8 + rng.choice([0, 3]))]
    most = {"trunk_flexion": 90, "trunk_twist": 30, "neck_flexion": 40, "arm_elevation": 130, "knee_flexion": 90}
    knots = np.cumsum(rng.uniform(0.05, 1.5, 60))
    controls = {
        name: np.interp(time_s, knots, top * rng.random(60) ** 2) + top * (rng.random(len(time_s)) < 0.02)
        for name, top in most.items()
    }
    skeleton = body(time_s, **controls)
    return without(skeleton, "knee", "ankle") if seed % 3 == 0 else skeleton


@pytest.mark.parametrize("rate", [10, 15, 30, 120])
@pytest.mark.parametrize("strain", STRAINS)
def test_a_posture_of_a_third_of_a_second_counts_as_a_held_one(rate, strain):
    time_s, start_s = seconds(12, rate), np.random.default_rng(rate).uniform(2, 6)
    brief, held = (
        assess(during((time_s >= start_s) & (time_s < start_s + length_s), strain, time_s), QUIET)
        for length_s in (0.3, 3)
    )
    assert [brief.job_score(name) for name in METHODS] == [held.job_score(name) for name in METHODS]
    assert brief.job_score("reba") > 1


@pytest.mark.parametrize("rate", [10, 15, 30])
@pytest.mark.parametrize("strain", STRAINS)
def test_glitches_of_one_or_two_frames_never_count(rate, strain):
    time_s, rng = seconds(120, rate), np.random.default_rng(rate)
    starts = np.cumsum(rng.integers(2 * rate, 4 * rate, 28))
    glitched = np.isin(np.arange(len(time_s)), [*starts, *(starts[::2] + 1)])
    faulty, calm = (assess(during(frames, strain, time_s), QUIET) for frames in (glitched, glitched & False))
    assert all(np.array_equal(faulty.score(name), calm.score(name)) for name in METHODS)


def test_glitches_add_up_to_nothing_in_eight_hours():
    time_s, pair = seconds(8 * 3600, 10), body(np.arange(2.0), trunk_flexion=np.array([0, 80]))
    bent = (np.arange(len(time_s)) % 97 > 94).astype(int)
    shift = Skeleton(time_s, pair.position_m[bent], pair.confidence[bent])
    job = assess(shift, "[conditions]\nheld_still = false")
    assert job.job_score("reba") == 1


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_comes_from_the_same_scores(seed):
    result = ergoscope.assess(random_job(seed), load=f"{seed}kg", hours_per_day=8)
    summary, frames = result.summary, result.frames
    for name in METHODS:
        own = summary[name]
        assert own["min"] <= own["low"] <= own["score"] <= own["high"] <= own["max"]
        assert own["score"] == frames[name].max() == max(one[name]["score"] for one in summary["postures"])
        reached = [level for level in own["exposure"] if level["minutes_per_hour"]]
        assert reached[-1]["name"] == own["level"]["name"]
        assert sum(level["minutes_per_hour"] for level in reached) == pytest.approx(60, abs=0.03)
        assert own["worst"]["count"] >= 1
    steps = [row for row in summary["actions"] if row["reba"]]
    assert max(row["reba"] for row in steps) == summary["reba"]["score"]
    for row in steps:
        assert row["reba"] >= row["reba_median"]
        assert row["high_or_worse"] <= row["medium_or_worse"] <= row["minutes_per_hour"]
    assert all(one["job_score"] < summary["reba"]["score"] for one in summary["corrections"])
    assert summary["verdict"]["severity"] == max(one.severity for one in result.headlines.values())


@pytest.mark.parametrize("seed", range(4))
def test_a_question_gives_the_score_that_its_answer_does(seed):
    skeleton = random_job(seed)
    answers = {"load": "10kg", "coupling": "poor", "shock": True, "repeated": True, "held_still": True}
    asked = [one for one in ergoscope.assess(skeleton).summary["questions"] if one["entry"] in answers]
    assert asked
    for one in asked:
        assert (
            ergoscope.assess(skeleton, **{one["entry"]: answers[one["entry"]]}).headlines["reba"].value == one["score"]
        )


def test_a_load_that_is_not_entered_is_always_asked_about():
    asked = ergoscope.assess(body()).summary["questions"][0]
    assert (asked["entry"], asked["score"]) == ("load", 1)


def test_hidden_legs_are_scored_from_their_estimate():
    crouch = {"trunk_flexion": 50, "knee_flexion": 100}
    seen, hidden = ergoscope.assess(body(**crouch)), ergoscope.assess(without(body(**crouch), "knee", "ankle"))
    assert hidden.headlines["reba"].value == seen.headlines["reba"].value
    assert {row["key"]: row["status"] for row in hidden.summary["inputs"]}["legs"] == "estimated"


def test_a_part_without_an_estimate_is_named_beside_the_headline():
    skeleton = body(trunk_flexion=50)
    lost = [name.endswith(("knee", "ankle", "heel", "toe")) for name in JOINTS]
    skeleton.confidence[:, lost], skeleton.position_m[:, lost] = 0, np.nan
    result = ergoscope.assess(skeleton)
    assert not result.summary["body_parts"]["legs"]["score"]
    assert "Not seen, and assumed: legs" in result._repr_html_()


def test_a_held_half_squat_is_no_seat_and_a_seat_is_one():
    time_s = seconds(10)
    squat, seated = body(time_s, knee_flexion=70, trunk_flexion=30), body(time_s, **SEATED)
    assert [assess(one).findings.posture.sign["sitting"].max() for one in (squat, seated)] == [0, 1]


def test_advice_follows_the_posture():
    def advice(skeleton):
        summary = ergoscope.assess(skeleton).summary
        return summary["driving_part"], " ".join(one["advice"] for one in summary["corrections"])

    part, words = advice(body(arm_elevation=150, elbow_flexion=20, trunk_flexion=7, neck_flexion=-25))
    assert (part, "lower the work" in words, "raise the work" in words) == ("upper_arm", True, False)
    assert advice(walking(seconds(10))) == (None, "")
    assert "raise the work" in advice(body(trunk_flexion=70))[1]


def test_a_short_clip_is_said_not_to_stand_for_a_day():
    notices = [" ".join(ergoscope.assess(body(seconds(length_s, 2))).notices) for length_s in (20, 700)]
    assert ["too short to stand for a day" in words for words in notices] == [True, False]


@pytest.mark.parametrize(("bend", "said"), [(10, False), (45, True)])
def test_losing_the_worker_in_a_bend_is_said(bend, said):
    skeleton = body(seconds(10), trunk_flexion=bend)
    skeleton.confidence[80:110] = 0
    assert any("lost from view in a bend" in words for words in ergoscope.assess(skeleton).notices) == said
