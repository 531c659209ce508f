"""The colours of risk, of steps and of a value's origin."""

from collections.abc import Sequence

from ergoscope.data.timeline import OTHER

COLOURS = ("#2f9e6e", "#93c04b", "#f2b632", "#e8702a", "#c42d3c", "#a3adb8")
"""By severity, with unknown last."""
INKS = ("#ffffff", "#16212e", "#16212e", "#ffffff", "#ffffff", "#16212e")
"""For text on each of them."""
SERIES = ("#1f5f8b", "#b279a2", "#72b7b2", "#9d755d")
STEPS = (
    *("#4c78a8", "#72b7b2", "#b279a2", "#9d755d", "#8e9fd8", "#2c6e7f"),
    *("#d6a5c9", "#5b5f97", "#a9c7de", "#c2a878", "#7a4a74", "#8aa399"),
)
"""They avoid the greens, yellows and reds that mean risk."""
_TAGS = {"measured": ("#e2f0f9", "#17547c"), "current": ("#e2f0f9", "#17547c")}
_TAGS |= dict.fromkeys(("entered", "overridden"), ("#ece5f7", "#573a8c"))
_TAGS |= dict.fromkeys(("assumed", "estimated", "inferred", "superseded"), ("#fdf1d2", "#765407"))


def label_colours(labels: Sequence[str]) -> dict[str, str]:
    return {label: STEPS[index % len(STEPS)] for index, label in enumerate(labels)} | {OTHER: "#d5dae0"}


def tag_colours(status: str) -> tuple[str, str]:
    """Its background and its ink."""
    return _TAGS.get(status, ("#eceff3", "#5a6775"))
