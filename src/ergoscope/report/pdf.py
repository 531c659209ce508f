"""The report as a PDF. Typst receives the figures as data, so users' text is never read as markup."""

import json
import tempfile
from datetime import date
from importlib.resources import files
from pathlib import Path

from ergoscope import __version__
from ergoscope.report.drawing import COLOURS
from ergoscope.report.study_page import charts
from ergoscope.risk.thresholds import MEANINGS
from ergoscope.study.results import Results
from ergoscope.study.summary import Summary


def study_pdf(results: Results, summary: Summary, pictures: list[bytes]) -> bytes:
    import typst

    drawn = charts(results)
    data = summary | {
        "colours": COLOURS,
        "meanings": MEANINGS,
        "today": date.today().isoformat(),
        "version": __version__,
    }
    data |= {"bars": drawn["risk_charts"].get("reba", drawn["inferred_chart"])["bars"], "ticks": drawn["axis"].ticks()}
    data |= {name: drawn[name] for name in ("ribbon", "label_colours")}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "data.json").write_text(json.dumps(data), "utf-8")
        (folder / "report.typ").write_bytes(files("ergoscope.report").joinpath("templates/report.typ").read_bytes())
        for number, picture in enumerate(pictures):
            (folder / f"{number}.jpg").write_bytes(picture)
        return typst.compile(str(folder / "report.typ"))
