"""The jobs that write tables, figures and the page."""

from collections.abc import Sequence

from featsieve.study.plan import Plan
from featsieve.workflow.job import Job
from featsieve.workflow.stages.dataset_jobs import DatasetJobs


def report(plan: Plan, datasets: Sequence[DatasetJobs]) -> list[Job]:
    measured = [job for jobs in datasets for job in jobs.of("measure")]
    tables = Job("tables", {}, plan.paths, [plan.paths.scores], measured, {"datasets": list(plan.datasets)})
    return [tables, Job("report", {}, plan.paths, [plan.paths.report], [tables])]
