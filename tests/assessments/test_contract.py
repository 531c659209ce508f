"""What every method has to keep to."""

import json
from dataclasses import asdict

import pytest

from ergoscope.assessments.assessment import assess
from ergoscope.assessments.entries import Entries
from ergoscope.assessments.fields import Strict, form_fields, validated
from ergoscope.assessments.registry import calculators, methods
from ergoscope.assessments.summary import Figures
from ergoscope.assessments.task import Task
from ergoscope.data.recording import Origin, Recording
from ergoscope.study.store import load_study

every_method = pytest.mark.parametrize("method", methods(), ids=lambda method: method.name)


@every_method
def test_its_entries_are_strict_and_optional(method):
    for model in filter(None, (method.entries, method.event_entries and method.event_entries[1])):
        assert issubclass(model, Strict)
        assert not any(field.required for field in form_fields(model))
    assert method.key not in Task.model_fields
    assert method.key not in Figures.__required_keys__
    assert [other.key for other in methods()].count(method.key) == 1


@every_method
def test_its_result_is_plain_data(method, demo_study):
    study = load_study(demo_study)
    if outcome := assess(study.edited, study.entries).outcomes.get(method):
        for figures in (outcome.figures, outcome.headline and asdict(outcome.headline)):
            assert json.loads(json.dumps(figures, allow_nan=False)) == figures
        assert outcome.headline is None or outcome.headline.severity in range(-1, 5)


@every_method
def test_it_gives_no_headline_where_nothing_is_measured_or_entered(method):
    empty = Recording(Origin(kind="wearables", name="", duration_s=1, rate_hz=1), [])
    assert method.name not in assess(empty, Entries()).headlines


@pytest.mark.parametrize("method", calculators().values(), ids=lambda method: method.name)
def test_its_calculator_works_as_the_page_first_shows_it(method):
    typed = {field.name: field.example for field in form_fields(method.calculator) if field.required}
    outcome = method.calculate(validated(method.calculator, typed))
    assert outcome.blocks
    assert outcome.headline.value is not None
