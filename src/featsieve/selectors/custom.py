"""A user's own selector: a term filter, a score function of (X, y), or a scikit-learn selector."""

from inspect import Parameter, signature
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from featsieve.errors import InputError, Refusal
from featsieve.selectors.filters import term_filter
from featsieve.selectors.problem import Problem, strings
from featsieve.selectors.ranking import finite_scores, rank, ranked
from featsieve.selectors.registry.method import Sizing
from featsieve.selectors.selection import Selection
from featsieve.selectors.spec import Spec
from featsieve.selectors.threads import limit_threads
from featsieve.user_code import load_object

SIZE_PARAMETERS = ("k", "n_features_to_select", "max_features")


def sizing_of(spec: Spec) -> Sizing:
    target = _load(spec)
    if term_filter.is_term_filter(target) and term_filter.rule_of(target, spec.options) == "round_robin":
        return "prefix"
    if not hasattr(target, "fit"):
        return "all"
    return "per_k" if _size_parameter(_instance(spec, target)) else "own"


def select(spec: Spec, problem: Problem, k: int | None) -> Selection:
    target = _load(spec)
    options = spec.options if hasattr(target, "fit") else _with_named_inputs(target, spec, problem)
    if term_filter.is_term_filter(target):
        return term_filter.select(target, problem, k, options)
    # Copies, since other selectors share the matrix. The sparse type is the one CountVectorizer gives.
    x, y = problem.x.copy(), problem.y.copy()
    if problem.kind == "counts":
        x = csr_matrix(x, dtype=np.float64 if x.dtype.kind == "f" else np.int64)
    with limit_threads(problem.threads):
        if hasattr(target, "fit"):
            return _fit(_instance(spec, target), x, y, problem, k)
        result = target(x, y, **options)
    has_p_values = isinstance(result, tuple) and len(result) == 2 and np.ndim(result[0]) > 0
    return _ranking(result[0] if has_p_values else result, problem)


def _with_named_inputs(function: Any, spec: Spec, problem: Problem) -> dict[str, Any]:
    """The options, and whichever of `terms`, `texts`, `titles` and `depends_on` the function names."""
    options = dict(spec.options)
    for name, parameter in signature(function).parameters.items():
        if name == "depends_on":
            options[name] = list(spec.depends_on)
        elif name in ("terms", "texts", "titles") and name not in options:
            is_given = (problem.names if name == "terms" else problem.texts) is not None
            if is_given or parameter.default is Parameter.empty:
                options[name] = strings(problem, name)
    return options


def _load(spec: Spec) -> Any:
    target = load_object(spec.method, spec.depends_on) if spec.given is None else spec.given
    if not (callable(target) or hasattr(target, "fit")):
        raise InputError(
            f"{spec.method} is no selector. Name a function of (X, y) or a scikit-learn selector."
        )
    return target


def _instance(spec: Spec, target: Any) -> Any:
    from sklearn.base import clone

    if not (hasattr(target, "get_support") and hasattr(target, "get_params")):
        raise InputError(f"{spec.method} is no scikit-learn selector. Wrap a model in SelectFromModel.")
    options = spec.options
    try:
        return target(**options) if isinstance(target, type) else clone(target).set_params(**options)
    except (TypeError, ValueError) as error:
        raise InputError(f"{spec.method} does not take the options {options}: {error}") from None


def _size_parameter(selector: Any) -> str | None:
    parameters = selector.get_params(deep=False)
    return next((name for name in SIZE_PARAMETERS if name in parameters), None)


def _fit(selector: Any, x: Any, y: np.ndarray, problem: Problem, k: int | None) -> Selection:
    parameters = selector.get_params()
    unseeded = [name for name, value in parameters.items() if name.endswith("random_state") and value is None]
    settings: dict[str, Any] = dict.fromkeys(unseeded, problem.seed)
    if k is not None and (size := _size_parameter(selector)):
        settings[size] = k
        if size == "max_features" and parameters.get("threshold", 0) is None:
            settings["threshold"] = -np.inf  # or SelectFromModel also drops all below the mean
    selector.set_params(**settings).fit(x, y)
    chosen = np.flatnonzero(selector.get_support())
    if getattr(selector, "scores_", None) is not None and np.size(selector.scores_) == problem.n_features:
        ranking = _ranking(selector.scores_, problem)
        return Selection(ranking.order[np.isin(ranking.order, chosen)], ranking.scores)
    return Selection(chosen[rank(_importances(selector, chosen, problem.n_features))])


def _importances(selector: Any, chosen: np.ndarray, n_features: int) -> np.ndarray:
    """Of the chosen columns, by the selector's inner model, which saw either them or every column."""
    model = getattr(selector, "estimator_", None)
    weights = np.abs(np.atleast_2d(getattr(model, "feature_importances_", getattr(model, "coef_", []))))
    if weights.shape[1] == n_features:
        return weights.sum(axis=0)[chosen]
    return weights.sum(axis=0) if weights.shape[1] == len(chosen) else np.zeros(len(chosen))


def _ranking(result: Any, problem: Problem) -> Selection:
    scores = np.asarray(result).ravel()
    if scores.dtype.kind not in "biuf" or len(scores) != problem.n_features:
        raise Refusal(
            f"it returned a {type(result).__name__} of shape {np.shape(result)}. "
            f"Return one number for each of the {problem.n_features:,} columns, higher for better."
        )
    return ranked(finite_scores(scores.astype(np.float64)), problem.constant)
