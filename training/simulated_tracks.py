"""A whole skeleton as a camera would track it, for checking the 2D-to-3D network through the product's own code."""

import numpy as np
from scipy.spatial.transform import Rotation

from ergoscope.data.skeleton import Skeleton
from ergoscope.data.tracks import Track
from ergoscope.pose.layout import LANDMARK, LANDMARKS
from ergoscope.pose.pose3d_inputs import POINTS
from ergoscope.pose.pose3d_network import assemble
from training.bodies import random_bodies
from training.motion_bank import AXIS, basis

CENTRE = np.array([0.5, 0.28])


def filmed(
    rng: np.random.Generator, take: Skeleton, yaw_deg: float, down_deg: float = 5, roll_deg: float = 0
) -> tuple[Track, Skeleton]:
    """A random body that moves like `take`: its track from 4 m, with a centimetre of noise, and its skeleton."""
    vectors = basis(rng, take)
    bones, points = (weights[0] @ vectors for weights in random_bodies(rng, 1))
    travel = vectors[:, AXIS["root"]] - vectors[:, AXIS["root"]].mean(0)
    travel[:, :2] *= min(1, 1 / (np.abs(travel).max() + 1e-6))
    rotation = Rotation.from_euler("zxz", [yaw_deg, 90 + down_deg, roll_deg], degrees=True).as_matrix()
    noise = rng.normal(0, 0.007, points.shape) + rng.normal(0, 0.004, points.shape[1:])
    noise[:, [name.endswith(("nose", "eye", "ear")) for name in POINTS]] *= 0.35
    seen = (points + travel[:, None] + noise) @ rotation.T + [0, 0, 4]

    xy, rough = (np.zeros((len(take), len(LANDMARKS), size), np.float32) for size in (2, 3))
    landmarks = [LANDMARK[name] for name in POINTS]
    xy[:, landmarks] = CENTRE + 0.8 * seen[..., :2] / seen[..., 2:]
    rough[:, landmarks] = points @ rotation.T + rng.normal(0, 0.05, points.shape[1:])
    track = Track(take.time_s, xy, np.ones(xy.shape[:2], np.float32), rough)
    return track, Skeleton.from_joints(take.time_s, assemble(bones))
