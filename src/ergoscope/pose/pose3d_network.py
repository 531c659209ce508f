"""The 2D-to-3D network, written so that the same code runs on NumPy arrays and, in training, on torch tensors.

An encoder reads each window. A weighted mean over the windows of a track gives a context, which carries what stays the
same along it: the body's proportions and the direction of gravity. A decoder reads the window and the context.

Its vectors are in the view frame: x right, y down, z along the ray through the shoulders.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ergoscope.data.arrays import Array
from ergoscope.data.skeleton import ANGLES, JOINTS, SIDES, Skeleton

WIDTH, CONTEXT, BLOCKS = 384, 96, 3

_CHAINS = (
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("hip", "knee"),
    ("knee", "ankle"),
    ("ankle", "heel"),
    ("ankle", "toe"),
)
BONES = {
    "chest": "pelvis",
    "left_hip": "pelvis",
    "left_shoulder": "chest",
    "head": "chest",
    "head_top": "head",
    "head_front": "head",
    **{f"{side}_{child}": f"{side}_{parent}" for parent, child in _CHAINS for side in SIDES},
}
"""Each predicted vector by the joint at its far end, with the joint that it starts from."""
BONE = {name: index for index, name in enumerate(BONES)}
RATED_ANGLES = ANGLES[: ANGLES.index("left_wrist_flexion")]
"""The angles whose error the network predicts. Hands are a few pixels in the landmark network's crop, so not wrists."""
OUTPUTS = 3 * len(BONES) + 3 + len(RATED_ANGLES)

Tensor = Any
Weights = Mapping[str, Tensor]


def encode(weights: Weights, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each window's code, its vote for the context, and the log weight of that vote."""
    code = _blocks(weights, "encoder", _linear(weights, "input", features))
    vote = _linear(weights, "vote", code)
    return code, vote[..., :CONTEXT], vote[..., CONTEXT:].clip(-4, 4)


def decode(weights: Weights, code: Tensor, context: Tensor) -> Tensor:
    return _blocks(weights, "decoder", code + _linear(weights, "context", context))


def read_out(weights: Weights, decoded: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Bones in metres, the up direction (not of unit length), and the log of each rated angle's error in degrees."""
    output = _linear(weights, "output", decoded)
    vectors = output[:, : 3 * len(BONES) + 3].reshape(len(output), -1, 3)
    return 0.3 * vectors[:, :-1], vectors[:, -1], output[:, -len(RATED_ANGLES) :] + 2


def _linear(weights: Weights, name: str, values: Tensor) -> Tensor:
    return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _blocks(weights: Weights, stage: str, values: Tensor) -> Tensor:
    for block in range(BLOCKS):
        hidden = _linear(weights, f"{stage}.{block}.in", values).clip(min=0)
        values = values + _linear(weights, f"{stage}.{block}.out", hidden)
    return values


def level_axes(up: Array) -> Array:
    """Rotations from a camera-like frame to one with z along `up` and y pointing away from the camera."""
    up = up / np.linalg.norm(up, axis=-1, keepdims=True)
    right = np.cross(np.array([0, 0, 1], up.dtype), up)
    right /= np.linalg.norm(right, axis=-1, keepdims=True) + 1e-9
    return np.stack([right, np.cross(up, right), up], axis=-2)


def view_axes(ray: Array) -> Array:
    """Rotations from the camera's frame to the view frame of each ray."""
    ray = ray / np.linalg.norm(ray, axis=-1, keepdims=True)
    right = np.cross(np.array([0, 1, 0], ray.dtype), ray)
    right /= np.linalg.norm(right, axis=-1, keepdims=True)
    return np.stack([right, np.cross(ray, right), ray], axis=-2)


def assemble(bones: Array) -> dict[str, Array]:
    """Joints around the pelvis from (frames, BONES, 3) vectors."""
    joints = {"pelvis": np.zeros_like(bones[:, 0])}
    for index, (name, parent) in enumerate(BONES.items()):
        joints[name] = joints[parent] + bones[:, index]
        if name in ("left_hip", "left_shoulder"):
            joints[name.replace("left", "right")] = joints[parent] - bones[:, index]
    joints["neck"] = joints["chest"] + 0.12 * bones[:, BONE["chest"]]
    return {name: point for name, point in joints.items() if name in JOINTS}


def as_skeleton(bones: Array, up: Array) -> Skeleton:
    """Unrelated frames of view-frame bones as one levelled skeleton, so that their angles can be taken."""
    return Skeleton.from_joints(np.arange(len(bones)), assemble(bones @ level_axes(up).swapaxes(-1, -2)))
