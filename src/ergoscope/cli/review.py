"""Commands for checking, comparing and handing over studies."""

from json import dumps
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
        str | None, Option(metavar="75cm", help="What if the low end of each lift were this high?")
    ] = None,
    lift_reach: Annotated[str | None, Option(metavar="30cm", help="What if it were this far away?")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare a job before and after a change."""
    result = ergoscope.compare(**locals())
    say(
        f"REBA goes from {result['before']['reba']['score']} to {result['after']['reba']['score']}.",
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


@app.command()
def niosh(
    load: Annotated[str | None, Option(metavar="12kg", help="In lb for the US form of the equation.")] = None,
    reach: Annotated[str | None, Option(metavar="40cm", help="H: from between the ankles to below the grip.")] = None,
    height: Annotated[str | None, Option(metavar="30cm", help="V: of the grip, at the origin.")] = None,
    end_height: Annotated[str | None, Option(metavar="95cm", help="V at the destination.")] = None,
    end_reach: Annotated[
        str | None, Option(metavar="35cm", help="H at the destination. The default is --reach.")
    ] = None,
    asymmetry: Annotated[float | None, Option(metavar="DEGREES", help="A at the origin. The default is 0.")] = None,
    end_asymmetry: Annotated[float | None, Option(metavar="DEGREES", help="A at the destination.")] = None,
    frequency: Annotated[float | None, Option(metavar="N", help="Lifts a minute, over 15 minutes.")] = None,
    duration: Annotated[str | None, Option(metavar="short|moderate|long", help="Up to 1, 2 or 8 hours.")] = None,
    coupling: Coupling = None,
    control: Annotated[
        bool, Option("--control", help="The load is placed with care, so assess the destination too.")
    ] = False,
    tasks: Annotated[Path | None, Option(metavar="FILE", help="A table of tasks with these names as columns.")] = None,
    units: Annotated[str | None, Option(metavar="metric|us")] = None,
    json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Work the Revised NIOSH Lifting Equation from typed numbers."""
    result = ergoscope.niosh(**{name: value for name, value in locals().items() if name != "json"})
    if json:
        say(dumps(result))
        return
    for task in result["tasks"]:
        index = f", lifting index {task['lifting_index']}" if task["lifting_index"] else ""
        say(
            f"Weight limit {task['weight_limit']:.1f} {task['mass_unit']} "
            f"at the {task['governing_end']}{index}. {task['verdict']}."
        )
        say(
            "  "
            + " x ".join(f"{name} {task[name]:.2f}" for name in ("HM", "VM", "DM", "AM", "FM", "CM"))
            + f"; the {task['limiting_words']} limits it most."
        )
    if len(result["tasks"]) > 1:
        say(f"Composite index: {result['composite_index'] or 'no load is acceptable'}")
