"""The segmenting networks.

Each maps (batch, features, steps) to a list of (batch, classes, steps), the last its answer.
"""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional


class EdTcn(nn.Module):
    """Lea et al.'s encoder-decoder: 64 and 96 long filters, mirrored, with ReLU divided by the channel maximum."""

    def __init__(self, features: int, classes: int, filter_steps: int) -> None:
        super().__init__()
        widths = (features, 64, 96, 96, 64)
        self.layers = nn.ModuleList(
            nn.Conv1d(a, b, filter_steps | 1, padding="same") for a, b in itertools.pairwise(widths)
        )
        self.output = nn.Conv1d(64, classes, 1)

    def forward(self, steps: Tensor) -> list[Tensor]:
        hidden = functional.pad(steps, (0, -steps.shape[2] % 4))
        for index, layer in enumerate(self.layers):
            hidden = hidden.repeat_interleave(2, 2) if index >= 2 else hidden
            hidden = functional.dropout1d(layer(hidden), 0.3, self.training).relu()
            hidden = hidden / (hidden.amax(1, keepdim=True) + 1e-5)
            hidden = functional.max_pool1d(hidden, 2) if index < 2 else hidden
        return [self.output(hidden)[..., : steps.shape[2]]]


class DilatedTcn(nn.Module):
    """Five stacks of three gated, dilated layers of 32, 64 and 96 filters, with skip connections, as the paper's text
    has it.
    """

    def __init__(self, features: int, classes: int, filter_steps: int) -> None:
        super().__init__()
        layers = [(width, 2**depth) for _ in range(5) for depth, width in enumerate((32, 64, 96))]
        self.input = nn.Conv1d(features, 64, 3, padding="same")
        self.gates = nn.ModuleList(nn.Conv1d(64, 2 * width, 3, dilation=gap, padding="same") for width, gap in layers)
        self.mixes = nn.ModuleList(nn.Conv1d(width, 64, 1) for width, _ in layers)
        self.output = nn.Sequential(nn.ReLU(), nn.Conv1d(64, 64, 1), nn.ReLU(), nn.Conv1d(64, classes, 1))

    def forward(self, steps: Tensor) -> list[Tensor]:
        hidden, skips = self.input(steps), []
        for gate, mix in zip(self.gates, self.mixes):
            value, opening = functional.dropout1d(gate(hidden), 0.3, self.training).chunk(2, 1)
            skips.append(mix(value.tanh() * opening.sigmoid()))
            hidden = hidden + skips[-1]
        return [self.output(torch.stack(skips).sum(0))]


class BiLstm(nn.Module):
    def __init__(self, features: int, classes: int, filter_steps: int) -> None:
        super().__init__()
        self.memory = nn.LSTM(features, 64, batch_first=True, bidirectional=True)
        self.output = nn.Conv1d(128, classes, 1)

    def forward(self, steps: Tensor) -> list[Tensor]:
        return [self.output(self.memory(steps.transpose(1, 2))[0].transpose(1, 2))]


class _Stage(nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.input, self.output = nn.Conv1d(features, 64, 1), nn.Conv1d(64, classes, 1)
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(64, 64, 3, padding=2**n, dilation=2**n), nn.ReLU(), nn.Conv1d(64, 64, 1), nn.Dropout()
            )
            for n in range(10)
        )

    def forward(self, steps: Tensor) -> Tensor:
        hidden = self.input(steps)
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        return self.output(hidden)


class MsTcn(nn.Module):
    """Abu Farha and Gall (2019): four stages of ten dilated layers, each refining the one before."""

    def __init__(self, features: int, classes: int, filter_steps: int) -> None:
        super().__init__()
        self.stages = nn.ModuleList(_Stage(width, classes) for width in (features, classes, classes, classes))

    def forward(self, steps: Tensor) -> list[Tensor]:
        answers: list[Tensor] = []
        for stage in self.stages:
            answers.append(stage(answers[-1].softmax(1) if answers else steps))
        return answers


NETWORKS = {"ed-tcn": EdTcn, "d-tcn": DilatedTcn, "bilstm": BiLstm, "ms-tcn": MsTcn}
