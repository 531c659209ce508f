"""The `ergoscope` command."""

import os
import sys
from typing import Annotated

import typer

import ergoscope
from ergoscope.cli import assess, calculators, learn, plant, review
from ergoscope.cli.console import showing_progress

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.add_typer(assess.app)
app.add_typer(review.app)
app.add_typer(calculators.app)
app.add_typer(learn.app)
app.add_typer(plant.app)


@app.callback(invoke_without_command=True)
def root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """What a worker does, and how much it strains them."""
    if version:
        print(ergoscope.__version__)


def main() -> None:
    # Idle BLAS threads spin, and take the cores that decoding and the networks need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    try:
        with showing_progress():
            app()
    except ergoscope.InputError as error:
        sys.exit(f"ergoscope: {error}")
    except OSError as error:
        sys.exit(
            f"ergoscope: {error.filename or 'a file'}: {error.strerror or error}. "
            "Check the path, its permissions and the free space."
        )
