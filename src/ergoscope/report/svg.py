"""Charts and the body map as SVG, which the page and the PDF both embed."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

import numpy as np

from ergoscope.data.blocks import Bars, BodyMap, Dots, Lines, Ribbon
from ergoscope.report.charts import WIDTH, TimeAxis
from ergoscope.report.colours import COLOURS, SERIES

_LIMBS = (
    ("legs", 196, 166, 192, 272, 21),
    ("legs", 224, 166, 228, 272, 21),
    ("trunk", 210, 90, 210, 146, 52),
    ("neck", 210, 27, 210, 35, 36),
    ("right_upper_arm", 174, 73, 165, 113, 16),
    ("right_lower_arm", 162, 130, 157, 160, 14),
    ("right_wrist", 155, 176, 154, 182, 13),
    ("left_upper_arm", 246, 73, 255, 113, 16),
    ("left_lower_arm", 258, 130, 263, 160, 14),
    ("left_wrist", 265, 176, 266, 182, 13),
)
"""Each part's two ends and its width."""
_LABELS = {"neck": (176, 24), "trunk": (244, 24), "legs": (252, 240)}
_LABELS |= {"right_upper_arm": (146, 86), "right_lower_arm": (142, 136), "right_wrist": (138, 182)}
_LABELS |= {"left_upper_arm": (274, 86), "left_lower_arm": (278, 136), "left_wrist": (282, 182)}


class DrawnLane(NamedTuple):
    svg: str
    guides: list[tuple[float, str]]
    """How far down each lies, in percent, and its label."""
    pins: list[float]
    """How far along each lies, in percent."""
    legend: list[tuple[str, str]]
    """Labels with their colours."""


def _svg(box: str, description: str, content: str, stretch: bool = False) -> str:
    fit = ' preserveAspectRatio="none"' * stretch
    start = f'<svg viewBox="{box}"{fit} role="img" aria-label="{escape(description)}">'
    return f"{start}{content}</svg>"


def _plot(lane: Ribbon | Bars | Lines, content: str, guides: Mapping[str, float]) -> DrawnLane:
    """The y axis points up, and counts pixels."""
    lines = "".join(f'<path d="M0 {-y:.1f}H{WIDTH}" stroke="#c5cdd6" stroke-dasharray="3 3"/>' for y in guides.values())
    paper = f'<rect y="{-lane.height}" width="{WIDTH}" height="{lane.height}" fill="#fafbfc"/>'
    svg = _svg(f"0 {-lane.height} {WIDTH} {lane.height}", f"{lane.title} over time", paper + content + lines, True)
    return DrawnLane(svg, [(round(100 - 100 * y / lane.height, 1), label) for label, y in guides.items()], [], [])


def _filled(boxes: list[tuple[int, int, float, str]]) -> str:
    """One path for each colour, so that no seam shows between its boxes."""
    paths: dict[str, str] = {}
    for x, width, height, colour in boxes:
        paths[colour] = paths.get(colour, "") + f"M{x} 0V{-height:.1f}h{width}V0z"
    return "".join(f'<path d="{path}" fill="{colour}"/>' for colour, path in paths.items())


def ribbon(lane: Ribbon, axis: TimeAxis, colours: Mapping[str, str]) -> DrawnLane:
    parts = axis.ribbon(lane.timeline)
    content = "".join(
        f'<rect x="{x}" y="{-lane.height}" width="{width}" height="{lane.height}" fill="{colours[label]}" '
        f'shape-rendering="crispEdges"><title>{escape("".join(filter(str.isprintable, label)))}</title></rect>'
        for x, width, label in parts
    )
    shown = {label for _, _, label in parts} if lane.legend else ()
    return _plot(lane, content, {})._replace(legend=[pair for pair in colours.items() if pair[0] in shown])


def bars(lane: Bars, axis: TimeAxis) -> DrawnLane:
    scale = lane.height / (len(lane.severities) - 1)
    band = axis.band(lane.time_s, *(scale * bound for bound in lane.bounds)) if lane.bounds else ""
    boxes = [
        (x, width, scale * score, COLOURS[lane.severities[score]])
        for x, width, score in axis.bars(lane.time_s, lane.scores)
    ]
    guides = {str(guide): scale * guide for guide in lane.guides} if lane.height > 40 else {}
    drawn = _plot(lane, f'<path d="{band}" fill="#e6eaef"/>{_filled(boxes)}', guides)
    return drawn._replace(pins=[100 * axis.x(time_s) / WIDTH for time_s in lane.pins_s])


def lines(lane: Lines, axis: TimeAxis) -> DrawnLane:
    known = np.concatenate([*lane.series.values(), lane.guides])
    known = known[np.isfinite(known)] if np.isfinite(known).any() else np.zeros(1)
    margin = 0.1 * np.ptp(known) or 1
    low, scale = known.min() - margin, lane.height / (np.ptp(known) + 2 * margin)
    legend = [(label, SERIES[number % len(SERIES)]) for number, label in enumerate(lane.series)]
    content = "".join(
        f'<path d="{axis.line(lane.time_s, scale * (lane.series[label] - low))}" stroke="{colour}" fill="none" '
        'stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round"/>'
        for label, colour in reversed(legend)
    )
    guides = {f"{guide:g}{lane.unit}": float(scale * (guide - low)) for guide in lane.guides}
    return _plot(lane, content, guides)._replace(legend=legend)


def body_map(block: BodyMap) -> str:
    content = [
        f'<path d="M{x1} {y1} {x2} {y2}" stroke="{COLOURS[block.parts[part].severity]}" stroke-width="{width}" '
        'stroke-linecap="round"/>'
        for part, x1, y1, x2, y2, width in _LIMBS
    ]
    content.append('<path d="M252 44 222 76" stroke="#5a6775" stroke-width=".7"/>')
    for part, (x, y) in _LABELS.items():
        start = f'<text x="{x}" font-size="11" text-anchor="{"end" if x < 210 else "start"}"'
        content.append(f'{start} y="{y}" font-weight="700" fill="#16212e">{escape(block.parts[part].title)}</text>')
        content.append(f'{start} y="{y + 13}" fill="#5a6775">{escape(block.parts[part].detail)}</text>')
    return _svg("18 0 384 290", "Body map", "".join(content))


def dots(block: Dots) -> str:
    circles = (f'<circle cx="{60 * value / block.most:.2f}" cy="1.5" r=".7"/>' for value in block.values)
    line = '<path d="M0 1.5h60" stroke="#c5cdd6" stroke-width=".12"/>'
    return _svg("-1 0 62 3", "Values", f'{line}<g fill="{SERIES[0]}" fill-opacity=".55">{"".join(circles)}</g>')
