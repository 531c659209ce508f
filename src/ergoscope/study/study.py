"""A study in memory: everything that was measured or entered. Scores follow from it, and are not part of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ergoscope.data.errors import InputError
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import Timeline
from ergoscope.data.tracks import Footage
from ergoscope.study.task import Task, parse_task

FORMAT_VERSION = 1
Privacy = Literal["faces", "background", "skeleton"]


class Origin(BaseModel):
    """Where the study came from, and how it was analysed."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    kind: Literal["video", "photo", "skeleton", "simulated", "wearables", "features"]
    name: str
    path: str = ""
    sha256: str = ""
    duration_s: float
    rate_hz: float
    """Of the analysed frames."""
    person: int = 1
    privacy: Privacy = "faces"
    annotated: bool = False
    """Whether every frame was searched for faces, so that the footage may be shown."""
    notes: list[str] = []


@dataclass(frozen=True)
class Study:
    origin: Origin
    task_text: str
    skeletons: list[Skeleton]
    footage: Footage | None = None
    timeline: Timeline = field(default_factory=Timeline)
    """From labels or a model. Without either it is empty, and postures stand in for actions."""

    @cached_property
    def task(self) -> Task:
        return parse_task(self.task_text)

    @property
    def worker(self) -> Skeleton | None:
        people = {skeleton.person: skeleton for skeleton in self.skeletons}
        if people and self.origin.person not in people:
            found = f"shows {len(people)} {'person' if len(people) == 1 else 'people'}"
            raise InputError(f"{found}, so there is no person {self.origin.person}. Choose another.", self.origin.name)
        return people.get(self.origin.person)
