"""Parsa et al.'s three kinds of features of video frames.

- `image`: a pretrained backbone, and a head trained to name each frame's action. The head's hidden layer is the
  feature.
- `fine-tuned`: the same, after the backbone's last two convolutions are trained too.
- `p-cnn`: the backbone on the picture and on its optical flow, each normalised.

Differences from the paper: any timm backbone stands in for VGG16, and for P-CNN's VGG-f and motion network, whose
weights are not available; frames are taken at 5 Hz; flow is DIS; fine-tuning sees 1,000 frames three times.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from safetensors.numpy import load_file, save_file

from ergoscope.activity.backbones import backbone, embed, input_px, new_backbone, normalised, square_frames
from ergoscope.activity.interface import UNKNOWN, Options, classes_at
from ergoscope.activity.torch_tools import DEVICE, optimise, restored, tensor, torch, weights_of
from ergoscope.data import progress
from ergoscope.data.arrays import Array
from ergoscope.data.cache import cache_path
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from ergoscope.formats.files import replacing
from ergoscope.video.source import open_source

RATE_HZ, HEAD_WIDTH, TUNING_FRAMES = 5, 256, 1000
_CHUNK = 600


def _tuned(tensors: dict[str, Array]) -> dict[str, Array]:
    return {name.removeprefix("tuned."): values for name, values in tensors.items() if name.startswith("tuned.")}


def _flow_pictures(before: Array, after: Array) -> Array:
    """Flow as in P-CNN: x, y and its size as three channels around 128."""
    estimator, pictures = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST), []
    for pair in zip(before, after):
        first, second = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in pair)
        flow = estimator.calc(first, second, np.zeros((*first.shape, 2), np.float32))
        pictures.append((128 + 16 * np.dstack([flow, np.linalg.norm(flow, axis=2)])).clip(0, 255).astype(np.uint8))
    return np.stack(pictures)


def embed_frames(network: Any, images: Array, earlier: Array, flow: bool) -> Array:
    if not flow:
        return embed(network, images)
    halves = (embed(network, images), embed(network, _flow_pictures(earlier, images)))
    return np.hstack([half / (np.linalg.norm(half, axis=1, keepdims=True) + 1e-6) for half in halves])


def network_for(options: Options, tensors: dict[str, Array]) -> Any:
    tuned = _tuned(tensors)
    return restored(new_backbone(options.backbone), tuned, strict=False) if tuned else backbone(options.backbone)


def _embeddings(video: Path, options: Options, tensors: dict[str, Array]) -> tuple[Array, Array]:
    flow = options.video_features == "p-cnn"
    tuning = hashlib.sha256(b"".join(values.tobytes() for _, values in sorted(_tuned(tensors).items()))).hexdigest()
    saved = cache_path(video, (options.backbone, flow, tuning, RATE_HZ), ".safetensors")
    if not saved.is_file():
        network, time_s, rows = (
            network_for(options, tensors),
            np.arange(0, open_source(video).duration_s - 1e-6, 1 / RATE_HZ),
            [],
        )
        for at in range(0, len(time_s), _CHUNK):
            progress.report(f"Image features of {video.name}", at / len(time_s))
            images = square_frames(video, np.r_[time_s[max(at - 1, 0)], time_s[at : at + _CHUNK]], input_px(network))
            rows.append(embed_frames(network, images[1:], images[:-1], flow))
        with replacing(saved) as draft:
            save_file({"time_s": time_s, "rows": np.vstack(rows)}, draft)
    stored = load_file(saved)
    return stored["time_s"], stored["rows"]


def as_features(time_s: Array, rows: Array, tensors: dict[str, Array]) -> Signals:
    if "head.weight" in tensors:
        rows = (rows @ tensors["head.weight"].T + tensors["head.bias"]).clip(min=0)
    return Signals(time_s, tuple(f"f{index}" for index in range(rows.shape[1])), rows)


def image_features(video: Path, options: Options, tensors: dict[str, Array]) -> Signals:
    return as_features(*_embeddings(video, options, tensors), tensors)


def fit_image_features(examples: Sequence[Example], classes: Sequence[str], options: Options) -> dict[str, Array]:
    if options.video_features == "p-cnn":
        return {}
    embedded = [_embeddings(Path(str(example.video)), options, {}) for example in examples]
    torch.manual_seed(options.seed)
    truths = [classes_at(example, classes, time_s) for example, (time_s, _) in zip(examples, embedded)]
    truth = np.concatenate(truths)
    rows, wanted = tensor(np.vstack([rows for _, rows in embedded])[truth != UNKNOWN]), tensor(truth[truth != UNKNOWN])
    layers = (
        torch.nn.Linear(rows.shape[1], HEAD_WIDTH),
        torch.nn.ReLU(),
        torch.nn.Dropout(0.5),
        torch.nn.Linear(HEAD_WIDTH, len(classes)),
    )
    head, loss = torch.nn.Sequential(*layers).to(DEVICE), torch.nn.functional.cross_entropy
    optimise(torch.optim.Adam(head.parameters(), 1e-3), lambda n: loss(head(rows[n]), wanted[n]), len(rows), 64, 20)
    tensors = {}
    if options.video_features == "fine-tuned":
        network, every = new_backbone(options.backbone).requires_grad_(False), 1 + len(rows) // TUNING_FRAMES
        picks = [
            (one.video, time_s[y != UNKNOWN][::every], y[y != UNKNOWN][::every])
            for one, (time_s, _), y in zip(examples, embedded, truths)
        ]
        images = np.concatenate(
            [square_frames(Path(str(video)), time_s, input_px(network)) for video, time_s, _ in picks if len(time_s)]
        )
        labels = tensor(np.concatenate([y for *_, y in picks]))
        last = {
            name: layer
            for name, layer in network.named_modules()
            if isinstance(layer, torch.nn.Conv2d) and layer.kernel_size not in ((1, 1), (7, 7))
        }
        last = {name: last[name].requires_grad_() for name in list(last)[-2:]}
        optimiser = torch.optim.Adam(
            [*head.parameters(), *(p for layer in last.values() for p in layer.parameters())], 1e-5
        )
        optimise(
            optimiser,
            lambda n: loss(head(network(normalised(network, tensor(images[n])))), labels[n]),
            len(images),
            32,
            3,
        )
        tensors = {
            f"tuned.{name}.{key}": values for name, layer in last.items() for key, values in weights_of(layer).items()
        }
    return tensors | {f"head.{name}": values for name, values in weights_of(head[0]).items()}
