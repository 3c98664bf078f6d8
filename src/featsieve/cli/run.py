"""`featsieve run`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from featsieve.cli.target import Encoding, Label, Text, find_target
from featsieve.errors import InputError


def run(
    context: typer.Context,
    study: Annotated[
        str | None,
        typer.Argument(help="A study file, data, catalog:NAME or paper:NAME. By default the example."),
    ] = None,
    cores: Annotated[int | None, typer.Option("--cores", "-c", min=1, help="By default all.")] = None,
    output: Annotated[Path | None, typer.Option(help="The folder of results.")] = None,
    label: Label = None,
    text: Text = None,
    encoding: Encoding = None,
) -> None:
    """Run a study. What follows -- goes to Snakemake."""
    from featsieve.cli.progress import showing_progress
    from featsieve.cli.summary import describe_failures, print_summary, warn_of_replacing
    from featsieve.workflow import seals
    from featsieve.workflow.launch import launch
    from featsieve.workflow.stages import jobs_of

    extra = context.args
    if study and study.startswith("-"):  # no study, and the first of Snakemake's arguments in its place
        extra, study = [study, *extra], None
    target = find_target(study, label, text, encoding)
    if output:
        target = replace(target, config={**target.config, "output": str(output.absolute())})
    plan = target.plan()
    jobs = jobs_of(plan)
    waiting = [job for job in jobs if not seals.is_sealed(job)]
    before = {job: seals.written(job) for job in jobs}
    log, succeeded = None if extra else plan.paths.log("snakemake"), True
    if extra or waiting:
        warn_of_replacing(plan)
        with nullcontext() if extra else showing_progress(waiting, plan.paths):
            succeeded = launch(target.config, plan, cores, extra, log)
    else:
        print("Nothing to be done: every result is up to date.")

    ran = [job for job in jobs if seals.written(job) != before[job]]
    if (ran or not extra) and all(seals.is_sealed(job) for job in jobs if job.rule == "report"):
        print_summary(plan)
    if not succeeded:
        raise InputError(describe_failures(ran, plan.paths, log))
