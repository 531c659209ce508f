"""A document as a PDF. Typst receives the blocks as data, so users' text is never read as markup."""

import json
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from ergoscope import __version__
from ergoscope.data.blocks import Document
from ergoscope.report.layout import Layout


def pdf_of(document: Document, pictures: Sequence[bytes] = ()) -> bytes:
    import typst

    data = vars(document) | {"blocks": Layout(document.steps).blocks(document.blocks), "version": __version__}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "data.json").write_text(json.dumps(data), "utf-8")
        (folder / "main.typ").write_bytes(files("ergoscope.report").joinpath("templates/document.typ").read_bytes())
        for number, picture in enumerate(pictures):
            (folder / f"{number}.jpg").write_bytes(picture)
        return typst.compile(str(folder / "main.typ"))
