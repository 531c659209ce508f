"""Rendering the templates. Everything is escaped, so users' text stays text, and an undefined name is an error."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

import jinja2
from markupsafe import Markup

from ergoscope import __version__
from ergoscope.data.blocks import Block, Document
from ergoscope.data.quantities import clock
from ergoscope.data.text import Text, duration, tag
from ergoscope.report.colours import COLOURS, INKS
from ergoscope.report.layout import Layout


@cache
def _environment() -> jinja2.Environment:
    """Templates of other packages are named like `web/start.html`."""
    others = jinja2.PrefixLoader({"web": jinja2.PackageLoader("ergoscope", "web/templates")})
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader("ergoscope.report"), others]),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"colours": COLOURS, "inks": INKS, "version": __version__}
    environment.filters |= {
        "blocks": blocks_html,
        "text": text_html,
        "tag": tag,
        "clock": clock,
        "duration": duration,
        "jpeg": lambda data: "data:image/jpeg;base64," + b64encode(data).decode(),
    }
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)


def _macro(name: str, *arguments: object) -> Markup:
    return Markup(getattr(_environment().get_template("blocks.html").module, name)(*arguments))


def text_html(text: Text, steps: Sequence[str] = ()) -> Markup:
    return _macro("text", Layout(steps).text(text))


def blocks_html(blocks: Sequence[Block], steps: Sequence[str] = (), pictures: Sequence[bytes] = ()) -> Markup:
    return _macro("blocks", Layout(steps).blocks(blocks), pictures)


def page_of(document: Document, pictures: Sequence[bytes] = ()) -> str:
    """One file that needs no network, and prints. `pictures` are JPEG."""
    return render("document.html", document=document, pictures=pictures)
