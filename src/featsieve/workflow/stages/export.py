"""Choosing each data set's model, and exporting it."""

from featsieve.errors import InputError, suggest, within
from featsieve.evaluation.candidates import Candidates
from featsieve.model.settings import ExportSettings
from featsieve.study.plan import DatasetPlan
from featsieve.workflow.stages.dataset_jobs import DatasetJobs


def choose(jobs: DatasetJobs) -> None:
    plan, settings = jobs.plan, jobs.plan.export or ExportSettings()
    jobs.add(
        "choose",
        [jobs.paths.choice],
        needs=jobs.of("read", "vectorize", "split", "classify"),
        arguments={
            "candidates": _candidates(plan, settings),
            "rule": settings.rule,
            "max_features": settings.max_features,
            "metric": plan.evaluation.metric,
            "seed": plan.evaluation.seed,
            "group_near_duplicates": plan.source.group_near_duplicates,
        },
        cost=jobs.cost(memory=1, minutes=10),
    )


def export(jobs: DatasetJobs) -> None:
    pass


def _candidates(plan: DatasetPlan, settings: ExportSettings) -> Candidates:
    with within(f"datasets.{plan.name}"):
        candidates = Candidates.of(
            plan.selectors, plan.classifiers, settings.selector, settings.classifier, settings.k
        )
        if settings.k and settings.k not in plan.sizes.k:
            raise InputError(f"export.k: the study does not try {settings.k}. {suggest('', plan.sizes.k)}")
        if settings.k and all(plan.selectors[name].sizing == "own" for name in candidates.selectors):
            raise InputError("export.k: the selector chooses its own size. Remove k, or use max_features.")
    return candidates
