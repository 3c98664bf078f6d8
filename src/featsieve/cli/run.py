"""`featsieve run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from featsieve.cli.given_study import Language, find_study, with_data_flags


@with_data_flags
def run(
    context: typer.Context,
    study: Annotated[
        str | None,
        typer.Argument(help="A study file, data, catalog:NAME or paper:NAME. By default the example."),
    ] = None,
    cores: Annotated[int | None, typer.Option("--cores", "-c", min=1, help="By default all.")] = None,
    output: Annotated[Path | None, typer.Option(help="The folder of results.")] = None,
    language: Language = None,
    **flags: Any,
) -> None:
    """Run a study. What follows -- goes to Snakemake."""
    from featsieve.workflow.launch import launch

    extra = context.args
    if study and study.startswith("-"):  # no study, and the first of Snakemake's arguments in its place
        extra, study = [study, *extra], None
    given = find_study(study, **flags)
    if language:
        given.config["language"] = language
    if output:
        given.config["output"] = str(output.absolute())
    launch(given.config, cores, extra, given.plan())
