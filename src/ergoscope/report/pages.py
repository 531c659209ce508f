"""Rendering the templates. Everything is escaped, so users' text stays text."""

from base64 import b64encode
from functools import cache
from typing import Any

import jinja2

from ergoscope import __version__
from ergoscope.data.quantities import clock
from ergoscope.report.drawing import COLOURS


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def minutes(value: float) -> str:
    return "0" if not value else "<0.1" if value < 0.05 else f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


@cache
def _environment(*packages: str) -> jinja2.Environment:
    loader = jinja2.ChoiceLoader(
        [jinja2.PackageLoader("ergoscope.report"), *(jinja2.PackageLoader(name) for name in packages)]
    )
    environment = jinja2.Environment(
        loader=loader, autoescape=True, auto_reload=False, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"colours": COLOURS, "version": __version__}
    environment.filters |= {
        "clock": clock,
        "duration": duration,
        "minutes": minutes,
        "percent": lambda share: f"{share:.0%}",
        "jpeg": lambda data: "data:image/jpeg;base64," + b64encode(data).decode(),
    }
    return environment


def render(template: str, *packages: str, **values: Any) -> str:
    """From the report's templates, or those of the further `packages`."""
    return _environment(*packages).get_template(template).render(**values)
