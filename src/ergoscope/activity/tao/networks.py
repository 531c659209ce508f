"""The paper's networks."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from ergoscope.data.errors import InputError


def frequency_cnn(sensors: int, classes: int) -> nn.Module:
    """Two 5×5 convolutions with pooling, to 10×8×64, then 128 units. Each sensor's image is an input channel."""
    return nn.Sequential(
        *(nn.Conv2d(sensors, 32, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(10 * 8 * 64, 128), nn.ReLU(), nn.Dropout(0.5), nn.Linear(128, classes)),
    )


def classifier(features: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.Linear(features, 128), nn.ReLU(), nn.Dropout(0.5), nn.Linear(128, classes))


class TemporalHead(nn.Module):
    """Stands in for C3D: a convolution over time, on an image backbone's features of the clip's frames."""

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.over_time, self.classify = nn.Conv1d(features, 64, 3), classifier(128, classes)

    def forward(self, clips: Tensor) -> Tensor:
        hidden = self.over_time(clips.transpose(1, 2)).relu()
        return self.classify(torch.cat([hidden.mean(2), hidden.amax(2)], 1))


class C3D(nn.Module):
    """Tran et al. (2015) up to FC6, for clips of 16 frames of 112 × 112. Its widths follow the weights."""

    LAYERS = ("conv1", "conv2", "conv3a", "conv3b", "conv4a", "conv4b", "conv5a", "conv5b")
    MEAN_BGR = (90.0, 98.0, 102.0)

    def __init__(self, path: Path) -> None:
        super().__init__()
        try:
            weights = load_file(path)
            self.weights = {
                f"{layer}.{kind}": weights[f"{layer}.{kind}"].float()
                for layer in (*self.LAYERS, "fc6")
                for kind in ("weight", "bias")
            }
        except (OSError, SafetensorError, KeyError) as error:
            remedy = "Give a safetensors file with conv1 to conv5b and fc6, each with a weight and a bias."
            raise InputError(f"is not a C3D weights file ({error}). {remedy}", path) from None

    def forward(self, clips: Tensor) -> Tensor:
        """From RGB bytes, shaped (clips, 16, 112, 112, 3)."""
        weights = {name: values.to(clips.device) for name, values in self.weights.items()}
        hidden = (clips.flip(-1) - clips.new_tensor(self.MEAN_BGR, dtype=torch.float32)).permute(0, 4, 1, 2, 3)
        for layer in self.LAYERS:
            hidden = nn.functional.conv3d(
                hidden, weights[f"{layer}.weight"], weights[f"{layer}.bias"], padding=1
            ).relu()
            if not layer.endswith("a"):
                padding = (0, 1, 1) if layer == "conv5b" else 0
                hidden = nn.functional.max_pool3d(hidden, (1, 2, 2) if layer == "conv1" else 2, padding=padding)
        return nn.functional.linear(hidden.flatten(1), weights["fc6.weight"], weights["fc6.bias"]).relu()
