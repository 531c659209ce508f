"""An assessor's edits. They are keyed by time and person, and kept apart from what was measured."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import Field, TypeAdapter

from ergoscope.assessments.entries import Exclude, Override, Person, Pin, Spanned
from ergoscope.assessments.fields import Strict
from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.data.tracks import Track

MAX_EDITS = 100_000
Label = Annotated[str, Field(max_length=200)]
Body = TypeVar("Body", Skeleton, Track)


class Stroke(Spanned):
    label: Label
    """Empty to clear the span."""


class Relabel(Strict):
    """Drawing, moving, splitting and naming segments are all strokes of paint."""

    kind: Literal["label"]
    strokes: Annotated[list[Stroke], Field(max_length=10_000)]


class Suggest(Strict):
    """A model's labels, which lie under the assessor's."""

    kind: Literal["suggest"]
    segments: list[Segment]


class Blur(Spanned):
    kind: Literal["blur"]
    circle: tuple[
        Annotated[float, Field(ge=0, le=1)], Annotated[float, Field(ge=0, le=1)], Annotated[float, Field(gt=0, le=2)]
    ]


class ChooseWorker(Strict):
    kind: Literal["worker"]
    person: Person


class Reassign(Spanned):
    """Give a span of one track to another person. That joins tracks, or with a new number splits one."""

    kind: Literal["reassign"]
    person: Person
    to: Person


class Enter(Strict):
    """A change to the task file. The file holds the values; this holds what undoing it needs."""

    kind: Literal["enter"]
    section: Annotated[list[Label], Field(min_length=1, max_length=2)]
    values: dict[str, str | float | bool | None]
    before: dict[str, Any] = Field(default_factory=dict)


Edit = Annotated[
    Relabel | Suggest | Override | Exclude | Pin | Blur | ChooseWorker | Reassign | Enter, Field(discriminator="kind")
]


def parse_edits(given: Any) -> list[Edit]:
    return TypeAdapter(list[Edit]).validate_python(given) if given else []


def relabelled(timeline: Timeline, edits: Sequence[Edit]) -> Timeline:
    for edit in edits:
        timeline = Timeline.of(edit.segments) if isinstance(edit, Suggest) else timeline
    for stroke in (stroke for edit in edits if isinstance(edit, Relabel) for stroke in edit.strokes):
        timeline = timeline.painted(stroke.start_s, stroke.end_s, stroke.label.strip())
    return timeline


def reassigned(bodies: Sequence[Body], edits: Sequence[Edit]) -> list[Body]:
    """Where both people have a frame, the two are swapped, so that no frame is lost."""
    people = {body.person: body for body in bodies}
    for edit in (edit for edit in edits if isinstance(edit, Reassign) and edit.person != edit.to):
        if (source := people.get(edit.person)) is None:
            continue
        target = people.get(edit.to, source)
        moved = np.zeros(len(source), bool)
        moved[edit.frames(source.time_s)] = True
        displaced = np.isin(target.time_s, source.time_s[moved])
        kept = ~displaced if target is not source else np.zeros(len(target), bool)
        for person, parts in (
            (edit.person, [(source, ~moved), (target, displaced & (target is not source))]),
            (edit.to, [(source, moved), (target, kept)]),
        ):
            people.pop(person, None)
            if any(mask.any() for _, mask in parts):
                people[person] = _merged(parts, person)
    return [people[person] for person in sorted(people)]


def _merged(parts: Sequence[tuple[Body, Array]], person: int) -> Body:
    names = [name for name, value in vars(parts[0][0]).items() if isinstance(value, np.ndarray)]
    arrays = {name: np.concatenate([getattr(body, name)[mask] for body, mask in parts]) for name in names}
    order = np.argsort(arrays["time_s"])
    return replace(parts[0][0], person=person, **{name: values[order] for name, values in arrays.items()})
