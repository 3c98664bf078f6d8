"""The `featsieve` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from featsieve.cli.init import init
from featsieve.cli.inspect import inspect
from featsieve.cli.methods import methods
from featsieve.cli.predict import evaluate, export, predict
from featsieve.cli.run import run
from featsieve.errors import InputError, describe

app = typer.Typer(
    help="Which features should I keep, and how do I know? For Chinese text and for tables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings={"allow_extra_args": True})(run)
for command in (init, inspect, methods, predict, evaluate, export):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"featsieve {version('featsieve')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    # Imports make many objects and few cycles. Collecting them takes half a second, on the way and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def main() -> None:
    # A console, or a file that Windows redirects to, may lack a character.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"featsieve: {describe(error)}")
