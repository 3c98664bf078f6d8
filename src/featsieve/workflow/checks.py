"""Checks of a study that run on every start, whatever is cached."""

import json
from pathlib import Path

from featsieve.config.advice import setting
from featsieve.config.plan import DatasetPlan
from featsieve.config.study import ExportSettings
from featsieve.errors import InputError, suggest, within
from featsieve.evaluation.candidates import Candidates
from featsieve.target.forms import FORMS
from featsieve.target.metrics import METRICS


def candidates_of(plan: DatasetPlan) -> Candidates:
    """The results among which the model is chosen. Raises InputError if `export` rules them all out."""
    settings = plan.export or ExportSettings()
    with within(f"datasets.{plan.name}"):
        selectors = {name: plan.selectors[name] for name in plan.shown("selector")}
        classifiers = {name: plan.classifiers[name] for name in plan.shown("classifier")}
        candidates = Candidates.of(selectors, classifiers, settings)
        if settings.k and settings.k not in plan.sizes.k:
            raise InputError(f"export.k: the study does not try {settings.k}. {suggest('', plan.sizes.k)}")
        if settings.k and all(plan.selectors[name].sizing == "own" for name in candidates.selectors):
            raise InputError("export.k: the selector chooses its own size. Remove k, or use max_features.")
    return candidates


def check_classes(plan: DatasetPlan, reading: Path) -> None:
    """Check the settings that depend on the classes, which are known once the data has been read."""
    found = json.loads(reading.read_bytes())
    if (target := found["target"]) != plan.target:
        raise InputError(
            f"the labels look like {FORMS[target].noun}, which their first rows did not show. "
            f"Set {setting('target', target)}, or {setting('target', plan.target)}."
        )
    classes = found["classes"]
    if METRICS[metric := plan.evaluation.metric].two_classes and len(classes) > 2:
        raise InputError(
            f"evaluation.metric: {metric} is for two classes, and there are {len(classes)}. "
            "Try balanced_accuracy or mcc."
        )
    if plan.export and (goal := plan.export.threshold_goal) and len(classes) != 2:
        raise InputError(
            f"export.{goal} is for two classes, and there are {len(classes) or 'none'}. Remove it."
        )
