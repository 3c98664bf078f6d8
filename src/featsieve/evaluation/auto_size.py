"""`k="auto"`: a small study of one selector, in memory, that chooses its size."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.defaults import default_learners
from featsieve.config.sizes import Sizes
from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choosing import choose
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.selecting import select_on_splits
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.evaluation.trial import outcomes_on_splits
from featsieve.selectors.engine import sizing_of
from featsieve.selectors.narrowing import inner_folds
from featsieve.selectors.problem import Problem
from featsieve.selectors.spec import Spec
from featsieve.target.forms import FORMS
from featsieve.target.metrics import METRICS

FOLDS = 5


def auto_size(spec: Spec, problem: Problem) -> int | None:
    """None for a method that picks its own size."""
    if sizing_of(spec) == "own":
        return None
    target, form, is_text = problem.target, FORMS[problem.target.kind], problem.kind == "counts"
    texts_of = None if problem.texts is None else problem.texts.__getitem__
    categories: dict[int, list[str]] = {int(at): [] for at in np.flatnonzero(problem.categorical)}
    matrix = Matrix(problem.cells, problem.names, problem.y, target, categories, texts_of=texts_of)
    folds = enumerate(inner_folds(problem, FOLDS))
    splits = [Split(at, "validation", np.flatnonzero(mask), np.flatnonzero(~mask)) for at, mask in folds]
    sizes = Sizes(() if is_text else ("100%",), "text" if is_text else "table", len(matrix.kept_by(spec)))
    ks = sizes.within(problem.n_features, problem.n_rows, target.n_outputs(problem.y))
    selections = list(select_on_splits(spec, matrix, splits, ks, None, 1, problem.seed, problem.threads))
    learners = {
        each["name"]: ClassifierSpec.resolve({"method": each["name"], **each}, target=target.kind)
        for each in default_learners("text" if is_text else "table", target.kind, form.metric)
    }

    by_term, tuned_for = matrix.by_term(), form.metric if problem.y.ndim == 2 else None

    @cache
    def outcomes(_: str, learner: str) -> Iterable[Outcome]:
        classifier = learners[learner]
        return [*outcomes_on_splits(by_term, splits, selections, classifier, ks, problem.seed, tuned_for)]

    metric, width = METRICS[form.metric], problem.n_features
    results = StoredOutcomes(outcomes, splits, None, problem.y, target, width, metric, problem.seed, is_text)
    cell = choose(results, Candidates(("",), (*learners,), None, {}, None), "one_standard_error", None).cell
    return cell.k if cell else None
