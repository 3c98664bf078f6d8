"""`featsieve run`."""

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
    from featsieve.cli.summary import print_summary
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
    log, succeeded = plan.paths.log("snakemake"), True
    if extra:
        earlier = {job: seals.written(job) for job in waiting}
        succeeded = launch(target.config, plan.paths, cores, extra, log=None)
        waiting = [job for job in waiting if seals.written(job) != earlier[job]]
    elif waiting:
        with showing_progress(waiting, plan.paths):
            succeeded = launch(target.config, plan.paths, cores, extra, log)
    else:
        print("Nothing to be done: every result is up to date.")

    if all(seals.is_sealed(job) for job in jobs if job.rule == "report") and (waiting or not extra):
        print_summary(plan)
    if not succeeded:
        failures = [
            f"{job}: {cause}\n  log: {job.log}" for job in waiting if (cause := seals.failure_of(job))
        ]
        if len(failures) > 5:
            failures[5:] = [f"and {len(failures) - 5} more; their logs are in {log.parent}"]
        raise InputError("\n".join(failures) or f"Snakemake failed. See {'above' if extra else log}.")
