"""Points that carry the turn of a rig's head and hands, which their joint positions alone do not show."""

import numpy as np

from ergoscope.data.arrays import Array


def head_points(head: Array, turn: Array, forward: Array, up: Array) -> dict[str, Array]:
    """`turn` is (frames, 3, 3), from a rest pose with a level gaze. `forward` and `up` are a head's radius long."""
    return {"head_front": head + turn @ forward, "head_top": head + turn @ up}


def hand_points(side: str, wrist: Array, turn: Array, forward: Array, up: Array) -> dict[str, Array]:
    """Knuckles, for a rest pose with the arms out sideways and the palms down."""
    outward = np.cross(up, forward) / np.linalg.norm(up) * (0.8 if side == "left" else -0.8)
    offsets = {"hand": outward, "index": outward + 0.3 * forward, "pinky": outward - 0.3 * forward}
    return {f"{side}_{name}": wrist + turn @ offset for name, offset in offsets.items()}
