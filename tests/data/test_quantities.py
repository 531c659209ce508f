import pytest

from ergoscope import InputError
from ergoscope.data.quantities import clock, kilograms, seconds, stature_m


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        *((kilograms, text, 12.5) for text in ("12.5kg", "12,5 KG", " 12500 g ")),
        (kilograms, "22 lbs", 9.979),
        (kilograms, "98 N", 9.993),
        (kilograms, 0, 0),
        *((stature_m, text, 1.75) for text in ("175cm", "1,75 m", 175, 1.75)),
        (stature_m, "5'9\"", 1.7526),
        *((seconds, text, 65.5) for text in ("1:05.5", "0:01:05,5", 65.5, "65.5 s")),
    ],
)
def test_spellings(parse, text, value):
    assert parse(text) == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize("text", ["12", "-3kg", "heavy", "1,200 g", "5000kg", "nan kg"])
def test_a_doubtful_load_is_refused(text):
    with pytest.raises(InputError, match=text):
        kilograms(text)


def test_clock():
    assert [clock(value) for value in (5, 59.97, 3725.2)] == ["0:05.0", "1:00.0", "1:02:05.2"]
