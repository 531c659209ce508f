"""Simulated jobs, built from key postures."""

from collections.abc import Mapping, Sequence

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.simulate.body import pose_body

Key = Mapping[str, float]
RELAXED: Key = {"arm_elevation": 8, "arm_plane": 60, "elbow_flexion": 15, "knee_flexion": 3}
_CARRY = {**RELAXED, "arm_elevation": 15, "arm_plane": 25, "elbow_flexion": 85, "neck_flexion": 6}
_BENCH = {
    **_CARRY,
    "heading": 100,
    "trunk_flexion": 12,
    "neck_flexion": 26,
    "arm_elevation": 32,
    "forearm_rotation": 45,
}
_FLOOR: Key = {"trunk_flexion": 72, "knee_flexion": 48, "leg_forward": 14, "neck_flexion": -12, "arm_elevation": 68}
_FLOOR = {**RELAXED, **_FLOOR, "arm_plane": 8, "wrist_flexion": -18}
_SHELF = {**RELAXED, "heading": 180, "arm_elevation": 97, "arm_plane": 12, "elbow_flexion": 25, "neck_flexion": -16}
_TAPE = [{**_BENCH, "right_arm_rotation": turn, "right_elbow_flexion": elbow} for turn, elbow in ((35, 100), (0, 55))]

PACKING: Sequence[tuple[str, Sequence[tuple[float, Key]]]] = (
    ("pick up box", [(1.3, _FLOOR), (1.1, _FLOOR)]),
    ("lift to bench", [(1.7, _CARRY), (1.2, {**_BENCH, "trunk_twist": 14}), (0.6, _BENCH)]),
    ("tape box", [(0.7, key) for key in _TAPE * 4]),
    ("put on shelf", [(1.2, {**_CARRY, "heading": 180}), (1.2, _SHELF), (1.2, _SHELF)]),
    ("turn back", [(1.0, {**RELAXED, "heading": 180}), (1.6, RELAXED), (0.8, RELAXED)]),
)
"""Each step's label, and the seconds that it takes to reach each of its postures."""


def blend(time_s: Array, key_times_s: Sequence[float], keys: Sequence[Key]) -> dict[str, Array]:
    """Controls that ease from each key posture to the next."""
    place = np.interp(time_s, key_times_s, np.arange(len(keys)))
    place = np.floor(place) + (1 - np.cos(np.pi * (place % 1))) / 2
    return {
        name: np.interp(
            place, np.arange(len(keys)), [key.get(name, key.get(name.partition("_")[2], 0)) for key in keys]
        )
        for name in sorted({name for key in keys for name in key})
    }


def packing_job(cycles: int = 5, seed: int = 0, rate_hz: float = 30) -> tuple[Skeleton, Timeline]:
    """Boxes go from the floor to a bench, are taped, and go onto a shelf. The seed varies the pace and the postures."""
    rng = np.random.default_rng(seed)
    times, keys, segments = [0.0], [RELAXED], []
    for label, moves in [*PACKING] * cycles:
        start_s, pace, reach = times[-1], rng.uniform(0.9, 1.15), rng.uniform(0.94, 1.06)
        for seconds, key in moves:
            times.append(times[-1] + seconds * pace)
            keys.append({name: value * (1 if name == "heading" else reach) for name, value in key.items()})
        segments.append(Segment(round(start_s, 2), round(times[-1], 2), label))
    time_s = np.arange(0, times[-1], 1 / rate_hz)
    return pose_body(time_s, blend(time_s, times, keys)), Timeline.of(segments)


def walking(time_s: Array, heading_deg: float = 0) -> Skeleton:
    """Straight ahead at 1.2 m/s."""
    phase, heading = 2 * np.pi * time_s / 1.1, np.radians(heading_deg)
    controls: dict[str, Array | float] = {**RELAXED, "heading": heading_deg, "trunk_twist": 4 * np.sin(phase)}
    controls |= {"travel_x": 1.2 * time_s * np.cos(heading), "travel_y": 1.2 * time_s * np.sin(heading)}
    for side, sign in zip(SIDES, (1, -1)):
        controls[f"{side}_leg_forward"] = sign * 20 * np.sin(phase)
        controls[f"{side}_knee_flexion"] = 6 + 50 * (sign * np.cos(phase)).clip(0) ** 2
        controls[f"{side}_arm_elevation"] = np.hypot(8, 16 * np.sin(phase))
        controls[f"{side}_arm_plane"] = np.degrees(np.arctan2(8, -sign * 16 * np.sin(phase)))
    return pose_body(time_s, controls)
