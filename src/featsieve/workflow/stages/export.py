"""Choosing each data set's model, and exporting it."""

from featsieve.workflow.stages.dataset_jobs import DatasetJobs


def choose(jobs: DatasetJobs) -> None:
    pass


def export(jobs: DatasetJobs) -> None:
    pass
