"""Commands that work a method from typed values."""

from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.assess import Coupling
from ergoscope.cli.console import say, say_blocks

app = Typer()

Tasks = Annotated[Path | None, Option(metavar="FILE", help="A table of tasks with these names as columns.")]
Json = Annotated[bool, Option("--json", help="Print every figure as JSON.")]


@app.command()
def calculate(
    method: Annotated[str, Argument(metavar="METHOD", help="Such as reba. Alone, it lists its fields.")],
    values: Annotated[list[str] | None, Argument(metavar="[NAME=VALUE]...", help="Such as load=12kg.")] = None,
    tasks: Tasks = None,
    json: Json = False,
) -> None:
    """Work any method from typed values."""
    from ergoscope.assessments.fields import entry_name, form_fields
    from ergoscope.assessments.registry import calculator_named
    from ergoscope.pipeline.calculators import calculated

    chosen = calculator_named(method)
    if not (values or tasks) and chosen.calculator:
        fields = form_fields(chosen.calculator)
        rows = (f"  {one.name:<22}{one.label}: {', '.join(one.choices) or f'such as {one.example}'}" for one in fields)
        say(chosen.title, chosen.help, *rows)
        return
    pairs = [value.partition("=") for value in values or ()]
    if lone := [name for name, sign, _ in pairs if not sign]:
        raise ergoscope.InputError(f"“{lone[0]}” has no name. Write each value like load=12kg.")
    typed = {entry_name(name): value for name, _, value in pairs}
    if len(typed) < len(pairs):
        raise ergoscope.InputError("A name is given twice. Give each once.")
    outcome = calculated(chosen, typed, tasks)
    if json:
        say(dumps(outcome.figures))
    else:
        say_blocks([*outcome.notices, *outcome.blocks])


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
    tasks: Tasks = None,
    units: Annotated[str | None, Option(metavar="metric|us")] = None,
    json: Json = False,
) -> None:
    """Work the Revised NIOSH Lifting Equation from typed numbers."""
    result = ergoscope.niosh(**{name: value for name, value in locals().items() if name != "json"})
    from ergoscope.assessments.methods.niosh.wording import limit_in_words
    from ergoscope.data.text import plain

    if json:
        say(dumps(result))
        return
    for notice in result.get("notices", []):
        say(notice)
    for task in result["tasks"]:
        index = f", lifting index {task['lifting_index']:.2f}" if task["lifting_index"] else ""
        say(
            f"Weight limit {task['weight_limit']:.1f} {task['mass_unit']} "
            f"at the {task['governing_end']}{index}. {task['verdict']}."
        )
        if not task["weight_limit"]:
            say(plain(limit_in_words(task)))
        say(
            "  "
            + " x ".join(f"{name} {task.get(name):.2f}" for name in ("HM", "VM", "DM", "AM", "FM", "CM"))
            + f"; the {task['limiting_words']} limits it most."
        )
    if len(result["tasks"]) > 1:
        say(f"Composite index: {result['composite_index'] or 'none, since the tasks are not safe at any weight'}")
