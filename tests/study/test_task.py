import re

import numpy as np
import pytest

from ergoscope import InputError
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.pipeline.entries import task_text
from ergoscope.study.task_file import blank_task, parse_task


def test_a_span_wins_over_an_action_and_an_action_over_the_job():
    task = parse_task("""
        [Conditions]
        Load_Left = "1 kg"
        [action.Box]
        load = "22 lb"
        [[span]]
        start = "0:03"
        end = 4
        load = "2,5kg"
    """)
    entries = task.per_frame(np.arange(5.0), Timeline.of([Segment(2, 5, "box / lift")]))
    np.testing.assert_allclose(entries["load"], [np.nan, np.nan, 9.98, 2.5, 9.98], atol=0.01)
    np.testing.assert_equal(entries["load_left"], [1, 1, np.nan, np.nan, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[conditions]\nload = 12", "conditions › load: “12” is not a number with a unit"),
        ("[conditions]\nlaod = '1kg'", "laod” is not a known setting"),
        ("[conditions]\nload = 12 kg", "line 2"),
        ("[conditions]\ncoupling = 'fine'", "not “fine”"),
        ("[[span]]\nstart = 5\nend = 2", "span › 1: end must come after start"),
        ("[thresholds]\ntwist = 5", "twist_deg"),
        ("a = " + "[" * 5000, "not a valid task file"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_task(text)


def test_options_join_the_file_and_keep_its_comments():
    text = task_text(None, load="12kg", preset="parsa2019")
    assert (parse_task(text).conditions.load, parse_task(text).preset) == (12, "parsa2019")
    (line,) = set(blank_task().splitlines()[5:]) - set(text.splitlines())
    assert text.splitlines()[blank_task().splitlines().index(line)].split("#")[0].strip() == 'load = "12kg"'


def test_every_example_in_the_blank_file_can_be_entered():
    lines = [re.sub(r"^# (?=\[|\w+ = )", "", line) for line in blank_task().splitlines()]
    task = parse_task("\n".join(line for line in lines if not line.startswith("load_")))
    assert (task.conditions.load, task.section("lifting").units, task.section("lift")[6].origin_reach) == (
        12,
        "us",
        0.4,
    )


def test_a_dictionary_gives_the_same_task_as_a_file():
    given = {
        "Load": "1 kg",
        "job": {"hours_per_day": np.float32(6), "name": None},
        "action": {"lift box": {"load": "26 lb"}},
        "span": [{"start": "0:05", "end": 7, "coupling": "poor"}],
        "lift": {6.5: {"origin_reach": "40 cm"}},
        "thresholds": {"twist_deg": 15},
    }
    assert parse_task(task_text(given, lifts_per_min=2)) == parse_task("""
        job.hours_per_day = 6
        conditions.load = "1 kg"
        action."lift box".load = "26 lb"
        span = [{start = 5, end = 7, coupling = "poor"}]
        lift."6.5".origin_reach = "40 cm"
        lifting.lifts_per_min = 2
        thresholds.twist_deg = 15
    """)
