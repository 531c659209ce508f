"""Train the 2D-to-3D network on a motion-capture corpus and generated work motion. No video is involved."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn.functional import normalize

from ergoscope.data.skeleton import SIDES
from ergoscope.pose import pose3d_network as network
from ergoscope.pose.pose3d_inputs import MISSING, POINT, features
from ergoscope.pose.pose3d_network import BLOCKS, BONE, BONES, CONTEXT, OUTPUTS, RATED_ANGLES, WIDTH
from ergoscope.risk.angles import joint_angles
from training.filming import GROUP, Sample, film, with_blind_spots
from training.motion_bank import Bank, basis, make_bank, read_corpus, with_new_arms
from training.work_motion import work_take

SHIPPED = Path(network.__file__).with_name("pose3d.safetensors")
TRACKS_PER_STEP = 96

_HINGES = [
    (f"{side}_{a}" if a != "chest" else a, f"{side}_{b}")
    for a, b in (("chest", "elbow"), ("elbow", "wrist"), ("knee", "ankle"))
    for side in SIDES
] + [("chest", "head_front"), ("left_hip", "left_shoulder")]
_FIRST, _SECOND = ([BONE[name] for name in names] for names in zip(*_HINGES))
_END_POINT = [POINT.get(name, POINT["left_hip" if name == "chest" else "nose"]) for name in BONES]
_IMPORTANCE = torch.tensor(
    [2.0 if name == "chest" else 0.3 if name.endswith(("heel", "toe")) else 1.0 for name in BONES]
)


def training_bank(rng: np.random.Generator, corpus: Path) -> Bank:
    takes = read_corpus(corpus, held_out=False)
    return make_bank(
        [
            ([basis(rng, take) for take in takes for _ in range(2)], 0.4),
            ([with_new_arms(rng, take) for take in takes for _ in range(2)], 0.13),
            ([basis(rng, work_take(rng)) for _ in range(5000)], 0.47),
        ]
    )


def initial_weights(inputs: int) -> dict[str, torch.Tensor]:
    layers = {"input": (inputs, WIDTH, 1), "vote": (WIDTH, 2 * CONTEXT, 0.5), "context": (CONTEXT, WIDTH, 0.5)}
    for name in (f"{stage}.{block}" for stage in ("encoder", "decoder") for block in range(BLOCKS)):
        layers |= {f"{name}.in": (WIDTH, WIDTH, 1.4), f"{name}.out": (WIDTH, WIDTH, 0.3)}
    weights = {}
    for name, (rows, columns, gain) in (layers | {"output": (WIDTH, OUTPUTS, 0.1)}).items():
        weights[f"{name}.weight"] = (torch.randn(rows, columns) * gain / rows**0.5).requires_grad_()
        weights[f"{name}.bias"] = torch.zeros(columns, requires_grad=True)
    return weights


def forward(weights: dict[str, torch.Tensor], sample: Sample) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    with torch.autocast("cpu", torch.bfloat16):
        code, vote, log_weight = network.encode(weights, torch.from_numpy(features(sample.windows)))
    shares = torch.from_numpy(sample.shares_context).float()
    weight = log_weight.exp().reshape(-1, GROUP, CONTEXT)
    context = shares @ (weight * vote.reshape(weight.shape)) / (shares @ weight)
    with torch.autocast("cpu", torch.bfloat16):
        decoded = network.decode(weights, code, context.reshape(-1, CONTEXT))
    return network.read_out(weights, decoded)


def _between(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return 2 * torch.atan2(((a - b).square().sum(-1) + 1e-6).sqrt(), ((a + b).square().sum(-1) + 1e-6).sqrt())


def losses(weights: dict[str, torch.Tensor], sample: Sample) -> tuple[torch.Tensor, np.ndarray]:
    """The loss, and the mean absolute error of each rated angle."""
    bones, up, log_error = forward(weights, sample)
    true_bones, true_up = torch.from_numpy(sample.bones), torch.from_numpy(sample.up)
    true_length = true_bones.norm(dim=-1, keepdim=True)
    direction, true_direction, up = normalize(bones, dim=-1), true_bones / true_length, normalize(up, dim=-1)
    seen = torch.from_numpy(np.where(sample.windows.state[:, 0, _END_POINT] == MISSING, 0.3, 1).astype(np.float32))

    placement = (((bones - true_bones) / true_length).norm(dim=-1) * seen * _IMPORTANCE).mean()
    hinges = _between(direction[:, _FIRST], direction[:, _SECOND]) - _between(
        true_direction[:, _FIRST], true_direction[:, _SECOND]
    )
    slopes = _between(direction, up[:, None]) - _between(true_direction, true_up[:, None])
    gravity = _between(up, true_up).mean() + 2 * slopes[:, BONE["chest"]].abs().mean() + slopes.abs().mean()

    found = joint_angles(network.as_skeleton(bones.detach().numpy(), up.detach().numpy()))
    truth = joint_angles(network.as_skeleton(sample.bones, sample.up))
    miss = np.nan_to_num(np.stack([np.abs(found[name] - truth[name]) for name in RATED_ANGLES], -1)).clip(0, 60)
    calibration = (torch.from_numpy(miss) * (-log_error).exp() + log_error).mean()
    return placement + 0.7 * (hinges.abs() * seen[:, _SECOND]).mean() + 0.15 * gravity + 0.03 * calibration, miss.mean(
        0
    )


def train(corpus: Path, output: Path, steps: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    bank = training_bank(rng, corpus)
    weights = initial_weights(features(film(rng, bank, np.zeros(1, bool)).windows).shape[1])
    optimiser = torch.optim.AdamW(weights.values(), 1e-3, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 300, 1 - step / steps))
    started, recent = time.monotonic(), []
    for step in range(1, steps + 1):
        photo = rng.random(TRACKS_PER_STEP) < 0.17
        loss, miss = losses(weights, with_blind_spots(rng, film(rng, bank, photo), photo))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
        recent.append(miss)
        if step % 1000 == 0 or step == steps:
            print(f"step {step}, {time.monotonic() - started:.0f} s, errors", *np.mean(recent, 0).round(1), flush=True)
            recent.clear()
            save_file({name: value.detach().half().numpy() for name, value in weights.items()}, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder with takes.csv and part-*.parquet")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--steps", type=int, default=36_000)
    parser.add_argument("--seed", type=int, default=0)
    train(**vars(parser.parse_args()))
