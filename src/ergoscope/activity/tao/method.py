"""`frequency-cnn`, `orientation-cnn`, `frame-cnn`, `clip-cnn` and, fusing those that the streams allow, `four-modal`.

Differences from the paper: any timm backbone stands in for VGG16, and sees orientation histories at 64 pixels unless it
is a VGG. Without a C3D weights file, clips go through that backbone and a temporal head. Several sensors give one
image each. Training uses Adam for 10 epochs, not SGD for 100 to 1,000. Video gets one augmented copy. The top
probabilities are renormalised for weighted fusion. A short clip gets the mean of its windows.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ergoscope.activity.channels import mean_and_deviation
from ergoscope.activity.interface import (
    UNKNOWN,
    Options,
    Prediction,
    Trained,
    are_clips,
    by_sensor,
    classes_at,
    layout,
    softmax,
)
from ergoscope.activity.tao.fusion import fuse
from ergoscope.activity.tao.modalities import (
    HOP_S,
    STREAM,
    WINDOW_S,
    sensor_windows,
    signal_inputs,
    video_inputs,
    window_starts_s,
)
from ergoscope.activity.torch_tools import DEVICE, in_batches, optimise, restored, tensor, torch, weights_of
from ergoscope.data.arrays import Array, known_mean
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example

EPOCHS = 10
_NO_C3D = "No C3D weights were given, so clips go through the image backbone {} and a temporal head."


def _network(modality: str, shape: Sequence[int], classes: int) -> Any:
    from ergoscope.activity.tao import networks

    if modality == "frequency-cnn":
        return networks.frequency_cnn(shape[0], classes)
    return (networks.TemporalHead if len(shape) == 2 else networks.classifier)(shape[-1], classes)


def _inputs(
    modality: str,
    examples: Sequence[Example],
    kept: list[Array],
    settings: dict[str, Any],
    rng: np.random.Generator | None,
) -> list[Array]:
    """The `kept` windows of all the examples, end to end; then the augmented copies."""
    options = Options(**settings["options"])
    if STREAM[modality] == "imu":
        sensors = by_sensor(settings["inputs"]["imu"])
        windows = [
            np.concatenate([sensor_windows(one, sensor)[mask] for one, mask in zip(examples, kept)])
            for sensor in sensors
        ]
        return signal_inputs(modality, windows, options, rng)
    each = [
        video_inputs(modality, one.video, window_starts_s(one)[mask], options, rng)
        for one, mask in zip(examples, kept)
        if one.video and mask.any()
    ]
    return [np.concatenate(parts) for parts in zip(*each)]


def fit(examples: Sequence[Example], classes: Sequence[str], options: Options) -> Trained:
    streams = {stream for example in examples for stream in example.streams}
    wanted = list(STREAM) if options.method == "four-modal" else [options.method]
    modalities = [name for name in wanted if STREAM[name] in streams]
    if not modalities:
        raise InputError(
            f"{options.method} needs {' or '.join(sorted({STREAM[name] for name in wanted}))}, "
            f"which the data set lacks."
        )
    inputs = {
        name: columns
        for name, columns in layout(examples).items()
        if name == "imu" and "imu" in map(STREAM.get, modalities)
    }
    settings: dict[str, Any] = {"options": asdict(options), "inputs": inputs, "classes": len(classes), "shapes": {}}
    settings["whole_s"] = 2 * max(np.ptp(example.span_s) for example in examples) if are_clips(examples) else 0
    if "clip-cnn" in modalities and not options.c3d_weights:
        settings["note"] = _NO_C3D.format(options.backbone)
    trained = Trained(settings)
    for modality in modalities:
        own = [example for example in examples if STREAM[modality] in example.streams]
        truths = [classes_at(one, classes, window_starts_s(one) + min(WINDOW_S, np.ptp(one.span_s)) / 2) for one in own]
        copies = _inputs(
            modality, own, [truth != UNKNOWN for truth in truths], settings, np.random.default_rng(options.seed)
        )
        rows, truth = np.concatenate(copies), np.concatenate(truths)
        settings["shapes"][modality] = rows.shape[1:]
        trained.put(
            modality, fit_modality(modality, rows, np.tile(truth[truth != UNKNOWN], len(copies)), len(classes), options)
        )
    return trained


def fit_modality(modality: str, rows: Array, truth: Array, classes: int, options: Options) -> dict[str, Array]:
    torch.manual_seed(options.seed)
    mean, deviation = mean_and_deviation(rows.reshape(-1, 1 if modality == "frequency-cnn" else rows.shape[-1]))
    deviation = deviation + np.float32(0.1 * deviation.mean())
    network, inputs, wanted = (
        _network(modality, rows.shape[1:], classes).to(DEVICE),
        tensor((rows - mean) / deviation),
        tensor(truth),
    )
    optimiser = torch.optim.Adam(network.parameters(), 1e-3, weight_decay=1e-5)
    optimise(
        optimiser,
        lambda n: torch.nn.functional.cross_entropy(network(inputs[n]), wanted[n]),
        len(rows),
        64,
        options.epochs or EPOCHS,
    )
    return {"mean": mean, "deviation": deviation} | weights_of(network)


def classifier_of(trained: Trained, modality: str) -> Any:
    """A function from a batch of inputs to logits."""
    weights = trained.get(modality)
    mean, deviation = tensor(weights.pop("mean")), tensor(weights.pop("deviation"))
    network = restored(_network(modality, trained.settings["shapes"][modality], trained.settings["classes"]), weights)
    return lambda rows: network((rows - mean) / deviation)


def probabilities(trained: Trained, example: Example) -> dict[str, Array]:
    """Each window's, by each modality whose stream the example has. NaN where the sensors are silent."""
    every, found = np.ones(len(window_starts_s(example)), bool), {}
    for modality in trained.settings["shapes"]:
        if STREAM[modality] in example.streams:
            rows = _inputs(modality, [example], [every], trained.settings, None)[0]
            found[modality] = softmax(in_batches(classifier_of(trained, modality), rows, 256))
            if STREAM[modality] == "imu" and example.imu:
                heard_s = example.imu.time_s[np.isfinite(example.imu.values).any(1)]
                first, stop = np.searchsorted(heard_s, window_starts_s(example) + np.array([[0], [WINDOW_S]]))
                found[modality][first == stop] = np.nan
    return found


def decide(trained: Trained, example: Example, found: Sequence[Array], rule: str) -> Prediction:
    start_s, end_s = example.span_s
    scores = fuse(np.array(found), rule)
    edges_s = np.r_[start_s, window_starts_s(example)[1:] + (WINDOW_S - HOP_S) / 2, end_s]
    if end_s - start_s <= trained.settings["whole_s"]:
        scores, edges_s = known_mean(scores, 0)[None], edges_s[[0, -1]]
    known = np.nan_to_num(scores)
    return Prediction(
        edges_s, np.where(np.isnan(scores[:, 0]), UNKNOWN, known.argmax(1)), known.max(1) / (known.sum(1) + 1e-9)
    )


def predict(trained: Trained, example: Example) -> Prediction:
    return decide(
        trained, example, list(probabilities(trained, example).values()), trained.settings["options"]["fusion"]
    )


def activation_map(trained: Trained, image: Array) -> Array:
    """Where `frame-cnn` finds evidence for its answer, from 0 to 1.

    With hidden layers in the head, this is Grad-CAM.
    """
    from ergoscope.activity.backbones import backbone, normalised

    network = backbone(trained.settings["options"]["backbone"])
    maps = network.forward_features(normalised(network, tensor(image[None]))).detach().requires_grad_()
    (slope,) = torch.autograd.grad(classifier_of(trained, "frame-cnn")(network.forward_head(maps)).max(), maps)
    heat = (slope.mean((2, 3), keepdim=True) * maps).sum(1)[0].relu().detach().cpu().numpy()
    return heat / (heat.max() + 1e-9)
