"""Generated work motion: the standing still, stooping, squatting, sitting and kneeling that the corpus lacks."""

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import SIDES, Skeleton
from ergoscope.simulate.body import HIP_WIDTH_M, THIGH_M, pose_body

RATE_HZ = 30
TAKE_FRAMES = 12 * RATE_HZ


def keyed(rng: np.random.Generator, frames: int, draw, move_s: tuple[float, float]) -> dict[str, Array]:
    """Ease between the postures that `draw` gives, holding some of them."""
    times, keys = [-rng.uniform(0, 2)], [draw()]
    while times[-1] < frames / RATE_HZ:
        if rng.random() < 0.55:
            times.append(times[-1] + rng.exponential(1.5) + 0.05)
            keys.append(keys[-1])
        times.append(times[-1] + rng.uniform(*move_s))
        keys.append(draw())
    place = np.interp(np.arange(frames) / RATE_HZ, times, np.arange(len(times)))
    place = np.floor(place) + (1 - np.cos(np.pi * (place % 1))) / 2
    return {name: np.interp(place, np.arange(len(keys)), [key[name] for key in keys]) for name in keys[0]}


def head_motion(rng: np.random.Generator, trunk_flexion: Array) -> dict[str, Array]:
    """Neck angles. People who bend tend to lift their head; half of all glances are nearly straight ahead."""

    def draw():
        wide = rng.random() < 0.5
        return {
            "neck_flexion": rng.uniform(-25, 55) if rng.random() < 0.65 else rng.normal(5, 7),
            "neck_twist": np.clip(rng.normal(0, 32 if wide else 6), -75, 75),
            "neck_side_bend": rng.normal(0, 14 if rng.random() < 0.3 else 4),
        }

    neck = keyed(rng, len(trunk_flexion), draw, (0.4, 1.5))
    neck["neck_flexion"] = (neck["neck_flexion"] - rng.uniform(0, 0.4) * trunk_flexion.clip(0, 90)).clip(-55, 60)
    return neck


def _arm(rng: np.random.Generator, kind: int) -> dict[str, float]:
    """One arm: hanging, at a bench, reaching, overhead, or anywhere."""
    uniform, normal = rng.uniform, rng.normal
    forward, outward, rotation, elbow = [
        (normal(-1, 6), uniform(3, 15), normal(15, 20), abs(normal(15, 11))),
        (uniform(-15, 50), uniform(2, 28), normal(22, 20), uniform(35, 125)),
        (uniform(20, 100), normal(10, 20), normal(20, 25), uniform(3, 70)),
        (uniform(85, 160), normal(20, 25), normal(10, 25), uniform(5, 105)),
        (uniform(-50, 100), uniform(-10, 105), uniform(-70, 85), uniform(0, 145)),
    ][kind]
    return {"forward": forward, "outward": outward, "rotation": rotation, "elbow": elbow, "hangs": float(kind == 0)}


def arm_motion(rng: np.random.Generator, trunk_flexion: Array) -> dict[str, Array]:
    frames = len(trunk_flexion)
    habits = rng.dirichlet([1.3, 1.1, 0.8, 0.3, 0.45])
    together = rng.choice([0.2, 0.6, 1.0])

    def draw():
        left = _arm(rng, rng.choice(5, p=habits))
        right = _arm(rng, rng.choice(5, p=habits))
        if rng.random() < together:
            right = {name: value + (name != "hangs") * rng.normal(0, 4) for name, value in left.items()}
        return {f"{side}_{name}": value for side, arm in zip(SIDES, (left, right)) for name, value in arm.items()}

    keys = keyed(rng, frames, draw, (0.5, 2.0))
    controls = {}
    for side in SIDES:
        stroke = np.sin(np.arange(frames) / RATE_HZ * 2 * np.pi * rng.uniform(0.5, 3)) * (rng.random() < 0.15)
        # A loose arm follows gravity, so it swings forward of a bent trunk.
        forward = keys[f"{side}_forward"] + trunk_flexion.clip(0, 100) * (0.25 + 0.65 * keys[f"{side}_hangs"])
        elevation = np.hypot(forward, keys[f"{side}_outward"]).clip(0, 172)
        controls |= {
            f"{side}_arm_elevation": elevation,
            f"{side}_arm_plane": np.degrees(np.arctan2(keys[f"{side}_outward"], forward)),
            f"{side}_arm_rotation": keys[f"{side}_rotation"],
            f"{side}_elbow_flexion": (keys[f"{side}_elbow"] + rng.uniform(3, 20) * stroke).clip(0, 150),
            f"{side}_shoulder_raise": rng.uniform(0.02, 0.07) * (elevation / 170) ** 2,
            f"{side}_shoulder_reach": rng.uniform(0, 0.04) * np.sin(np.radians(forward.clip(-50, 170))),
        }
    return controls


def _trunk(rng: np.random.Generator, flexion: float) -> dict[str, float]:
    return {
        "trunk_flexion": flexion,
        "trunk_side_bend": rng.normal(0, 16 if rng.random() < 0.2 else 2),
        "trunk_twist": np.clip(rng.normal(0, 28 if rng.random() < 0.3 else 4), -60, 60),
    }


def _on_feet(rng: np.random.Generator) -> dict[str, Array]:
    """Upright, stooping and squatting over planted feet, with the hips placed to keep the balance."""
    habits = rng.dirichlet([1.2, 0.5, 0.5, 0.6])

    def draw():
        kind = rng.choice(4, p=habits)
        squat = rng.uniform(20, 140)
        flexion, knee = [
            (rng.normal(0, 2.5), abs(rng.normal(3, 4))),
            (rng.uniform(-10, 35), abs(rng.normal(4, 9))),
            (rng.uniform(30, 110), abs(rng.normal(8, 22))),
            (np.clip(squat * rng.uniform(0.1, 0.75) + rng.normal(0, 6), 0, 95), squat),
        ][kind]
        return _trunk(rng, flexion) | {"knee": knee, "x": rng.normal(0.035, 0.02), "y": rng.normal(0, 0.02)}

    controls = keyed(rng, TAKE_FRAMES, draw, (0.7, 2.2))
    knee, x, y = controls.pop("knee"), controls.pop("x"), controls.pop("y")
    hips_x = x - 0.19 * np.sin(np.radians(controls["trunk_flexion"])) - 0.11 * np.sin(np.radians(knee / 2))
    hips_y = y - 0.19 * np.sin(np.radians(controls["trunk_side_bend"]))
    stagger = rng.normal(0, 0.16 if rng.random() < 0.35 else 0.02)
    spread = rng.uniform(0.06, 0.2) if rng.random() < 0.85 else rng.uniform(0.2, 0.4)
    reach = {
        side: (sign * stagger - hips_x, spread - HIP_WIDTH_M / 2 - sign * hips_y) for side, sign in zip(SIDES, (1, -1))
    }
    length = 2 * THIGH_M * np.cos(np.radians(knee / 2))
    height = np.sqrt(np.min([length**2 - dx**2 - dy**2 for dx, dy in reach.values()], axis=0).clip(0.04))
    # A pelvis tilts by a centimetre before the nearer leg has to bend.
    slack, turn, pivot, heel = rng.uniform(0, 0.015), rng.normal(10, 8), rng.normal(0, 7), rng.random() < 0.4
    for (side, (dx, dy)), sign in zip(reach.items(), (1, -1)):
        span = np.sqrt(dx**2 + dy**2 + height**2)
        bend = 2 * np.degrees(np.arccos(((span + slack) / (2 * THIGH_M)).clip(0, 1)))
        controls |= {
            f"{side}_leg_forward": np.degrees(np.arctan2(dx, height)),
            f"{side}_leg_outward": np.degrees(np.arcsin(dy / span)),
            f"{side}_knee_flexion": np.maximum(bend, knee) + abs(rng.normal(0, 2)),
            f"{side}_leg_turn": turn + sign * pivot + 0 * knee,
            f"{side}_foot_pitch": heel * (knee - 90).clip(0) * 0.6,
        }
    return controls


def _reaching(rng: np.random.Generator) -> dict[str, Array]:
    """Leaning over one leg with the other trailing or lifted behind. From one side this resembles a rolled camera."""
    front, back = rng.permutation(SIDES)

    def draw():
        lean = rng.uniform(12, 85) if rng.random() < 0.75 else rng.normal(0, 3)
        trail, knee = lean * rng.uniform(0.4, 1), abs(rng.normal(0, 0.4)) * abs(lean)
        return _trunk(rng, lean) | {
            f"{front}_leg_forward": rng.normal(-2, 0.15 * abs(lean)),
            f"{front}_knee_flexion": min(knee + 3, 80),
            f"{back}_leg_forward": -trail,
            f"{back}_knee_flexion": abs(rng.normal(5, 0.25 * abs(lean))),
            f"{back}_foot_pitch": trail,
        }

    return keyed(rng, TAKE_FRAMES, draw, (0.8, 2.2)) | {"leg_outward": np.full(TAKE_FRAMES, rng.uniform(0, 8))}


def _off_feet(rng: np.random.Generator, kneeling: bool) -> dict[str, Array]:
    """Sitting or kneeling, in some takes after or between standing."""
    stands, seat, split = rng.choice([0, 0.4]), rng.normal(80, 11), rng.choice([-1, 0, 1])

    def draw():
        standing = rng.random() < stands
        key = _trunk(rng, rng.normal(0, 4) if standing else rng.uniform(-5, 85) if kneeling else rng.uniform(-15, 45))
        shin, fold = rng.normal(-8, 18), rng.uniform(-5, 65)
        for side, sign in zip(SIDES, (1, -1)):
            if standing:
                thigh, knee, foot = 2.0, 5.0, 0.0
            elif not kneeling:
                thigh, foot = seat + rng.normal(0, 4), abs(rng.normal(0, 10))
                knee = thigh - shin + rng.normal(0, 8)
            elif split == sign:
                thigh, knee, foot = rng.normal(90, 8), rng.normal(105, 12), 0.0
            else:
                thigh = fold / 3 if split else fold
                knee, foot = thigh + rng.uniform(88, 98), rng.uniform(75, 150)
            key |= {
                f"{side}_leg_forward": thigh - knee / 2,
                f"{side}_knee_flexion": knee,
                f"{side}_foot_pitch": foot,
                f"{side}_leg_outward": rng.uniform(0, 12),
                f"{side}_leg_turn": rng.normal(8, 9),
            }
        return key | {"standing": float(standing)}

    controls = keyed(rng, TAKE_FRAMES, draw, (1.0, 2.5))
    controls["trunk_flexion"] += rng.uniform(15, 40) * np.sin(np.pi * controls.pop("standing"))
    return controls


def work_take(rng: np.random.Generator) -> Skeleton:
    kind = rng.choice(4, p=[0.67, 0.17, 0.07, 0.09])
    controls = _on_feet(rng) if kind == 0 else _reaching(rng) if kind == 3 else _off_feet(rng, kneeling=kind == 2)
    if rng.random() < 0.15:
        # Some people work turned aside for a whole take, and then no other instant shows how wide their hips are.
        controls["trunk_twist"] = 0.3 * controls["trunk_twist"] + rng.uniform(-55, 55)
    controls |= arm_motion(rng, controls["trunk_flexion"]) | head_motion(rng, controls["trunk_flexion"])
    if rng.random() < 0.3:
        controls |= keyed(rng, TAKE_FRAMES, lambda: {"heading": rng.normal(0, 35)}, (1.0, 3.0))
    return pose_body(np.arange(TAKE_FRAMES) / RATE_HZ, controls)
