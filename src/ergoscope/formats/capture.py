"""From a file's own units and axes to metres with z up."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ergoscope.data.arrays import UP, Array, across, dot, known_mean, known_median, norm, unit
from ergoscope.data.errors import InputError
from ergoscope.data.skeleton import JOINT, SIDES, Skeleton, both_sides
from ergoscope.formats.face import nose_ahead_m, set_head

UNITS_M = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
AXES = {f"{sign}{name}": factor * axis for name, axis in zip("xyz", np.eye(3)) for sign, factor in (("", 1), ("-", -1))}
TRUNK_M = (0.31, 0.76)
"""Hips to shoulders, for any adult. The range is narrower than the step from centimetres to inches."""
_TRUNK_PER_HEIGHT = 0.29
HEIGHT_UNUSED = "The height that was entered is not used, since the input does not need one."
_BONES = {"elbow": "shoulder", "wrist": "elbow", "knee": "hip", "ankle": "knee"}


@dataclass(frozen=True)
class Capture:
    """One person's joints as a file has them."""

    time_s: Array
    joints: dict[str, Array]
    """(frames, 3) for each, by our names or the file's own. Points that are not recognised are left out."""
    confidence: dict[str, Array] = field(default_factory=dict)
    units: str | None = None
    """As the file states them; "any" for a format that has none."""
    usual_up: str | None = None
    """The format's convention, which decides when the posture does not."""
    notes: tuple[str, ...] = ()
    face: dict[str, Array] = field(default_factory=dict)
    """Any of the nose, eyes and ears."""


@dataclass(frozen=True)
class Hints:
    """What the user says of a file."""

    units: str | None = None
    up: str | None = None
    height_m: float | None = None
    picture_size_px: tuple[int, int] | None = None
    """Of the video that 2D keypoints were found in."""
    frame_rate_hz: float | None = None
    """For a file that counts frames."""


def standardise(capture: Capture, hints: Hints, path: str) -> tuple[Skeleton, list[str]]:
    """The skeleton, and what was assumed in reading it."""
    raw = Skeleton.from_joints(capture.time_s, capture.joints, capture.confidence)
    trunk = known_median(norm(raw.middle("shoulder") - raw.middle("hip")))
    if not trunk > 0:
        lacking = [name for name in both_sides("shoulder", "hip") if np.isnan(raw.seen(name)).all()]
        found = f"has no {' or '.join(lacking).replace('_', ' ')}" if lacking else "never shows the whole trunk"
        known = ", ".join(capture.joints).replace("_", " ") or "none"
        remedy = "Every method needs both shoulders and both hips: export them too, under names that say their side."
        raise InputError(f"{found} (joints recognised: {known}). {remedy}", path)
    scale, units_note = _scale(trunk, capture, hints, path)
    up = hints.up or _up_axis(raw, capture, path)
    if hints.up:
        _check_not_inverted(raw, up, path)
    first = np.roll(np.abs(AXES[up]), 1) if up != "y" else AXES["x"]
    rotation = np.array([first, np.cross(AXES[up], first), AXES[up]], np.float32)
    position = raw.position_m
    position[:] = position @ (np.float32(scale) * rotation.T)
    notes = [*capture.notes, f"{units_note} Up is {up}{'' if hints.up else ', judged from the posture'}."]
    if hints.height_m and (hints.units or fitting_units(trunk)):
        notes.append(HEIGHT_UNUSED)
    face = {name: point @ (scale * rotation.T) for name, point in capture.face.items()}
    if _is_mirrored(raw, face):
        for points in (position, *face.values()):
            points[..., 0] *= -1
        notes.append("The file's axes are left-handed, so one was reversed.")
    set_head(raw, face)
    _flag_impossible_bones(raw, trunk * scale)
    return raw, notes


def fitting_units(trunk: float) -> str | None:
    """The unit in which a trunk of this length is an adult's."""
    return next((name for name, metres in UNITS_M.items() if TRUNK_M[0] < trunk * metres < TRUNK_M[1]), None)


def _scale(trunk: float, capture: Capture, hints: Hints, path: str) -> tuple[float, str]:
    if hints.units:
        if not TRUNK_M[0] / 2 < trunk * UNITS_M[hints.units] < TRUNK_M[1] * 2:
            raise InputError(f"has a trunk {trunk:.3g} {hints.units} long, which no one has. Check --units.", path)
        return UNITS_M[hints.units], f"Lengths are in {hints.units}."
    if name := fitting_units(trunk):
        judged = "" if name == capture.units else ", judged from the body’s size"
        return UNITS_M[name], f"Lengths are in {name}{judged}."
    if capture.units == "any" or hints.height_m:
        height_m = hints.height_m or 1.7
        return (
            _TRUNK_PER_HEIGHT * height_m / trunk,
            f"The file has no unit of length; the body is taken as {height_m:.2f} m tall.",
        )
    remedy = "Give --units, or the person's --height."
    raise InputError(f"has a trunk {trunk:.3g} units long, which fits no adult in m, cm, mm or inches. {remedy}", path)


def body_direction(middle: Callable[[str], Array]) -> tuple[Array, bool]:
    """Whether someone stands, stoops, sits or squats, their shins, thighs and trunk together point roughly up.

    `middle` gives the point between a left and a right joint. The second result is whether the legs were known.
    """
    levels = [middle(part) for part in ("ankle", "knee", "hip", "shoulder")]
    segments = np.array([known_mean(unit(upper - lower), 0) for lower, upper in itertools.pairwise(levels)])
    return unit(np.nansum(segments, axis=0)), bool(np.isfinite(segments).all())


def _up_axis(raw: Skeleton, capture: Capture, path: str) -> str:
    direction, has_legs = body_direction(raw.middle)
    best = max(AXES, key=lambda name: AXES[name] @ direction)
    clear = AXES[best] @ direction > np.cos(np.radians(35))
    if clear and best in ("y", "z", "-y") and (has_legs or capture.usual_up in (None, best)):
        return best
    if capture.usual_up and AXES[capture.usual_up] @ direction > 0.4:
        return capture.usual_up
    found = ", ".join(f"{name} {share:+.2f}" for name, share in zip("xyz", direction))
    raise InputError(f"does not show which way is up: the body lies along {found}. Give --up, such as --up z.", path)


def _check_not_inverted(raw: Skeleton, up: str, path: str) -> None:
    """Someone who lies has a level trunk, whatever the legs do, and someone who stoops has upright legs."""
    rise = unit(raw.middle("shoulder") - raw.middle("hip")) @ AXES[up]
    rise = rise[np.isfinite(rise)]
    if np.mean(rise < 0.3) > 0.95 and np.median(rise) < -0.3 and body_direction(raw.middle)[0] @ AXES[up] < -0.6:
        other = up[1:] if up[0] == "-" else f"-{up}"
        raise InputError(f"shows a body on its head throughout if up is {up}. Set --up to {other}.", path)


def _is_mirrored(skeleton: Skeleton, face: dict[str, Array]) -> bool:
    """Toes, bent knees, hands and the nose lie ahead of a body. In left-handed axes they seem to lie behind it."""
    forward = np.cross(across(skeleton.seen("left_hip") - skeleton.seen("right_hip"), UP), UP)
    votes = [(10 if "left_ear" in face else 3) * nose_ahead_m(skeleton, face)]
    for side in SIDES:
        hip, knee, ankle, toe, shoulder, elbow, wrist = (
            skeleton.seen(f"{side}_{part}") for part in ("hip", "knee", "ankle", "toe", "shoulder", "elbow", "wrist")
        )
        cues = (3 * (toe - ankle), 2 * knee - hip - ankle, (wrist - elbow) / 2, (shoulder - hip) / 4)
        votes += [float(known_mean(dot(cue, forward), 0)) for cue in cues]
    return bool(np.nansum(votes) < -0.1)


def _flag_impossible_bones(skeleton: Skeleton, trunk_m: float) -> None:
    for side in SIDES:
        for end, start in _BONES.items():
            length = norm(skeleton.joint(f"{side}_{end}") - skeleton.joint(f"{side}_{start}")) / trunk_m
            confidence = skeleton.confidence[:, JOINT[f"{side}_{end}"]]
            confidence[(length < 0.2) | (length > 1.6)] = 0
