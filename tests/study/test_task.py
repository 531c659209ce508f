import numpy as np
import pytest

from ergoscope import InputError
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.study.task import blank_task, parse_task, with_settings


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
    entries = task.entries(np.arange(5.0), Timeline.of([Segment(2, 5, "box / lift")]))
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
    text = with_settings(blank_task(), {"conditions": {"load": "12kg"}, "": {"preset": "parsa2019"}})
    assert (parse_task(text).conditions.load, parse_task(text).preset) == (12, "parsa2019")
    assert set(blank_task().splitlines()[5:]) <= set(text.splitlines())
