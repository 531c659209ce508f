"""Quantities as people type them: `12kg`, `26,5 lb`, `175 cm`, `5'9"`, `1:05`."""

import re
from collections.abc import Mapping

from ergoscope.data.errors import InputError

POUND_KG, INCH_M = 0.45359237, 0.0254
_MASS = {"kg|kgs|kilos?|kilograms?": 1.0, "lbs?|pounds?|lbf": POUND_KG, "g|grams?": 0.001, "n|newtons?": 1 / 9.80665}
_LENGTH = {"m|metres?|meters?": 1.0, "cm": 0.01, "mm": 0.001, 'in|inch|inches|"': INCH_M, "ft|feet|'": 12 * INCH_M}
_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
MAX_LOAD_KG = 1000


def _convert(value: str | float, units: Mapping[str, float], example: str) -> float:
    found = re.fullmatch(rf"{_NUMBER}\s*(.*)", str(value).strip().lower())
    if found and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
        number = float(found[1].replace(",", "."))
        for spellings, factor in units.items():
            if re.fullmatch(spellings, found[2]) or (number == 0 and not found[2]):
                return number * factor
    raise InputError(f"“{value}” is not a number with a unit. Write it like {example}.")


def kilograms(value: str | float) -> float:
    """A mass, or a force as the mass that it would lift. The unit is required, because 25 could be kg or lb."""
    mass = _convert(value, _MASS, "12kg or 26lb")
    if mass > MAX_LOAD_KG:
        raise InputError(f"“{value}” is over the limit of {MAX_LOAD_KG} kg. Check the number and its unit.")
    return mass


def metres(value: str | float) -> float:
    feet_and_inches = re.fullmatch(r"(\d+)\s*(?:'|ft)\s*(\d+(?:\.\d*)?)\s*(?:\"|in)?", str(value).strip().lower())
    if feet_and_inches:
        return (12 * int(feet_and_inches[1]) + float(feet_and_inches[2])) * INCH_M
    return _convert(value, _LENGTH, "175cm or 69in")


def stature_m(value: str | float) -> float:
    """A person's height. A bare number will do, since only one unit makes it plausible."""
    text = str(value).strip()
    bare = re.fullmatch(_NUMBER, text)
    for height in (metres(text + unit) for unit in (("m", "cm", "in") if bare else ("",))):
        if 1.0 <= height <= 2.4:
            return height
    raise InputError(f"“{value}” is not a height between 1 and 2.4 m. Write it like 175cm or 5ft9in.")


def seconds(value: object) -> float:
    found = re.fullmatch(rf"(?:(?:(\d+):)?(\d+):)?{_NUMBER}\s*s?", str(value).strip())
    if not found:
        raise InputError(f"“{value}” is not a time. Write seconds, or a time like 1:05.")
    return 3600 * int(found[1] or 0) + 60 * int(found[2] or 0) + float(found[3].replace(",", "."))


def clock(time_s: float) -> str:
    """`65.3` as `1:05.3`."""
    minutes, tenths = divmod(round(time_s * 10), 600)
    return (f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)) + f":{tenths / 10:04.1f}"
