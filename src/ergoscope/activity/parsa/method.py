"""`ed-tcn`, `d-tcn`, `bilstm`, `svm` and `ms-tcn`, over all the chosen streams side by side.

Differences from the paper: features are standardised; the ED-TCN's filter is the mean length of the shortest class,
held between 15 and 51 steps; the TCNs train for 200 epochs, not 500, unless told otherwise; recordings are cut into
pieces of 2,048 steps for training. `ms-tcn` is a later method, offered as a baseline.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.activity.channels import mean_and_deviation, standardised
from ergoscope.activity.interface import (
    UNKNOWN,
    Options,
    Prediction,
    Trained,
    classes_at,
    durations_by_class,
    layout,
    sample_step_s,
    softmax,
    steps,
)
from ergoscope.activity.step_features import step_blocks
from ergoscope.data.arrays import Array
from ergoscope.data.example import Example

EPOCHS = {"ed-tcn": 200, "d-tcn": 200, "bilstm": 200, "ms-tcn": 50}
FILTER_STEPS = (15, 51)
_PIECE = 2048


def _inputs(example: Example, settings: dict[str, Any]) -> dict[str, Array]:
    time_s = steps(example, settings["hop_s"])[1]
    return {
        name: np.hstack(step_blocks(example, name, settings, time_s))
        for name in settings["inputs"]
        if name in example.timed
    }


def _side_by_side(inputs: dict[str, Array], widths: dict[str, int]) -> Array:
    count = len(next(iter(inputs.values())))
    return np.hstack([inputs.get(name, np.full((count, width), np.nan, np.float32)) for name, width in widths.items()])


def fit(examples: Sequence[Example], classes: Sequence[str], options: Options) -> Trained:
    settings: dict[str, Any] = {"method": options.method, "inputs": layout(examples), "classes": len(classes)}
    settings["hop_s"] = max(sample_step_s(examples), 0.25 if "imu" in settings["inputs"] else 1 / 15)
    shortest_s = min(own.mean() for own in durations_by_class(examples, classes))
    settings["filter_steps"] = int(np.clip(round(shortest_s / settings["hop_s"]), *FILTER_STEPS))
    examples = [example for example in examples if example.timed]
    inputs = [_inputs(example, settings) for example in examples]
    settings["widths"] = {name: rows.shape[1] for one in inputs for name, rows in one.items()}
    raw = [_side_by_side(one, settings["widths"]) for one in inputs]
    trained = Trained(settings, dict(zip(("mean", "deviation"), mean_and_deviation(np.vstack(raw)))))
    rows = [standardised(one, trained.tensors["mean"], trained.tensors["deviation"]) for one in raw]
    truth = [classes_at(example, classes, steps(example, settings["hop_s"])[1] + 1e-3) for example in examples]
    if options.method == "svm":
        trained.put("svm", fit_svm(np.vstack(rows), np.concatenate(truth), len(classes), options.seed))
    else:
        trained.put("network", fit_network(rows, truth, settings, options))
    return trained


def fit_svm(rows: Array, truth: Array, classes: int, seed: int) -> dict[str, Array]:
    from sklearn.svm import LinearSVC

    machine = LinearSVC(loss="squared_hinge", dual=False, tol=1e-2, random_state=seed)
    machine.fit(rows[truth != UNKNOWN], truth[truth != UNKNOWN])
    planes = np.column_stack([machine.coef_, machine.intercept_])
    every = np.zeros((classes, planes.shape[1]), np.float32)
    every[:, -1] = -100
    every[machine.classes_] = np.vstack([-planes, planes]) if len(planes) == 1 else planes
    return {"planes": every}


def _network(settings: dict[str, Any]) -> Any:
    from ergoscope.activity.parsa.networks import NETWORKS

    return NETWORKS[settings["method"]](sum(settings["widths"].values()), settings["classes"], settings["filter_steps"])


def fit_network(
    rows: list[Array], truth: list[Array], settings: dict[str, Any], options: Options, batch: int = 0
) -> dict[str, Array]:
    from ergoscope.activity.torch_tools import DEVICE, optimise, tensor, torch, weights_of

    torch.manual_seed(options.seed)
    network, multistage = _network(settings).to(DEVICE), options.method == "ms-tcn"
    pieces = [
        (tensor(x[at : at + _PIECE]), tensor(y[at : at + _PIECE]))
        for x, y in zip(rows, truth)
        for at in range(0, len(x), _PIECE)
        if (y[at : at + _PIECE] != UNKNOWN).any()
    ]
    if options.method == "ed-tcn":
        optimiser = torch.optim.RMSprop(network.parameters(), 1e-3, alpha=0.9)
    else:
        optimiser = torch.optim.Adam(network.parameters(), 5e-4 if multistage else 1e-3)

    def loss_of(chosen: Array) -> Any:
        x, y = (
            torch.nn.utils.rnn.pad_sequence([pieces[n][part] for n in chosen], True, fill)
            for part, fill in ((0, 0), (1, UNKNOWN))
        )
        total = 0
        for logits in network(x.transpose(1, 2)):
            total += torch.nn.functional.cross_entropy(logits, y, ignore_index=UNKNOWN)
            if multistage and logits.shape[2] > 1:
                logs = logits.log_softmax(1)
                total += 0.15 * (logs[..., 1:] - logs[..., :-1].detach()).square().clamp(max=16).mean()
        return total

    batch = batch or (1 if multistage else max(1, min(8, len(pieces) // 5)))
    optimise(optimiser, loss_of, len(pieces), batch, options.epochs or EPOCHS[options.method])
    return weights_of(network)


def step_logits(trained: Trained, rows: Array) -> Array:
    """From standardised (sequences, steps, features) to (sequences, steps, classes)."""
    if trained.settings["method"] == "svm":
        planes = trained.tensors["svm/planes"]
        return rows @ planes[:, :-1].T + planes[:, -1]
    from ergoscope.activity.torch_tools import in_batches, restored

    network = restored(_network(trained.settings), trained.get("network"))
    return in_batches(lambda x: network(x)[-1], rows.transpose(0, 2, 1), 256).transpose(0, 2, 1)


def predict(trained: Trained, example: Example) -> Prediction:
    settings, tensors = trained.settings, trained.tensors
    raw = _side_by_side(_inputs(example, settings), settings["widths"])
    rows = standardised(raw, tensors["mean"], tensors["deviation"])
    logits = step_logits(trained, rows[None])[0]
    classes = np.where(np.isnan(raw).all(1), UNKNOWN, logits.argmax(1))
    return Prediction(steps(example, settings["hop_s"])[0], classes, softmax(logits).max(1))
