"""Entries as users give them: a task file, a dictionary, or single values."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from ergoscope.assessments.conditions import Conditions
from ergoscope.assessments.fields import Strict, entry_name, explain
from ergoscope.assessments.registry import methods
from ergoscope.assessments.task import JobDetails, Task, parsed_task, task_model
from ergoscope.data.errors import InputError, unknown_name
from ergoscope.pipeline.options import PathName
from ergoscope.risk.thresholds import MEANINGS
from ergoscope.study.store import read_task_text
from ergoscope.study.task_file import blank_task, parse_task, with_sections

TaskInput = PathName | Mapping[str, object]
"""A task file, or its content as a dictionary, in which single entries need no heading."""


def entry_headings() -> dict[str, list[str]]:
    """The heading of each entry that may be given by its name alone."""
    models: list[tuple[str, type[Strict] | None]] = [("conditions", Conditions), ("job", JobDetails)]
    models += [(method.key, method.entries) for method in methods()]
    headings: dict[str, list[str]] = {"preset": []}
    headings |= {name: ["thresholds"] for name in MEANINGS}
    for heading, model in models:
        for name in model.model_fields if model else ():
            headings.setdefault(name, [heading])
    return headings


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"An entry cannot be a {type(value).__name__}. Give text, a number, or True or False.")


def _as_content(given: Mapping[str, object]) -> dict[str, Any]:
    """What a task file with these entries would hold."""
    plain = json.loads(
        json.dumps(given, default=_plain),
        object_pairs_hook=lambda pairs: {name: value for name, value in pairs if value is not None},
    )
    headings, sections = entry_headings(), task_model().model_fields
    content = {entry_name(name): value for name, value in plain.items() if entry_name(name) in sections}
    for name, value in plain.items():
        if entry_name(name) not in sections:
            if entry_name(name) not in headings:
                raise InputError(unknown_name(name, [*headings, *sections]))
            (heading,) = headings[entry_name(name)]
            if isinstance(own := content.setdefault(heading, {}), dict):
                own[name] = value
    try:
        parsed_task(content)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    return content


def with_entries(text: str, given: Mapping[str, object]) -> str:
    """The text of a task file with these entries added, or put in the place of its own."""
    content = _as_content(given)
    spans, sections = content.pop("span", []), list[tuple[list[str], Mapping[str, object]]]()
    for heading, values in content.items():
        if not isinstance(values, dict):
            sections.append(([], {heading: values}))
        elif all(isinstance(inner, dict) for inner in values.values()):
            sections += [([heading, name], _spelled(inner)) for name, inner in values.items()]
        else:
            sections.append(([heading], _spelled(values)))
    return with_sections(text, sections) + (f"\n{tomlkit.dumps({'span': spans})}" if spans else "")


def _spelled(values: Mapping[str, object]) -> dict[str, object]:
    return {entry_name(name): value for name, value in values.items()}


def task_text(task: TaskInput | None, **entries: object) -> str:
    """The text of a task file. Single `entries` win over the task's, and None enters nothing."""
    if isinstance(task, Mapping):
        text = with_entries(blank_task(), task)
    elif task is None or isinstance(task, str | PathLike):
        text = read_task_text(Path(task)) if task else blank_task()
    else:
        raise InputError(f"A task is the path of a task file or a dictionary, not a {type(task).__name__}.")
    return with_entries(text, entries)


def read_task(task: TaskInput | None) -> Task:
    return parse_task(task_text(task))
