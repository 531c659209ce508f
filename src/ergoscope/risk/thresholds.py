"""The angles that the methods leave open. They change scores often, so they are settings and the report prints them."""

from dataclasses import dataclass, field, fields, replace
from typing import Any


def _setting(default: float | bool, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Thresholds:
    upright_deg: float = _setting(5.0, "The trunk counts as upright within")
    neck_extension_deg: float = _setting(5.0, "Neck extension starts beyond")
    wrist_neutral_deg: float = _setting(5.0, "The wrist counts as straight (RULA) within")
    twist_deg: float = _setting(10.0, "Trunk twist and side bend start beyond")
    neck_twist_deg: float = _setting(20.0, "Neck twist and side bend start beyond")
    abduction_deg: float = _setting(45.0, "Arm abduction starts beyond")
    wrist_deviation_deg: float = _setting(15.0, "Wrist deviation starts beyond")
    forearm_twist_deg: float = _setting(70.0, "The forearm is near the end of its turn beyond")
    neck_follows_trunk: bool = _setting(False, "The neck counts as twisted or side-bent exactly when the trunk does")


MEANINGS = {setting.name: setting.metadata["meaning"] for setting in fields(Thresholds)}
PRESETS = ("default", "parsa2019")


def preset(name: str, from_camera: bool) -> Thresholds:
    """`parsa2019` has the thresholds of Parsa et al. (2019). The default allows for one camera's larger error."""
    if name == "parsa2019":
        return Thresholds(abduction_deg=30.0, neck_twist_deg=10.0, neck_follows_trunk=True)
    return replace(Thresholds(), twist_deg=20.0, neck_twist_deg=30.0) if from_camera else Thresholds()
