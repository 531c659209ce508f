"""Commands for checking, comparing and handing over studies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.assess import Coupling, Overwrite, StudyIn
from ergoscope.cli.console import say

app = Typer()


@app.command()
def review(
    study: Annotated[
        Path | None, Argument(metavar="[STUDY]", help="A study, or a folder of them. The default is this folder.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The default is any free one.")] = 0,
    browser: Annotated[bool, Option(" /--no-browser", show_default=False, help="Only print the address.")] = True,
) -> None:
    """Check, correct and sign studies in the browser."""
    ergoscope.review(**locals())


@app.command()
def compare(
    before: Annotated[Path, Argument(metavar="BEFORE")],
    after: Annotated[Path, Argument(metavar="AFTER", help="It may be BEFORE again, with a what-if.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.html")],
    load: Annotated[str | None, Option(metavar="8kg", help="What if the load in AFTER were this?")] = None,
    coupling: Coupling = None,
    lift_height: Annotated[
        str | None, Option(metavar="75cm", help="What if the low end of each lift were raised to this?")
    ] = None,
    lift_reach: Annotated[str | None, Option(metavar="30cm", help="What if it were this far away?")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare a job before and after a change."""
    given = dict(locals())
    from ergoscope.assessments.comparison import verdict_words

    found = ergoscope.compare(**given)
    say(
        " ".join(verdict_words(found)),
        *(
            (
                "{label} stays {after}." if row["before"] == row["after"] else "{label} goes from {before} to {after}."
            ).format(**row)
            for row in found["changes"]
        ),
        f"Report: {output}",
    )


@app.command()
def export(
    study: StudyIn,
    output: Annotated[
        Path,
        Option(
            "-o", "--output", metavar="OUT", help="The report (.pdf, .html), tables (.xlsx) or labels (.csv, .eaf)."
        ),
    ],
    overwrite: Overwrite = False,
) -> None:
    """Write a study's report, tables or labels to one file."""
    say(ergoscope.export(**locals()))
