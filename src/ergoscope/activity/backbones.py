"""Pretrained image networks from timm, and a video's frames at their size."""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ergoscope.activity.torch_tools import DEVICE, in_batches, tensor
from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.data.example import Pictures
from ergoscope.data.extras import needs
from ergoscope.data.series import nearest
from ergoscope.video.decode import read_frames
from ergoscope.video.source import open_source

SIZE_PX = 224


def new_backbone(name: str) -> Any:
    """Without its last layer, so that VGG16 gives FC7. The weights come from the Hugging Face hub, once."""
    try:
        return needs("timm").create_model(name, pretrained=True, num_classes=0).to(DEVICE).eval()
    except (RuntimeError, OSError) as error:
        reason = str(error).partition("\n")[0][:150]
        remedy = "Give a timm model's name, such as resnet18.a1_in1k or vgg16.tv_in1k, or local-dir:FOLDER."
        raise InputError(f"The backbone {name} could not be loaded ({reason}). {remedy}") from None


backbone = cache(new_backbone)


def normalised(network: Any, images: Any) -> Any:
    """A batch of RGB bytes as the network's input."""
    mean, deviation = (tensor(255 * np.array(network.pretrained_cfg[key], np.float32)) for key in ("mean", "std"))
    return ((images - mean) / deviation).permute(0, 3, 1, 2)


def embed(network: Any, images: Array) -> Array:
    return in_batches(lambda batch: network(normalised(network, batch)), images, 32)


def input_px(network: Any) -> int:
    return int(network.pretrained_cfg["input_size"][1]) if network.pretrained_cfg.get("fixed_input_size") else SIZE_PX


def square_frames(video: Path | Pictures, time_s: Array, size_px: int) -> Array:
    """The frames nearest to the given times, stretched to squares."""
    if isinstance(video, Pictures):
        return np.stack(
            [cv2.resize(image, (size_px, size_px)) for image in video.images[nearest(video.time_s, time_s)]]
        )
    source = open_source(video)
    wanted, back = np.unique(
        np.searchsorted(source.time_s, time_s - 1e-4).clip(0, len(source.time_s) - 1), return_inverse=True
    )
    images = [
        cv2.resize(frame.image, (size_px, size_px)) for frame in read_frames(source, source.time_s[wanted], 2 * size_px)
    ]
    return np.stack(images)[back.clip(0, len(images) - 1)]


def jittered(rng: np.random.Generator, images: Array) -> Array:
    """Each image shifted by up to 10%, scaled by up to 10% and turned by up to 5°."""
    height, width = images.shape[1:3]
    moved = []
    for image in images:
        matrix: Array = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-5, 5), rng.uniform(0.9, 1.1))
        matrix[:, 2] += rng.uniform(-0.1, 0.1, 2) * (width, height)
        moved.append(cv2.warpAffine(image, matrix, (width, height)))
    return np.stack(moved)
