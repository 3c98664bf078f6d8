"""Every selector as a scikit-learn transformer."""

from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from featsieve.api.estimator_input import TableInput, as_counts, as_target
from featsieve.datasets.tables.frames import as_frame, is_frame
from featsieve.errors import InputError, Refusal, suggest
from featsieve.evaluation.auto_size import auto_size
from featsieve.learning.table_encoding import fill_values, filled
from featsieve.selectors.engine import select
from featsieve.selectors.problem import Problem
from featsieve.selectors.registry.method import Kind
from featsieve.selectors.spec import NotApplicable, Spec, resolve
from featsieve.target.forms import ANY_TARGET, TargetKind

Size = int | Literal["auto"] | None
KINDS = ("auto", "counts", "table")
TARGETS = ("auto", *ANY_TARGET)


def make_selector(method: Any, k: Size = None, **parameters: Any) -> "FeatureSelector":
    """Make a scikit-learn transformer that keeps the k best features by a method.

    The method and its options are checked at once, before any data is seen.

    Parameters
    ----------
    method : str, callable or estimator
        A name from `featsieve methods`, "file.py:name", "module:name", a score function of (X, y), or a
        scikit-learn selector.
    k : int or "auto", optional
        How many features to keep. By default all are ranked. For a method that picks its own size, a cap.
        "auto" takes the fewest that are about as good as the best, in five folds of the default model.
    **parameters
        The other parameters of `FeatureSelector`, and the method's own options.

    Returns
    -------
    selector : FeatureSelector

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> make_selector("mrmr", k=2).fit(*load_iris(return_X_y=True)).order_
    array([3, 2])

    A DataFrame is taken as it is, with its words, dates and missing cells.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"age": [31, None, 45, 28], "city": ["Rome", "Rome", "Oslo", "Oslo"]})
    >>> make_selector("ig", k=1).fit(frame, ["no", "no", "yes", "yes"]).get_feature_names_out().tolist()
    ['city']
    """
    selector = FeatureSelector(method, k, **parameters)
    with suppress(NotApplicable):  # that depends on the data, which comes later
        selector._specs("table" if selector.kind == "table" else "counts")
    return selector


class FeatureSelector(SelectorMixin, BaseEstimator):
    """Selects columns of term counts or of a table, to predict classes, a number or several labels.

    Parameters
    ----------
    method, k : as for `make_selector`
    kind : {"auto", "counts", "table"}, default="auto"
        "auto" reads a sparse matrix as term counts, and anything else as a table.
    target : {"auto", "classes", "number", "labels"}, default="auto"
        "auto" reads y as a number if it has fractions or many different values, or if the method takes
        nothing else. Stars and small counts are classes unless you pass "number". A 0/1 matrix, lists of
        names, and names joined by a mark are several labels.
    categorical : list of str or int, or a mask, optional
        Columns whose numbers are codes. Columns of words, and `category` columns, are categorical anyway.
    random_state : int or RandomState, default=0
        The seed of a method that samples or searches.
    n_jobs : int, optional
        The most threads that a fit uses, BLAS and numba included. None is 1, and -1 all cores.
    **options
        The method's own, and `keep` and `max_features`. `set_params` takes them too.

    Attributes
    ----------
    order_ : ndarray of shape (k,)
        The chosen column indices, best first. `transform` keeps them in their original order.
    scores_ : ndarray of shape (n_features,) or None
        Higher is better. None where the method gives only an order.
    projection_ : Projection or None
        The linear map of a method that outputs components.
    target_ : {"classes", "number", "labels"}
        How y was read.
    history_ : sequence of float
        A search's best fitness in each generation.
    path_ : PenaltyPath or None
        For `lasso`: each penalty, its number of features and its cross-validated error.
    notes_ : sequence of str
        Sentences on what ran, such as the pool or a sample of rows.
    """

    def __init__(
        self,
        method: Any = "ig",
        k: Size = None,
        *,
        kind: str = "auto",
        target: str = "auto",
        categorical: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        self.method = method
        self.k = k
        self.kind = kind
        self.target = target
        self.categorical = categorical
        self.random_state = random_state
        self.n_jobs = n_jobs
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._options

    def set_params(self, **parameters: Any) -> Self:
        own = super().get_params(deep=False)
        options = {key: parameters.pop(key) for key in list(parameters) if key.split("__")[0] not in own}
        self._options = self._options | options
        return super().set_params(**parameters)

    def fit(self, X: Any, y: Any, terms: Any = None, texts: Any = None) -> Self:
        """Choose the features.

        Parameters
        ----------
        X : array, sparse matrix, or DataFrame of pandas or polars, of shape (n_rows, n_features)
            Term counts, or a table. A table's cells are typed as those of a file are.
        y : array-like of shape (n_rows,) or (n_rows, n_labels)
            A class, a number or some labels for each row, paired with X by position.
        terms, texts : sequences of str, optional
            Each column's term and each row's text, for a method of your own that asks for them.
        """
        kind: Kind = "counts" if self.kind == "counts" or (self.kind == "auto" and issparse(X)) else "table"
        try:
            specs = self._specs(kind)
        except NotApplicable as error:
            other = "counts" if kind == "table" else "table"
            raise NotApplicable(f"{error} If X is that, pass kind={other!r}.") from None
        is_implied = self.target == "auto" and "classes" not in specs and len(getattr(y, "shape", ())) < 2
        # `combine` may be all that rules out classes, and that is a mistake to report.
        target = next(iter(specs)) if is_implied and "combine" not in self._options else self.target
        try:
            problem = self._problem(X, y, kind, target)
        except Refusal as refusal:
            raise Refusal(f"{next(iter(specs.values())).method}: {refusal}") from None
        if terms is not None:
            problem = replace(problem, names=_strings("terms", terms, problem.n_features, "column"))
        if texts is not None:
            problem = replace(problem, texts=_strings("texts", texts, problem.n_rows, "row"))
        spec = self._spec(kind, problem.target.kind)
        k = auto_size(spec, problem) if self.k == "auto" else self.k and int(self.k)
        selection = select(spec, problem, k)
        self.kind_, self.target_ = kind, problem.target.kind
        self.order_ = selection.order[:k]
        self.scores_ = selection.scores
        self.projection_ = selection.projection
        self.history_ = selection.history
        self.path_ = selection.path
        self.notes_ = selection.notes
        return self

    def transform(self, X: Any) -> Any:
        """Keep the chosen features.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_rows, n_features)

        Returns
        -------
        selected : array or sparse matrix of shape (n_rows, k)
            The chosen columns with their cells unchanged, or a method's components. `set_output` makes it
            a DataFrame.
        """
        check_is_fitted(self)
        if self.projection_ is None and not is_frame(X):
            return super().transform(X)
        if self.projection_ is None:  # scikit-learn would first make one array of dates, words and numbers
            validate_data(self, X, reset=False, skip_check_array=True)
            kept = self.get_support(indices=True).tolist()
            chosen = X.iloc[:, kept] if hasattr(X, "iloc") else X.select([as_frame(X).names[i] for i in kept])
            output = getattr(self, "_sklearn_output_config", {}).get("transform")  # from `set_output`
            return np.asarray(chosen) if (output or get_config()["transform_output"]) == "default" else chosen
        if is_frame(X) or getattr(X, "ndim", 0) == 2:  # so that a wrong width is reported before any cell
            validate_data(self, X, reset=False, skip_check_array=True)
        x = as_counts(X) if self.kind_ == "counts" else filled(self._table.apply(X), self._fill)
        validate_data(self, X, reset=False, skip_check_array=True)
        return self.projection_.apply(x, len(self.order_))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        if self.projection_ is None:
            return super().get_feature_names_out(input_features)
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # which checks them
        return np.array([f"component{number}" for number in range(len(self.order_))], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "order_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self.kind != "counts"
        if self.kind == "counts":
            # "categorical" is how scikit-learn says that the values are whole numbers.
            tags.input_tags.positive_only = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        if self.projection_ is not None:
            raise InputError(f"{self.method} outputs components, not input columns. Use transform.")
        return np.isin(np.arange(self.n_features_in_), self.order_)

    def _specs(self, kind: Kind) -> dict[TargetKind, Spec]:
        """The selector for each target that it takes on this kind of data. There is at least one."""
        specs, errors = {}, []
        for target in ANY_TARGET:
            try:
                specs[target] = self._spec(kind, target)
            except NotApplicable as error:
                errors.append(error)
        if not specs:
            raise errors[0]
        return specs

    def _spec(self, kind: Kind, target: TargetKind) -> Spec:
        if self.target not in TARGETS:
            raise InputError(f"unknown target {self.target!r}. {suggest(self.target, TARGETS)}")
        if self.kind not in KINDS:
            raise InputError(f"unknown kind {self.kind!r}. {suggest(self.kind, KINDS)}")
        is_count = isinstance(self.k, Integral) and not isinstance(self.k, bool) and self.k >= 1
        if not is_count and self.k not in (None, "auto"):
            raise InputError(f"k must be a whole number from 1, 'auto' or None, not {self.k!r}.")
        spec = resolve({**self._options, "method": self.method}, kind, target=target)
        if any(each.is_taught for each in spec.walk()):
            raise InputError("taught needs unlabelled texts. Use compare(texts, labels, unlabelled=...).")
        return spec

    def _problem(self, X: Any, y: Any, kind: Kind, target_kind: str) -> Problem:
        if kind == "counts" and self.categorical is not None:
            raise Refusal("X is read as term counts, which have no categorical columns. Pass kind='table'.")
        missing = None
        if kind == "counts":
            x = as_counts(X)
            categorical = np.zeros(x.shape[1], dtype=bool)
            if self.kind == "auto" and x.shape[0] > 1 and x.nnz > 0.95 * x.shape[0] * x.shape[1]:
                raise Refusal(
                    "X is sparse, so it is read as term counts, but nearly every term is in every row. "
                    "For a table, pass kind='table'; for counts, kind='counts'."
                )
        else:
            self._table = TableInput()
            x = self._table.fit(X, self.categorical)
            categorical, is_missing = self._table.categorical(x.shape[1]), np.isnan(x)
            missing = is_missing if is_missing.any() else None
            self._fill = fill_values(x, categorical)
            x = filled(x, self._fill)
        validate_data(self, X, y, skip_check_array=True)
        target, y = as_target(y, target_kind)
        check_consistent_length(x, y)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        names = getattr(self, "feature_names_in_", None)
        threads = effective_n_jobs(self.n_jobs or 1)
        settings = {"seed": int(seed), "threads": threads, "target": target}
        return Problem(x, y, categorical, names, missing=missing, **settings)


def _strings(name: str, given: Any, count: int, unit: str) -> np.ndarray:
    strings = np.asarray(given, dtype=object)
    if strings.shape != (count,) or not all(isinstance(each, str) for each in strings):
        raise InputError(f"{name} must be a list of {count:,} strings, one for each {unit} of X.")
    return strings
