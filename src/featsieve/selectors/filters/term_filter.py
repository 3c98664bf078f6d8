"""The decorator that makes a user's formula a term filter."""

from collections.abc import Callable
from functools import cached_property, partial
from inspect import signature
from typing import Any, get_args

import numpy as np

from featsieve.errors import InputError, Refusal, suggest
from featsieve.selectors.counting.term_counts import (
    TermClassTable,
    class_totals,
    constant_presence,
    term_frequencies,
)
from featsieve.selectors.each_label import label_by_label
from featsieve.selectors.problem import Problem, strings
from featsieve.selectors.ranking import combined, finite_scores, ranked
from featsieve.selectors.registry.filters import Combine
from featsieve.selectors.selection import Note, Selection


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


def is_term_filter(target: Any) -> bool:
    return hasattr(target, "default_combine")


class TermCounts:
    """What a formula receives: read-only arrays of terms x classes, each made when it is first read.

    Unlike a built-in formula it gets every term at once, so that it may sum or normalise over the terms.
    """

    ARRAYS = ("a", "b", "c", "d", "df", "class_sizes", "tpr", "fpr")

    def __init__(self, problem: Problem) -> None:
        self._problem, self._table = problem, TermClassTable.of(problem)
        self.n = float(problem.n_rows)

    def __getattr__(self, name: str) -> np.ndarray:
        if name not in self.ARRAYS:
            known = [*self.ARRAYS, "tf", "tf_var", "terms", "n"]
            raise AttributeError(f"the counts have no {name!r}. {suggest(name, known)}")
        setattr(self, name, array := self._by_term(getattr(self._table, name)))
        return array

    @cached_property
    def tf(self) -> np.ndarray:
        return self._by_term(self._problem.view(term_frequencies))

    @cached_property
    def tf_var(self) -> np.ndarray:
        squares = class_totals(self._problem, np.square(self._problem.x.data, dtype=np.float64)).T
        return self._by_term(((squares * self.class_sizes - self.tf**2) / self.class_sizes**2).T)

    @cached_property
    def terms(self) -> np.ndarray:
        return strings(self._problem, "terms")

    def _by_term(self, by_class: np.ndarray) -> np.ndarray:
        return np.broadcast_to(by_class.astype(np.float64, copy=False), self._table.counts.shape).T


def rule_of(formula: Any, options: dict[str, Any]) -> str:
    """The class rule that applies: the selector's, or else the formula's own."""
    return _checked(options.get("combine") or formula.default_combine)


def select(formula: Any, problem: Problem, k: int | None, options: dict[str, Any]) -> Selection:
    if problem.kind != "counts":
        raise Refusal("a term filter is defined on term counts only. For dense counts, pass kind='counts'.")
    own_options, rule = {key: options[key] for key in options if key != "combine"}, rule_of(formula, options)
    if problem.y.ndim == 2:
        return label_by_label(partial(_for_classes, formula, own_options, "max", False, k), problem, k, rule)
    return _for_classes(formula, own_options, rule, bool(options.get("combine")), k, problem)


def _for_classes(
    formula: Any, own_options: dict[str, Any], rule: str, rule_is_given: bool, k: int | None, problem: Problem
) -> Selection:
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
    elif rule_is_given:
        raise Refusal("it returns one score a term, so there is nothing to combine. Remove combine.")
    # A term that is in every document can still differ in how often it occurs.
    constant = problem.constant if "tf" in vars(counts) else constant_presence(problem)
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
