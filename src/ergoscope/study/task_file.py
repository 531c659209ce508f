"""The task file: its blank form, reading it, and setting values in it without losing its comments."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import tomlkit
from pydantic import ValidationError

from ergoscope.assessments.conditions import LOADS, Conditions
from ergoscope.assessments.fields import Strict, entry_name, explain, form_fields
from ergoscope.assessments.registry import methods
from ergoscope.assessments.task import JobDetails, Task, parsed_task
from ergoscope.data.errors import InputError
from ergoscope.data.quantities import seconds

MAX_TASK_BYTES = 1_000_000
_OPENING = """\
# What the recording cannot show. Remove the # before a line to enter it, save, and run `ergoscope rescore` on this
# folder. Whatever stays commented out is assumed, and the report asks about it if it would change the score.

preset = "default"  # or "parsa2019", for that paper's thresholds
"""
_PARTS_OF_THE_JOB = """\
# For one labelled action. Any line from [conditions] can follow.
# [action."lift box"]
# load = "12 kg"

# For one span of time, in seconds or as m:ss. Repeat the block for each span.
# [[span]]
# start = "0:05"
# end = "0:12.5"
# load = "12 kg"
"""
_THRESHOLDS = """\
# The report lists every threshold with its name and value.
[thresholds]
# twist_deg = 15
"""


def _section(heading: str, model: type[Strict], about: str | None) -> str:
    lines = [*(f"# {line.strip()}" for line in (about or "").strip().splitlines()), heading]
    for field in form_fields(model):
        example = json.dumps("" if field.example is None else field.example, ensure_ascii=False)
        lines.append(f"{f'# {field.name} = {example}':<28} {field.help and '# ' + field.help}".rstrip())
    return "\n".join(lines) + "\n"


@cache
def blank_task() -> str:
    parts = [
        _OPENING,
        _section("[job]", JobDetails, ""),
        _section("[conditions]", Conditions, "For the whole recording."),
    ]
    parts.append(_PARTS_OF_THE_JOB)
    for method in methods():
        if method.entries:
            parts.append(_section(f"[{method.key}]", method.entries, method.entries.__doc__ or method.title))
        if method.event_entries:
            heading, model = method.event_entries
            parts.append(_section(f'# [{heading}."0:06"]', model, model.__doc__))
    return "\n".join([*parts, _THRESHOLDS])


def parse_task(text: str, path: Path | None = None) -> Task:
    try:
        return parsed_task(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = 'Give each name once under its heading, and put text in straight quotation marks, like load = "12 kg".'
        raise InputError(f"is not a valid task file ({error}). {remedy}", path) from None
    except ValidationError as error:
        raise InputError(explain(error), path) from None


def with_values(text: str, section: Sequence[str | int], values: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The task file with values set under a heading and its comments kept, and the values that this replaced.

    None removes a value. A load given one way removes one given the other.
    """
    before = _set(tomlkit.parse(text), section, values)
    document = tomlkit.parse(_uncommented(text, section, [name for name in before if values.get(name) is not None]))
    _set(document, section, values)
    return tomlkit.dumps(document), before


def with_sections(text: str, sections: Iterable[tuple[Sequence[str | int], Mapping[str, Any]]]) -> str:
    """The task file with values set under several headings. None and empty text set nothing."""
    given = [(place, {k: v for k, v in values.items() if v not in (None, "")}) for place, values in sections]
    if not any(values for _, values in given):
        return text
    for place, values in given:
        text = _uncommented(text, place, values)
    document = tomlkit.parse(text)
    for place, values in given:
        if values:
            _set(document, place, values)
    return tomlkit.dumps(document)


def _uncommented(text: str, section: Sequence[str | int], names: Iterable[str]) -> str:
    """With the examples of these names turned into entries, so that each value stands where its help is."""
    under = len(section) == 1 and re.search(rf"(?ms)^\[{re.escape(str(section[0]))}\]$(.*?)(?=^(# )?\[|\Z)", text)
    if not under:
        return text
    # An entry may stand below a commented heading, and is then still under this one.
    lines, present = under[1], {entry_name(key) for key in tomllib.loads(text).get(str(section[0]), {})}
    for name in set(names) - present:
        lines = re.sub(rf"(?m)^# ({re.escape(name)} = )", r"\1", lines, count=1)
    return text[: under.start(1)] + lines + text[under.end(1) :]


def _same(heading: str, other: str) -> bool:
    """In any letter case, or as one time written two ways."""
    with suppress(InputError):
        return seconds(heading) == seconds(other)
    return heading.lower() == other.lower()


def _set(table: Any, section: Sequence[str | int], values: Mapping[str, Any]) -> dict[str, Any]:
    before = dict.fromkeys(values)
    for depth, name in enumerate(section, 1):
        if isinstance(name, int):
            table = table[name]
        elif isinstance(table, dict):
            spelled = next((key for key in table if _same(key, name)), name)
            table = table.setdefault(spelled, tomlkit.table(depth < len(section)))
    if not isinstance(table, dict):
        raise InputError(f"{section[0]} is not a heading that takes such values.")
    for key, value in cast(Any, table).unwrap().items():
        rivals = [name for name in LOADS if (name == "load") != (key.lower() == "load") and key.lower() in LOADS]
        if key.lower() in values or any(values.get(name) is not None for name in rivals):
            before[key.lower()] = value
            if values.get(key) is None:
                del table[key]
    table.update({name: value for name, value in values.items() if value is not None})
    return before
