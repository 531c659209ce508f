"""Standing an estimated body in the room: level, at its distance from the camera, and on the floor."""

import numpy as np

from ergoscope.data.arrays import Array, unit
from ergoscope.data.series import window_mean
from ergoscope.data.skeleton import both_sides
from ergoscope.pose.pose3d_inputs import POINT
from ergoscope.pose.pose3d_network import assemble, level_axes

FOCAL = 0.8
"""A phone's usual focal length, in units of the picture's longer side. Travel towards the camera scales with it."""
_FITTED = both_sides("shoulder", "hip", "elbow", "wrist", "knee", "ankle")
_KNEE_RADIUS_M = 0.05


def place(time_s: Array, bones: Array, up: Array, xy: Array, state: Array, ahead: float) -> dict[str, Array]:
    """Joints with z up from the floor, and x and y from below the camera. `ahead` is 0 to use no later frame."""
    points = [POINT[name] for name in _FITTED]
    around_pelvis = assemble(bones)
    body = np.stack([around_pelvis[name] for name in _FITTED], axis=1)
    pelvis = window_mean(_pelvis(body, xy[:, points] / FOCAL, state[:, points] ** 2 + 1e-4), time_s, 0.2, 0.2 * ahead)
    # A degree of noise in `up` would swing a body five metres away by a hand's width.
    steady = level_axes(unit(window_mean(up, time_s, 3.0, 3.0 * ahead)))
    shift = (steady @ pelvis[..., None])[..., 0]

    joints = assemble(bones @ level_axes(up).swapaxes(-1, -2))
    lowest = [joints[name][:, 2] for name in both_sides("heel", "toe")]
    lowest += [joints[name][:, 2] - _KNEE_RADIUS_M for name in both_sides("knee")]
    shift[:, 2] = -np.min(lowest, axis=0)
    return {name: point + shift for name, point in joints.items()}


def _pelvis(body: Array, rays: Array, weight: Array) -> Array:
    """The translation that best projects `body` onto `rays`, by linear least squares."""
    share = (weight / weight.sum(1, keepdims=True))[..., None]
    offset = body[..., :2] - rays * body[..., 2:]
    mean_ray, mean_offset = (share * rays).sum(1), (share * offset).sum(1)
    spread = rays - mean_ray[:, None]
    depth = (share * spread * offset).sum((1, 2)) / ((share * spread**2).sum((1, 2)) + 1e-9)
    return np.column_stack([mean_ray * depth[:, None] - mean_offset, depth])
