"""A trained model, and its folder of JSON and tensors."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ergoscope.activity.columns import matched_columns
from ergoscope.activity.decoding import successions
from ergoscope.activity.interface import (
    NOVEL,
    RECOGNISERS,
    UNKNOWN,
    Options,
    Prediction,
    Trained,
    layout,
    recogniser_named,
)
from ergoscope.activity.metrics import segments_of
from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.signals import Signals
from ergoscope.data.timeline import OTHER, Segment, Timeline
from ergoscope.formats.files import replacing

FORMAT_VERSION = 1
MANIFEST, TENSORS = "model.json", "tensors.safetensors"
IMAGE_FEATURES = ("image", "both", "fine-tuned", "p-cnn")
VIDEO_FEATURES = ("pose", *IMAGE_FEATURES)
_READS_VIDEO = ("frame-cnn", "clip-cnn", "four-modal")


def wants_pose(options: Options) -> bool:
    return options.video_features in ("pose", "both") and options.method not in (
        *_READS_VIDEO,
        "frequency-cnn",
        "orientation-cnn",
        "sparse-network",
    )


@dataclass(frozen=True)
class Model:
    """A job's steps as `train` has learned them, for `predict` and `analyze`. Make one with `train` or `Model.load`.

    Parameters
    ----------
    options : Options
        The method and its settings.
    classes : list of str
        The labels, sorted.
    streams : list of str
        Those of video, skeleton, imu and features that it reads.
    trained : Trained
        What the method has learned.
    columns : dict
        The columns of each input, as trained.
    successions : list of list of float
        How often each class followed each other.
    action_risk : dict
        REBA for each class, from 1 to 15, for recordings in which posture cannot be measured.

    Examples
    --------
    >>> import ergoscope
    >>> _ = ergoscope.demo("jobs/monday")
    >>> folder = ergoscope.train("jobs", epochs=2).save("models/packing")
    >>> ergoscope.Model.load(folder).streams
    ['skeleton']
    """

    options: Options
    classes: list[str]
    streams: list[str]
    trained: Trained
    columns: dict[str, list[str]]
    successions: list[list[float]]
    action_risk: dict[str, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        classes = _describe(f"{len(self.classes)} classes", [label[:30] for label in self.classes])
        return f"<Model: {self.options.method}, from {' and '.join(self.streams)}, {classes}>"

    @cached_property
    def _image_tensors(self) -> dict[str, Any]:
        return self.trained.get("image features")

    @property
    def reads_pictures(self) -> bool:
        """Whether it can label a video in which no body is found."""
        return "image" in self.columns or self.options.method in _READS_VIDEO

    def fitted_to(self, example: Example) -> Example:
        """The example with the inputs that this model reads. Refuses one that has none of them."""
        body = example.skeleton or example.pose
        if "skeleton" in self.columns and "pose" not in self.columns:
            example = replace(example, skeleton=body)
        elif "pose" in self.columns and "skeleton" not in self.columns:
            example = replace(example, pose=example.pose or body)
        if "image" in self.columns and example.video and example.image is None:
            from ergoscope.activity.image_features import image_features

            example = replace(example, image=image_features(example.video, self.options, self._image_tensors))
        unread: dict[str, Any] = {name: None for name in example.timed if name not in self.columns}
        for name, data in example.timed.items():
            if name in self.columns and isinstance(data, Signals):
                unread[name] = matched_columns(data, self.columns[name], name)
        usable = replace(example, **unread)
        if not usable.timed and not (example.video and self.options.method in _READS_VIDEO):
            has = " and ".join(
                _describe(name, getattr(getattr(example, name), "names", ())) for name in example.streams
            )
            wanted = " or ".join(_describe(name, self.columns.get(name, ())) for name in self.streams)
            raise InputError(
                f"has {has or 'no stream'}, and the model needs {wanted}. Use a model trained on such data.",
                example.name,
            )
        return usable

    def predict(self, example: Example) -> Timeline:
        return self.as_timeline(recogniser_named(self.options.method).predict(self.trained, self.fitted_to(example)))

    def as_timeline(self, prediction: Prediction) -> Timeline:
        edges_s, classes, confidence = prediction
        return Timeline(
            tuple(
                Segment(
                    round(float(edges_s[a]), 4),
                    round(float(edges_s[b]), 4),
                    OTHER if label == NOVEL else self.classes[label],
                    min(0.999, float(confidence[a:b].mean())),
                )
                for label, a, b in zip(*segments_of(classes, [UNKNOWN]))
            )
        )

    def likely_next(self, label: str) -> str | None:
        after = self.successions[self.classes.index(label)] if label in self.classes else [0]
        return self.classes[int(np.argmax(after))] if max(after) else None

    @staticmethod
    def load(folder: str | PathLike[str]) -> "Model":
        """The model that `save` or `train` wrote into `folder`."""
        return load_model(Path(folder))

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write two files into `folder`, which is made if need be. Only `overwrite` replaces an earlier model."""
        folder = Path(folder)
        if any(path.is_file() for path in (folder, *folder.parents)):
            raise InputError("is a file, or lies in one, and a model is a folder. Choose another name.", folder)
        if not overwrite and any((folder / name).exists() for name in (MANIFEST, TENSORS)):
            raise InputError("already holds a model. Choose another name, or give overwrite=True.", folder)
        folder.mkdir(parents=True, exist_ok=True)
        about = {name: getattr(self, name) for name in ("classes", "action_risk", "streams", "columns", "successions")}
        manifest = {
            "format_version": FORMAT_VERSION,
            "options": asdict(self.options),
            **about,
            "settings": self.trained.settings,
        }
        with replacing(folder / MANIFEST) as text, replacing(folder / TENSORS) as tensors:
            save_file({name: np.ascontiguousarray(values) for name, values in self.trained.tensors.items()}, tensors)
            text.write_text(json.dumps(manifest, indent=1, ensure_ascii=False), "utf-8")
        return folder


def _describe(stream: str, names: Sequence[str]) -> str:
    return f"{stream} ({', '.join(names[:3])}{', …' if len(names) > 3 else ''})" if names else stream


def train_model(examples: Sequence[Example], options: Options) -> Model:
    examples = [example for example in examples if len(example.labels) and (example.streams or example.timed)]
    classes = sorted({segment.label for example in examples for segment in example.labels})
    if len(classes) < 2:
        found = f"only one class, “{classes[0]}”" if classes else "no labelled recording with the chosen streams"
        raise InputError(f"The training data has {found}. Label at least two different actions.")
    streams = list(dict.fromkeys(stream for example in examples for stream in example.streams))
    image_tensors = {}
    if options.video_features in IMAGE_FEATURES and "video" in streams and options.method not in _READS_VIDEO:
        from ergoscope.activity.image_features import fit_image_features, image_features

        image_tensors = fit_image_features([one for one in examples if one.video], classes, options)
        examples = [
            replace(one, image=image_features(one.video, options, image_tensors)) if one.video else one
            for one in examples
        ]
    trained = recogniser_named(options.method).fit(examples, classes, options)
    trained.put("image features", image_tensors)
    columns = trained.settings.get("inputs") or layout(examples)
    used = [
        s
        for s in streams
        if s in columns or (s == "video" and ({"pose", "image"} & set(columns) or options.method in _READS_VIDEO))
    ]
    return Model(options, classes, used, trained, columns, successions(examples, classes).tolist())


def load_model(folder: Path) -> Model:
    if not (folder / MANIFEST).is_file():
        raise InputError("is not a model. Name a folder that `ergoscope train` made.", folder)
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        if manifest.pop("format_version") > FORMAT_VERSION or manifest["options"]["method"] not in RECOGNISERS:
            raise InputError("was saved by a newer Ergoscope. Upgrade to use it.", folder)
        trained = Trained(manifest.pop("settings"), load_file(folder / TENSORS))
        model = Model(Options(**manifest.pop("options")), trained=trained, **manifest)
    except (
        json.JSONDecodeError,
        UnicodeDecodeError,
        KeyError,
        TypeError,
        AttributeError,
        OSError,
        SafetensorError,
    ) as error:
        raise InputError(f"is a damaged model ({error}). Train it again.", folder) from None
    for label, score in model.action_risk.items():
        if not isinstance(score, int | float) or not 1 <= score <= 15:
            raise InputError(f"gives “{label}” a risk of {score}. REBA runs from 1 to 15.", folder / MANIFEST)
    return model
