"""Drawing a body, coloured by risk: over footage, or as a figure of its own."""

from collections.abc import Mapping

import cv2
import numpy as np

from ergoscope.data.arrays import UP, Array, across, unit
from ergoscope.data.skeleton import JOINT, SIDES, Skeleton
from ergoscope.data.text import UNKNOWN
from ergoscope.report.colours import COLOURS

PAPER = (243, 245, 248)
_RGB = [tuple(bytes.fromhex(colour[1:])) for colour in COLOURS]

LIMBS = [("chest", "pelvis", "trunk", 0.2), ("chest", "head", "neck", 0.08)]
"""Each as its two ends, the part whose score colours it, and its width in metres."""
LIMBS += [(f"left_{joint}", f"right_{joint}", "trunk", 0.11) for joint in ("shoulder", "hip")]
for _side in SIDES:
    LIMBS += [
        (f"{_side}_{a}", f"{_side}_{b}", part.format(_side), width)
        for a, b, part, width in (
            ("hip", "knee", "legs", 0.125),
            ("knee", "ankle", "legs", 0.09),
            ("ankle", "toe", "legs", 0.06),
            ("shoulder", "elbow", "{}_upper_arm", 0.08),
            ("elbow", "wrist", "{}_lower_arm", 0.065),
            ("wrist", "hand", "{}_wrist", 0.05),
        )
    ]


def _with_middles(points: Mapping[str, Array]) -> dict[str, Array]:
    middles = {"chest": "shoulder", "pelvis": "hip"}
    return {**points, **{name: (points[f"left_{j}"] + points[f"right_{j}"]) / 2 for name, j in middles.items()}}


def _line(image: Array, a: Array, b: Array, colour: tuple[int, ...], width: float) -> None:
    start, end = ((point[:2].clip(-1e4, 1e4) * 4).astype(int).tolist() for point in (a, b))
    cv2.line(image, start, end, colour, max(1, round(width)), cv2.LINE_AA, 2)


def draw_overlay(image: Array, points: Mapping[str, Array], severity: Mapping[str, int], width: float) -> None:
    """Thin lines between `points`, in pixels. A point that is NaN is left out."""
    points = _with_middles(points)
    lines = [
        (points[a], points[b], part)
        for a, b, part, _ in LIMBS
        if b in points and np.isfinite(points[a] + points[b]).all()
    ]
    for a, b, _ in lines:
        _line(image, a, b, (255, 255, 255), width + 2)
    for a, b, part in lines:
        _line(image, a, b, _RGB[severity.get(part, UNKNOWN)], width)


def draw_label(image: Array, text: str, corner: Array, severity: int, height: int) -> None:
    scale = cv2.getFontScaleFromHeight(cv2.FONT_HERSHEY_SIMPLEX, height, 1)
    width = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)[0][0] + height
    x, y = np.clip(corner, 0, np.maximum(0, np.array(image.shape[1::-1]) - [width, 2 * height])).astype(int).tolist()
    cv2.rectangle(image, (x, y), (x + width, y + 2 * height), _RGB[severity], -1)
    ink = (255, 255, 255) if severity in (0, 3, 4) else (20, 28, 38)
    cv2.putText(
        image, text, (x + height // 2, y + 3 * height // 2), cv2.FONT_HERSHEY_SIMPLEX, scale, ink, 1, cv2.LINE_AA
    )


def figure(
    skeleton: Skeleton, frame: int, severity: Mapping[str, int], height: int = 640, turn_deg: float = 0
) -> Array:
    """One frame as a mannequin, seen from its right side and from the front, or turned from there."""
    position = skeleton.position_m[frame]
    points = _with_middles({name: position[index] for name, index in JOINT.items()})
    left = np.nan_to_num(across(points["left_hip"] - points["right_hip"], UP))
    left = np.cos(np.radians(turn_deg)) * left + np.sin(np.radians(turn_deg)) * np.cross(left, UP)
    forward = np.cross(left, UP)
    known = np.array([point for point in points.values() if np.isfinite(point).all()])
    floor, scale = known[:, 2].min() - 0.03, height / max(2.15, np.ptp(known[:, 2]) + 0.45)
    views = []
    for right, share in ((unit(forward + 0.2 * left + 1e-4), 0.66), (unit(left + 0.1 * forward + 1e-4), 0.54)):
        image = np.full((height, int(share * height), 3), PAPER, np.uint8)
        axes = np.array([right, -UP, np.cross(UP, right)]) * scale
        across_px = known @ axes[0]
        shift = np.array([(image.shape[1] - across_px.min() - across_px.max()) / 2, 0.92 * height + floor * scale, 0])
        pixels = {name: axes @ point + shift for name, point in points.items()}
        cv2.ellipse(
            image,
            (image.shape[1] // 2, int(0.92 * height)),
            (int(0.42 * scale), int(0.05 * scale)),
            0,
            0,
            360,
            (224, 229, 235),
            -1,
            cv2.LINE_AA,
        )
        shapes = [(pixels[a], pixels[b], severity[part], width, part) for a, b, part, width in LIMBS]
        shapes.append(
            (
                pixels["head"],
                (pixels["head"] + np.where(np.isnan(pixels["head_top"]), pixels["head"], pixels["head_top"])) / 2,
                severity["neck"],
                0.18,
                "neck",
            )
        )
        shapes = [shape for shape in shapes if np.isfinite(shape[0] + shape[1]).all()]
        trunk_depth = (pixels["chest"] + pixels["pelvis"])[2]
        for a, b, level, width, part in sorted(
            shapes, key=lambda s: -(trunk_depth if s[4] == "trunk" else (s[0] + s[1])[2])
        ):
            if part != "trunk":
                _line(image, a, b, PAPER, width * scale + 3)
            elif width > 0.15:
                corners = np.array(
                    [pixels[name][:2] for name in ("left_shoulder", "right_shoulder", "right_hip", "left_hip")]
                )
                hull = cv2.convexHull(corners.astype(np.int32))
                cv2.fillConvexPoly(image, hull, _RGB[level], cv2.LINE_AA)
                cv2.polylines(image, [hull], True, _RGB[level], int(0.09 * scale), cv2.LINE_AA)
                a, b = 0.85 * a + 0.15 * b, 0.9 * b + 0.1 * a
            _line(image, a, b, _RGB[level], width * scale)
        views.append(image)
    return np.hstack(views)
