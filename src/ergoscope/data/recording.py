"""Everything that was measured of one job, on one clock."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from ergoscope.data.skeleton import Skeleton
from ergoscope.data.timeline import OTHER, Timeline
from ergoscope.data.tracks import Footage

Kind = Literal["video", "photo", "skeleton", "simulated", "wearables", "features", "live"]
Privacy = Literal["faces", "background", "skeleton"]


class Origin(BaseModel):
    """Where a recording came from, and how it was read."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    kind: Kind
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
class Recording:
    origin: Origin
    skeletons: list[Skeleton]
    footage: Footage | None = None
    timeline: Timeline = field(default_factory=Timeline)
    """From labels or a model. Without either it is empty, and postures stand in for actions."""
    tables: dict[str, Signals] = field(default_factory=dict)
    """Any of `imu`, `features` and `inclination`."""
    action_risk: dict[str, float] = field(default_factory=dict)
    """The model's REBA for each action."""
    cycle_starts_s: list[float] = field(default_factory=list)
    """Found from the motion alone."""

    @property
    def worker(self) -> Skeleton | None:
        people = {skeleton.person: skeleton for skeleton in self.skeletons}
        if people and self.origin.person not in people:
            found = f"shows {len(people)} {'person' if len(people) == 1 else 'people'}"
            raise InputError(f"{found}, so there is no person {self.origin.person}. Choose another.", self.origin.name)
        return people.get(self.origin.person)

    @property
    def is_still(self) -> bool:
        """Whether it shows one instant, and so no time."""
        return self.origin.kind == "photo" or [len(skeleton) for skeleton in self.skeletons[:1]] == [1]

    def example(self, name: str) -> Example:
        """The worker's streams and labels, to learn from or to label."""
        labels = Timeline(tuple(segment for segment in self.timeline if segment.label != OTHER))
        return Example(name, name, labels, self.worker, self.tables.get("imu"), self.tables.get("features"))
