"""A user's own selector: a term filter, a score function of (X, y), or a scikit-learn selector."""

from collections.abc import Callable
from functools import cached_property, partial
from inspect import Parameter, signature
from typing import Any, get_args

import numpy as np
from scipy.sparse import csr_matrix

from featsieve.errors import InputError, Refusal, suggest
from featsieve.selectors.counting import term_counts
from featsieve.selectors.each_label import label_by_label
from featsieve.selectors.problem import Problem, strings
from featsieve.selectors.ranking import combined, finite_scores, rank, ranked
from featsieve.selectors.registry.method import Sizing
from featsieve.selectors.registry.options import Combine
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.spec import Spec
from featsieve.selectors.threads import limit_threads
from featsieve.user_code import load_object

SIZE_PARAMETERS = ("k", "n_features_to_select", "max_features")


def sizing_of(spec: Spec) -> Sizing:
    target = _load(spec)
    if hasattr(target, "default_combine") and _rule(target, spec.options) == "round_robin":
        return "prefix"
    if not hasattr(target, "fit"):
        return "all"
    return "per_k" if _size_parameter(_instance(spec, target)) else "own"


def select(spec: Spec, problem: Problem, k: int | None) -> Selection:
    target = _load(spec)
    options = spec.options if hasattr(target, "fit") else _with_named_inputs(target, spec, problem)
    if hasattr(target, "default_combine"):
        return _by_formula(target, problem, k, options, _rule(target, options))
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


def term_filter(formula: Callable[..., Any] | None = None, *, combine: str = "max") -> Any:
    """Make a formula of term counts a selector, for `make_selector` or a study's `method: file.py:name`.

    Parameters
    ----------
    formula : a function `(t, **options)`. It returns an array of terms x classes, or one score a term.
        Higher is better. `t.n` is the number of documents, and these are arrays of terms x classes:

        - `t.a`, `t.b`: the documents that hold the term, in the class and outside it
        - `t.c`, `t.d`: the documents that lack the term, in the class and outside it
        - `t.tf`: the occurrences of the term in the class
        - `t.tf_var`: the variance of the term's count over the class's documents, zeros included
        - `t.df` = a + b, `t.class_sizes` = a + c, `t.tpr` = a / (a + c) and `t.fpr` = b / (b + d)

        `t.terms` holds the terms themselves.
    combine : how the classes' scores become one ranking, unless the selector's own `combine` is set:
        "max", "avg", "sum" or "round_robin".

    Notes
    -----
    A score of NaN, as from 0/0, counts as 0. An infinite score ranks above, or below, all the others.

    Examples
    --------
    >>> from featsieve import make_selector
    >>> @term_filter
    ... def rate_gap(t, alpha=1.0):
    ...     return t.tpr - alpha * t.fpr
    >>> counts = [[1, 2, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]]
    >>> selector = make_selector(rate_gap, k=2, kind="counts", alpha=0.5).fit(counts, ["a", "a", "b", "b"])
    >>> selector.scores_
    array([1.  , 0.75, 0.25])
    """
    if formula is None:
        return partial(term_filter, combine=combine)
    formula.default_combine = _checked(combine)  # type: ignore[attr-defined]
    return formula


class TermCounts:
    """What a formula receives: read-only arrays of terms x classes, each made when it is first read.

    Unlike a built-in formula it gets every term at once, so that it may sum or normalise over the terms.
    """

    ARRAYS = ("a", "b", "c", "d", "df", "class_sizes", "tpr", "fpr")

    def __init__(self, problem: Problem) -> None:
        self._problem, self._table = problem, term_counts.TermClassTable.of(problem)
        self.n = float(problem.n_rows)

    def __getattr__(self, name: str) -> np.ndarray:
        if name not in self.ARRAYS:
            known = [*self.ARRAYS, "tf", "tf_var", "terms", "n"]
            raise AttributeError(f"the counts have no {name!r}. {suggest(name, known)}")
        setattr(self, name, array := self._by_term(getattr(self._table, name)))
        return array

    @cached_property
    def tf(self) -> np.ndarray:
        return self._by_term(self._problem.view(term_counts.term_frequencies))

    @cached_property
    def tf_var(self) -> np.ndarray:
        squares = term_counts.class_totals(self._problem, np.square(self._problem.x.data, dtype=np.float64)).T
        return self._by_term(((squares * self.class_sizes - self.tf**2) / self.class_sizes**2).T)

    @cached_property
    def terms(self) -> np.ndarray:
        return strings(self._problem, "terms")

    def _by_term(self, by_class: np.ndarray) -> np.ndarray:
        return np.broadcast_to(by_class.astype(np.float64, copy=False), self._table.counts.shape).T


def _rule(formula: Any, options: dict[str, Any]) -> str:
    """The class rule that applies: the selector's, or else the formula's own."""
    return _checked(options.get("combine") or formula.default_combine)


def _by_formula(
    formula: Any, problem: Problem, k: int | None, options: dict[str, Any], rule: str
) -> Selection:
    if problem.kind != "counts":
        raise Refusal("a term filter is defined on term counts only. For dense counts, pass kind='counts'.")
    own_options = {key: options[key] for key in options if key != "combine"}
    if problem.y.ndim == 2:
        run = partial(_by_formula, formula, k=k, options=own_options, rule="max")
        return label_by_label(run, problem, k, rule)
    counts = TermCounts(problem)
    try:
        signature(formula).bind(counts, **own_options)
    except TypeError as error:
        raise InputError(f"{formula.__name__} does not take the options {own_options}: {error}") from None
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = _by_class(formula(counts, **own_options), problem)

    notes: tuple[Note, ...] = ()
    if undefined := scores.size - np.count_nonzero(np.isfinite(scores)):
        scores = finite_scores(scores, nan=0.0)
        notes = (Note.of("term_filter.undefined", n=undefined),)
    if scores.ndim == 2:
        scores = combined(problem, scores, rule)
    elif options.get("combine"):
        raise Refusal("it returns one score a term, so there is nothing to combine. Remove combine.")
    # A term that is in every document can still differ in how often it occurs.
    constant = problem.constant if "tf" in vars(counts) else term_counts.constant_presence(problem)
    return ranked(scores, constant, k, notes=notes)


def _by_class(result: Any, problem: Problem) -> np.ndarray:
    """The formula's result as classes x terms, or as one score a term."""
    scores, terms, classes = np.asarray(result), problem.n_features, problem.n_classes
    if scores.dtype.kind not in "biuf" or scores.shape not in ((terms,), (terms, 1), (terms, classes)):
        raise Refusal(
            f"it returned a {type(result).__name__} of shape {scores.shape}. Return an array of terms x "
            f"classes, here ({terms}, {classes}), or one score a term. To merge the classes, use axis=1."
        )
    scores = scores.astype(np.float64, copy=False)
    return scores.T if scores.shape == (terms, classes) else scores.flatten()


def _checked(combine: str) -> str:
    if combine not in get_args(Combine):
        raise InputError(f"unknown combine {combine!r}. {suggest(combine, get_args(Combine))}")
    return combine
