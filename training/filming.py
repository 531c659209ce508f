"""Simulated filming: random cameras, and the errors and blind spots of a 2D landmark network."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import opposite
from ergoscope.pose.pose3d_inputs import ARM_BONES, GUESSED, LAGS_S, MISSING, POINT, POINTS, Windows, anchor
from ergoscope.pose.pose3d_network import BONE, view_axes
from training.bodies import random_bodies
from training.motion_bank import AXIS, Bank
from training.work_motion import RATE_HZ

GROUP = 6
"""Windows drawn from each simulated track. They share a body and a camera."""

_PART = [name.split("_")[-1] for name in POINTS]
_SIDE = np.array([{"left": 1, "right": -1}.get(name.split("_")[0], 0) for name in POINTS], np.float32)
_OPPOSITE = [POINT[opposite(name)] for name in POINTS]


def _per_part(default: float, **values: float) -> Array:
    return np.array([values.get(part, default) for part in _PART], np.float32)


_ERROR_M = _per_part(0.011, nose=0.003, eye=0.002, ear=0.004, shoulder=0.009, hip=0.011, heel=0.014, toe=0.016)
_HIDES_BEHIND_BODY = _per_part(0, elbow=0.8, wrist=0.6, knee=0.55, ankle=0.25, heel=0.25, toe=0.2)
_LEG_LEVEL = _per_part(9, heel=0, toe=0, ankle=0, knee=1, hip=2)


class Sample(NamedTuple):
    """Windows with their truth, `GROUP` in a row from each track."""

    windows: Windows
    bones: Array
    up: Array
    shares_context: Array
    """(tracks, GROUP, GROUP): which windows of its track each window may draw on."""


class Cameras(NamedTuple):
    rotation: Array
    """(tracks, GROUP, 3, 3), from the world to the camera."""
    distance_m: Array
    offset_m: Array
    """Where the person stands in the camera's frame."""
    focal: Array


def random_cameras(rng: np.random.Generator, photo: Array) -> Cameras:
    """Mostly phones held roughly level at chest height; the rest look down steeply, or are rolled.

    One picture cannot tell a leaning body from a leaning camera, and photos are nearly always taken level.
    """
    tracks, mounted = len(photo), np.where(photo, 0.25, 1)

    def either(chance: float, rare: Array, usual: Array) -> Array:
        return np.where(rng.random(tracks) < chance * mounted, rare, usual)

    distance = np.exp(rng.uniform(np.log(1.7), np.log(7), tracks))
    eye_level = np.degrees(np.arctan2(rng.normal(0.35, 0.35, tracks), distance))
    elevation = either(0.3, rng.uniform(-12, 62, tracks), eye_level)
    focal = np.exp(either(0.2, rng.uniform(np.log(0.5), np.log(4), tracks), rng.normal(np.log(0.8), 0.2, tracks)))
    below = np.degrees(np.arctan(rng.normal(0.02, 0.09, tracks) / focal))
    aside = np.degrees(np.arctan(rng.normal(0, 0.13, tracks).clip(-0.4, 0.4) / focal))
    roll = either(0.16, rng.normal(0, 18, tracks), rng.normal(0, 2, tracks))
    angles = np.stack([rng.uniform(0, 360, tracks), 90 + elevation - below, roll], -1)
    handheld = rng.random((tracks, 1, 1)) < 0.25
    angles = angles[:, None] + handheld * rng.normal(0, [6, 2, 1.5], (tracks, GROUP, 3))
    rotation = Rotation.from_euler("zxz", angles.reshape(-1, 3), degrees=True).as_matrix()
    ray = np.stack([np.tan(np.radians(aside)), np.tan(np.radians(below)), np.ones(tracks)], -1)
    parts = rotation.reshape(tracks, GROUP, 3, 3), distance, ray * distance[:, None], focal
    return Cameras(*(part.astype(np.float32) for part in parts))


def film(rng: np.random.Generator, bank: Bank, photo: Array) -> Sample:
    """Draw tracks from the bank, and see each through its own camera, with every limb and instant in view."""
    tracks = len(photo)
    centre = np.searchsorted(bank.share, rng.random(tracks))
    first, last = bank.first[centre, None], bank.last[centre, None]
    moments = rng.integers(
        np.maximum(first, centre[:, None] - 150), np.minimum(last, centre[:, None] + 150) + 1, (tracks, GROUP)
    )
    pace = np.exp(rng.normal(-0.05, 0.2, (tracks, 1, 1)))
    frames = moments[..., None] + np.rint(LAGS_S * RATE_HZ * pace).astype(int)
    in_take = (frames >= first[..., None]) & (frames <= last[..., None])
    vectors = bank.vectors[frames.clip(first[..., None], last[..., None])]

    cameras = random_cameras(rng, photo)
    root = vectors[..., AXIS["root"], :]
    place = root[:, :, :1] - root[:, :, :1].mean(1, keepdims=True)
    stray = np.linalg.norm(place, axis=-1).max((1, 2)) + 1e-3
    # Someone who walks far would walk through the camera, so their windows are drawn closer together.
    place[..., :2] *= np.minimum(1, 0.3 * cameras.distance_m / stray)[:, None, None, None]
    vectors[..., AXIS["root"], :] = root - root[:, :, :1] + place
    vectors = (vectors.reshape(tracks, GROUP, -1, 3) @ cameras.rotation.swapaxes(-1, -2)).reshape(vectors.shape)

    bone_weights, point_weights = random_bodies(rng, tracks)
    point_weights[..., AXIS["root"]] = 1
    points = point_weights[:, None, None] @ vectors + cameras.offset_m[:, None, None, None]
    metres_to_picture = cameras.focal[:, None, None, None, None] / np.maximum(points[..., 2:], 0.5)
    exact = points[..., :2] * metres_to_picture
    view = view_axes(
        np.concatenate(
            [anchor(exact[:, :, 0]) / cameras.focal[:, None, None], np.ones((tracks, GROUP, 1), np.float32)], -1
        )
    )
    bones = bone_weights[:, None] @ vectors[:, :, 0] @ view.swapaxes(-1, -2)
    up = (view @ cameras.rotation)[..., 2]

    side_on = (view @ vectors[:, :, 0, AXIS["chest_left"], :, None])[..., 2, :]
    guessed = (side_on * _SIDE > 0.55) & (_draw_by_limb(rng, tracks) < _HIDES_BEHIND_BODY)
    guessed |= (_draw_by_limb(rng, tracks) < 0.04) & (_HIDES_BEHIND_BODY > 0)
    xy = _with_errors(rng, exact, metres_to_picture, guessed)
    state = np.where(guessed, GUESSED, 1)[:, :, None] * in_take[..., None]

    depth = bones[:, :, [BONE[end] for _, end in ARM_BONES], 2] * rng.uniform(0.6, 1.25, (tracks, 1, 1))
    depth += rng.normal(0, 0.07, (tracks, 1, len(ARM_BONES))) + rng.normal(0, 0.06, depth.shape)
    windows = Windows(*(part.reshape(-1, *part.shape[2:]).astype(np.float32) for part in (xy, state, depth)))
    return Sample(
        windows, bones.reshape(tracks * GROUP, -1, 3), up.reshape(-1, 3), np.ones((tracks, GROUP, GROUP), bool)
    )


def _draw_by_limb(rng: np.random.Generator, tracks: int) -> Array:
    """Uniform draws, shared by the points of one arm or one leg."""
    limb = (_SIDE > 0) + 2 * (_LEG_LEVEL < 9)
    return rng.random((tracks, GROUP, 4))[..., limb]


def _with_errors(rng: np.random.Generator, exact: Array, metres_to_picture: Array, guessed: Array) -> Array:
    tracks = len(exact)

    def noise(*shape: int) -> Array:
        return rng.standard_normal((tracks, *shape, 2), np.float32)

    points, lags = len(POINTS), len(LAGS_S)
    lag = LAGS_S.astype(np.float32)[:, None, None]
    quality = np.exp(0.35 * noise(1, 1, 1)[..., :1] + 0.35 * noise(GROUP, 1, points)[..., :1])
    error = 0.55 * noise(1, 1, points) + 0.7 * noise(GROUP, 1, points) + 0.6 * lag * noise(GROUP, 1, points)
    error = (error + 0.45 * noise(GROUP, lags, points)) * _ERROR_M[:, None] * quality
    hidden = guessed[:, :, None, :, None]
    error *= 1 + np.float32(2.2) * hidden
    error[..., _ERROR_M < 0.005, :] += 0.008 * noise(GROUP, 1, 1)
    error[..., np.array(_PART) == "hip", :] += 0.009 * noise(GROUP, 1, 1)
    # A hidden limb is often drawn towards its visible twin.
    pull = hidden * rng.random((tracks, GROUP, 1, 1, 1), np.float32) ** 3 * 0.7
    pan = (rng.random((tracks, 1, 1, 1, 1)) < 0.25) * 0.03 * noise(GROUP, 1, 1) * lag
    return exact + pull * (exact[..., _OPPOSITE, :] - exact) + error * metres_to_picture + pan


def with_blind_spots(rng: np.random.Generator, sample: Sample, photo: Array) -> Sample:
    """Turn some tracks into photos or live streams, and hide legs, hips or an arm in some."""
    tracks = len(sample.shares_context)
    state = sample.windows.state.reshape(tracks, GROUP, len(LAGS_S), len(POINTS)).copy()
    live = ~photo & (rng.random(tracks) < 0.19)
    state[photo, :, 1:] = MISSING
    state[np.ix_(live, range(GROUP), LAGS_S > 0)] = MISSING
    shares = sample.shares_context & ~photo[:, None, None]
    shares[live] &= np.tri(GROUP, dtype=bool)

    cut = rng.choice(4, (tracks, 1), p=[0.8, 0.08, 0.09, 0.03]) * (rng.random((tracks, GROUP)) < 0.85)
    hidden = cut[..., None] > _LEG_LEVEL
    hidden |= (_draw_by_limb(rng, tracks) < 0.04 * _per_part(1, elbow=0.5, knee=0.5)) & (_HIDES_BEHIND_BODY > 0)
    hidden |= (rng.random((tracks, GROUP, 1)) < 0.03) & (_ERROR_M < 0.005)
    state *= ~hidden[:, :, None]
    depth = np.where(np.repeat(rng.random(tracks) < 0.4, GROUP)[:, None], np.nan, sample.windows.arm_depth_m)
    windows = Windows(sample.windows.xy, state.reshape(sample.windows.state.shape), depth)
    return sample._replace(windows=windows, shares_context=shares | np.eye(GROUP, dtype=bool))
