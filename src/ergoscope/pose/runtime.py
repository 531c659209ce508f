"""Running networks on OpenVINO. No other module imports it, because the import must follow the telemetry opt-out."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ergoscope.data.arrays import Array

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"

import openvino

WORKERS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_FIRST_USE = threading.Lock()


class Region(NamedTuple):
    """A square in a picture, in pixels, turned clockwise by `angle` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @property
    def turn(self) -> Array:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, -sin], [sin, cos]], np.float32)

    def to_picture(self, points: Array) -> Array:
        """Pixels from points that run from 0 to 1 across the square."""
        return (points - 0.5) @ (self.side * self.turn.T) + np.array([self.x, self.y], np.float32)

    def crop(self, image: Array, size: int) -> Array:
        linear = self.turn * (self.side / size)
        matrix = np.column_stack([linear, self.to_picture(np.full(2, 0.5 / size)) - 0.5])
        return cv2.warpAffine(image, matrix, (size, size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


class Network:
    """A network that reads a square of a picture. Any number of threads may call it at once."""

    def __init__(self, path: Path, outputs: Sequence[int], signed: bool, exact: bool) -> None:
        """`outputs` picks the results to compute. `signed` input runs from -1, not 0, to 1. `exact` forces f32."""
        self._thread = threading.local()
        # OpenVINO's bindings set up statics on first use and let go of the GIL meanwhile, so two threads that are
        # both first deadlock. Each network is therefore built, and run once, alone.
        with _FIRST_USE:
            self._compile(path, outputs, signed, exact)
            self(np.zeros((self.size, self.size, 3), np.uint8))

    def _compile(self, path: Path, outputs: Sequence[int], signed: bool, exact: bool) -> None:
        core = openvino.Core()
        whole = core.read_model(path)
        model = openvino.Model([whole.get_results()[index] for index in outputs], whole.get_parameters())
        self.size = int(model.input().shape[1])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8)
        scaling = steps.input().preprocess().convert_element_type(openvino.Type.f32)
        scaling.mean(127.5 if signed else 0.0).scale(127.5 if signed else 255.0)
        # Of the reduced precisions only bf16 has been checked against the angles, so ARM's f16 is not used.
        reduced = not exact and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        settings = {
            "NUM_STREAMS": WORKERS,
            "INFERENCE_NUM_THREADS": WORKERS,
            "ENABLE_CPU_PINNING": False,
            "ENABLE_HYPER_THREADING": True,
            "INFERENCE_PRECISION_HINT": "bf16" if reduced else "f32",
        }
        self._compiled = core.compile_model(steps.build(), "CPU", settings)

    def __call__(self, crop: Array) -> list[Array]:
        """The outputs, which stay valid until this thread's next call."""
        if not hasattr(self._thread, "request"):
            self._thread.request = self._compiled.create_infer_request()
        return [output[0] for output in self._thread.request.infer(crop[None], True, True).to_tuple()]


def sigmoid(values: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * values)
