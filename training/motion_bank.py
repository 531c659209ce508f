"""Corpus and generated motion as a bank of basis vectors, from which a body of any proportions is a weighted sum."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ergoscope.data.arrays import UP, Array, across, angle_between_deg, norm, unit
from ergoscope.data.skeleton import JOINTS, SIDES, Skeleton, both_sides, opposite
from ergoscope.risk.angles import chest_axes, joint_angles
from ergoscope.simulate.body import head_rotation, pose_body
from training.work_motion import arm_motion, head_motion

HELD_OUT = ("cmu_02", "cmu_06", "cmu_26", "cmu_35", "cmu_86")
"""Subjects that training never sees."""

BASIS = (
    *("root", "pelvis_left", "pelvis_forward", "trunk", "chest_left", "chest_forward"),
    *("head_forward", "head_left", "head_up"),
    *both_sides("upper_arm", "forearm", "thigh", "shin", "foot_forward", "foot_up"),
)
AXIS = {name: index for index, name in enumerate(BASIS)}


class Bank(NamedTuple):
    vectors: Array
    """(frames, BASIS, 3). `root` is in metres; the others have a length of about one."""
    first: Array
    last: Array
    """The first and last frame of the take that each frame belongs to."""
    share: Array
    """Cumulative probability of drawing each frame."""


def read_corpus(folder: Path, held_out: bool) -> list[Skeleton]:
    """Takes of the training or the held-out subjects, with each subject's bias in knees and feet removed."""
    frames = pl.read_parquet(folder / "part-*.parquet").join(
        pl.read_csv(folder / "takes.csv").select("take", "subject", "skeleton"), on="take", maintain_order="left"
    )
    takes = []
    chosen = frames.filter(pl.col("subject").is_in(HELD_OUT) == held_out)
    for rows in chosen.partition_by("subject", "skeleton"):
        names = [name for name in JOINTS if f"{name}_x" in rows.columns and not name.startswith("head")]
        joints = {name: rows.select(f"{name}_{axis}" for axis in "xyz").to_numpy() / 1000 for name in names}
        for side in SIDES:
            _straighten_knee(joints, side)
            _add_heel(joints, side)
        take = rows["take"].rle_id().to_numpy()
        whole = Skeleton.from_joints(np.arange(len(rows)) / 30, joints)
        takes += [whole.take(take == index) for index in np.unique(take)]
    return takes


def _straighten_knee(joints: dict[str, Array], side: str) -> None:
    """Most CMU skeletons never straighten their knees: shift a subject's straightest stance to 4°."""
    hip, knee, ankle = (joints[f"{side}_{part}"] for part in ("hip", "knee", "ankle"))
    bend = angle_between_deg(knee - hip, ankle - knee)
    bias = np.clip(np.percentile(bend, 5) - 4, 0, 16)
    wanted = np.abs(bend - bias * ((100 - bend) / 70).clip(0, 1))
    middle = (hip + ankle) / 2
    line = unit(ankle - hip)
    half = np.radians(wanted / 2)[:, None]
    out = np.nan_to_num(across(knee - middle, line))
    joints[f"{side}_knee"] = hip + norm(knee - hip)[:, None] * (np.cos(half) * line + np.sin(half) * out)
    new_ankle = joints[f"{side}_knee"] + norm(ankle - knee)[:, None] * (np.cos(half) * line - np.sin(half) * out)
    joints[f"{side}_toe"] = joints[f"{side}_toe"] + new_ankle - ankle
    joints[f"{side}_ankle"] = new_ankle


def _add_heel(joints: dict[str, Array], side: str) -> None:
    """Place the heel so that the sole is level in the subject's usual stance."""
    ankle, toe = joints[f"{side}_ankle"], joints[f"{side}_toe"]
    instep = unit(toe - ankle)
    slope = np.percentile(np.arcsin(-instep @ UP), 35)
    above = across(joints[f"{side}_knee"] - ankle, instep)
    joints[f"{side}_heel"] = toe - 0.2 * (np.cos(slope) * instep + np.sin(slope) * above)


def with_new_arms(rng: np.random.Generator, take: Skeleton) -> Array:
    """The basis of a corpus take with generated arms, as when carrying something."""
    vectors = basis(rng, take)
    standing = pose_body(take.time_s, arm_motion(rng, joint_angles(take)["trunk_flexion"]))
    arms = [AXIS[name] for name in both_sides("upper_arm", "forearm")]
    vectors[:, arms] = basis(rng, standing)[:, arms] @ np.stack(chest_axes(take), axis=1)
    return vectors


def basis(rng: np.random.Generator, take: Skeleton) -> Array:
    """A take's basis vectors. The corpus's head direction is biased, so corpus takes get generated head motion."""
    joint = take.joint
    chest = chest_axes(take)
    trunk = take.middle("shoulder") - take.middle("hip")
    shoulders = joint("left_shoulder") - joint("right_shoulder")
    pelvis_left = unit(joint("left_hip") - joint("right_hip"))
    if np.isnan(joint("head")).any():
        neck = head_motion(rng, joint_angles(take)["trunk_flexion"])
        turned = head_rotation(neck["neck_flexion"], neck["neck_side_bend"], neck["neck_twist"])
        head = turned.swapaxes(1, 2) @ np.stack(chest, axis=1)
        forward, up = head[:, 0], head[:, 2]
        curl = 1.0
    else:
        forward, up = unit(joint("head_front") - joint("head")), unit(joint("head_top") - joint("head"))
        # The simulated trunk is rigid, where a real back shortens as it rounds.
        curl = 1 - rng.uniform(0, 0.13) * (1 - chest.up[:, 2:]).clip(0, 1) ** 0.7
    vectors = {
        "root": take.middle("hip"),
        "pelvis_left": pelvis_left,
        "pelvis_forward": unit(np.cross(pelvis_left, chest.up)),
        "trunk": curl * trunk / np.percentile(norm(trunk), 60),
        "chest_left": shoulders / np.median(norm(shoulders)),
        "chest_forward": chest.forward,
        "head_forward": forward,
        "head_left": np.cross(up, forward),
        "head_up": up,
    }
    bones = {
        "upper_arm": ("shoulder", "elbow"),
        "forearm": ("elbow", "wrist"),
        "thigh": ("hip", "knee"),
        "shin": ("knee", "ankle"),
        "foot_forward": ("heel", "toe"),
    }
    for side in SIDES:
        vectors |= {
            f"{side}_{name}": unit(joint(f"{side}_{b}") - joint(f"{side}_{a}")) for name, (a, b) in bones.items()
        }
        ankle = joint(f"{side}_ankle") - joint(f"{side}_heel") - 0.05 * vectors[f"{side}_shin"]
        vectors[f"{side}_foot_up"] = across(ankle, vectors[f"{side}_foot_forward"])
    return np.nan_to_num(np.stack([vectors[name] for name in BASIS], axis=1)).astype(np.float32)


def _mirrored(vectors: Array) -> Array:
    flipped = vectors[:, [AXIS[opposite(name)] for name in BASIS]] * np.array([1, -1, 1], np.float32)
    flipped[:, [AXIS[name] for name in BASIS if name.endswith("_left")]] *= -1
    return flipped


def make_bank(groups: Sequence[tuple[Sequence[Array], float]]) -> Bank:
    """Join groups of takes, each with its share of the draws, and their mirror images. Bent postures weigh more."""
    takes, weights = [], []
    for members, share in groups:
        doubled = [*members, *map(_mirrored, members)]
        # Long dances would crowd out the short takes of walking and everyday tasks.
        weight = np.concatenate([(2 - take[:, AXIS["trunk"], 2].clip(0, 1)) / len(take) ** 0.4 for take in doubled])
        takes += doubled
        weights.append(share * weight.astype(np.float64) / weight.sum())
    lengths = np.array([len(take) for take in takes])
    last = np.repeat(np.cumsum(lengths) - 1, lengths)
    share = np.cumsum(np.concatenate(weights))
    return Bank(np.concatenate(takes), last - np.repeat(lengths, lengths) + 1, last, share / share[-1])
