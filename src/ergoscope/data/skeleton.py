"""One person's joints over time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ergoscope.data.arrays import Array

SIDES = ("left", "right")


def both_sides(*parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in parts for side in SIDES)


def opposite(name: str) -> str:
    """The same part on the other side of the body; the name itself for a part on the midline."""
    side, _, part = name.partition("_")
    return f"{SIDES[side == 'left']}_{part}" if side in SIDES else name


JOINTS = (
    "neck",
    "head",
    "head_top",
    "head_front",
    *both_sides("shoulder", "elbow", "wrist", "hand", "index", "pinky", "hip", "knee", "ankle", "heel", "toe"),
)
"""`head_top` lies straight above `head`, and `head_front` straight ahead of it, when the gaze is level.
`hand` is a point along the hand's long axis; `index` and `pinky` are knuckles."""
JOINT = {name: index for index, name in enumerate(JOINTS)}

ANGLES = (
    *(f"{part}_{motion}" for part in ("trunk", "neck") for motion in ("flexion", "side_bend", "twist")),
    *both_sides("upper_arm_flexion", "upper_arm_abduction", "elbow_flexion", "knee_flexion"),
    *both_sides("wrist_flexion", "wrist_deviation", "forearm_rotation"),
)

SEEN = 0.5
"""A joint with less confidence than this is hidden, and is scored as an estimate. At 0 there is none."""


@dataclass(frozen=True, repr=False)
class Skeleton:
    """Joint positions in metres, right-handed, z up against gravity. An unknown position is NaN."""

    time_s: Array
    """(frames,), strictly rising."""
    position_m: Array
    """(frames, JOINTS, 3)."""
    confidence: Array
    """(frames, JOINTS), from 0 to 1."""
    angle_error_deg: Array | None = None
    """(frames, ANGLES): the expected absolute error of each angle. Only skeletons from one camera have it."""
    person: int = 1
    notes: Collection[str] = ()
    """What was assumed in reading it."""

    def __post_init__(self) -> None:
        frames = len(self.time_s)
        shapes = {
            "position_m": (frames, len(JOINTS), 3),
            "confidence": (frames, len(JOINTS)),
            "angle_error_deg": (frames, len(ANGLES)),
        }
        for name, expected in shapes.items():
            values = getattr(self, name)
            if values is not None and values.shape != expected:
                raise ValueError(f"{name} must have shape {expected}, not {values.shape}")
        if not frames or not np.isfinite(self.time_s).all() or (np.diff(self.time_s) <= 0).any():
            raise ValueError("time_s must hold at least one finite time, and rise strictly")

    @classmethod
    def from_joints(
        cls, time_s: Array, joints: Mapping[str, Array], confidence: Mapping[str, Array] | None = None
    ) -> "Skeleton":
        """Build a skeleton from the joints that a source has. The others are unknown."""
        # Joints are read one at a time, so each coordinate's frames lie together.
        position = np.full((len(time_s), len(JOINTS), 3), np.nan, np.float32, order="F")
        trust = np.ones(position.shape[:2], np.float32, order="F")
        for name, values in joints.items():
            position[:, JOINT[name]] = values
        for name, values in (confidence or {}).items():
            trust[:, JOINT[name]] = np.nan_to_num(values)
        missing = ~np.isfinite(position.sum(-1))
        position[missing], trust[missing] = np.nan, 0
        return cls(np.asarray(time_s, np.float64), position, trust)

    def __len__(self) -> int:
        return len(self.time_s)

    def __repr__(self) -> str:
        joints = np.count_nonzero((self.confidence >= SEEN).any(0))
        frames = f"{len(self)} frames over {np.ptp(self.time_s):.1f} s" if len(self) > 1 else "1 frame"
        return f"<Skeleton of person {self.person}: {frames}, {joints} joints>"

    @property
    def from_camera(self) -> bool:
        return self.angle_error_deg is not None

    def joint(self, name: str) -> Array:
        """The best estimate of a joint, hidden or not."""
        return self.position_m[:, JOINT[name]]

    def seen(self, name: str) -> Array:
        """A joint where it was measured, and NaN elsewhere."""
        return np.where(self.confidence[:, JOINT[name], None] >= SEEN, self.joint(name), np.nan)

    def middle(self, part: str) -> Array:
        """The point halfway between the measured left and right joint."""
        return (self.seen(f"left_{part}") + self.seen(f"right_{part}")) / 2

    def take(self, frames: Array | slice) -> "Skeleton":
        return replace(
            self,
            time_s=self.time_s[frames],
            position_m=self.position_m[frames],
            confidence=self.confidence[frames],
            angle_error_deg=None if self.angle_error_deg is None else self.angle_error_deg[frames],
        )


def joined(parts: Sequence[Skeleton]) -> Skeleton:
    """Consecutive parts of one person's skeleton, end to end."""
    names = ("time_s", "position_m", "confidence", "angle_error_deg")[: 3 + parts[0].from_camera]
    arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    return replace(parts[0], **arrays)
