"""The training data that a selector receives, with views of it that are computed once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from featsieve.errors import Refusal, suggest
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting, document_counts
from featsieve.selectors.registry.method import Kind
from featsieve.target.base import Target
from featsieve.target.classes import CLASSES

View = TypeVar("View")


@dataclass(frozen=True)
class Unread:
    """Stands in for an array of names or texts, which are large and which few selectors read."""

    read: Callable[[np.ndarray], Iterable[str]]
    places: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Unread":
        return Unread(self.read, self.places[chosen])

    def __iter__(self) -> Iterator[str]:
        return iter(self.read(self.places))


@dataclass(frozen=True, eq=False)
class Problem:
    """Training rows only. Selectors must not write to its arrays."""

    x: Any
    """Term counts as a canonical CSR array without stored zeros, or a finite float64 table."""
    y: np.ndarray
    """As `target` codes it. Classes are numbered from 0 in sorted order, and each occurs."""
    categorical: np.ndarray
    """Which columns of a table hold category codes."""
    names: np.ndarray | Unread | None = None
    keep: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """Columns that will be in the result. A search should count them in from its start."""
    seed: int = 0
    threads: int = 1
    missing: np.ndarray | None = None
    """For a table, a mask of the cells that were empty and have been filled in. None if there are none."""
    target: Target = CLASSES
    time: np.ndarray | None = None
    """Each row's, where the data has a time column."""
    texts: np.ndarray | Unread | None = None
    """Each row's, as it was read."""
    _views: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def kind(self) -> Kind:
        return "table" if isinstance(self.x, np.ndarray) else "counts"

    @property
    def n_rows(self) -> int:
        return int(self.x.shape[0])

    @property
    def n_features(self) -> int:
        return int(self.x.shape[1])

    @property
    def n_classes(self) -> int:
        return len(self.class_sizes)

    @cached_property
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.y)

    @cached_property
    def strata(self) -> np.ndarray:
        """For drawing samples and folds of the rows."""
        return self.target.strata(self.y)

    @property
    def cells(self) -> Any:
        """`x` with NaN in the cells that were empty."""
        return self.x if self.missing is None else np.where(self.missing, np.nan, self.x)

    @property
    def constant(self) -> np.ndarray:
        """A mask of the features that have one value in every row. Missing counts as a value."""
        return self.view(_constant)

    def view(self, make: Callable[..., View], *arguments: Any) -> View:
        """`make(self, *arguments)`, computed once and cached for every selector that runs on this problem."""
        if (make, arguments) not in self._views:
            self._views[make, arguments] = make(self, *arguments)
        return self._views[make, arguments]

    def subset(self, columns: np.ndarray) -> Self:
        """The problem on some columns, in the order given. `keep` is cut down to them too."""
        # Going by columns is quicker than sorting each row afterwards.
        is_shuffled = self.kind == "counts" and (np.diff(columns) < 0).any()
        return replace(
            self,
            x=self.x.tocsc()[:, columns].tocsr() if is_shuffled else self.x[:, columns],
            categorical=self.categorical[columns],
            names=None if self.names is None else self.names[columns],
            keep=np.nonzero(self.keep[:, None] == columns)[1],
            missing=None if self.missing is None else self.missing[:, columns],
            _views={},
        )

    def on_rows(self, rows: np.ndarray) -> Self:
        """The problem on some rows, which must include every class."""
        by_row = {name: getattr(self, name) for name in ("x", "y", "missing", "time", "texts")}
        cut = {name: each[rows] for name, each in by_row.items() if each is not None}
        return replace(self, **cut, _views={})


def _constant(problem: Problem) -> np.ndarray:
    if problem.kind == "table":
        constant = (problem.x == problem.x[0]).all(axis=0)
        if problem.missing is not None:
            constant &= (problem.missing == problem.missing[0]).all(axis=0)
        return constant
    df = document_counts(problem.x)  # not by class, which takes 4 bytes a class for each term
    constant = df == 0
    if len(everywhere := np.flatnonzero(df == problem.n_rows)):
        counts = problem.x[:, everywhere].toarray()
        constant[everywhere] = (counts == counts[0]).all(axis=0)
    return constant


def find_columns(keep: Sequence[str | int], names: Iterable[str] | None, n_features: int) -> list[int]:
    """The columns that `keep` names, in any letter case. A number is a column index.

    A column beside a text stands for all of its terms, such as `channel = web`.
    """
    if not keep:
        return []
    known = [] if names is None else list(names)
    columns: dict[str | int, int] = {name.casefold(): index for index, name in enumerate(known)}
    columns.update((name, index) for index, name in enumerate(known))
    columns.update((index, index) for index in range(n_features))
    found = []
    for name in keep:
        index, starts = columns.get(name, columns.get(str(name).casefold())), (f"{name} = ", f"{name} ≥ ")
        own = [at for at, term in enumerate(known) if term.startswith(starts)] if index is None else [index]
        if not own:
            hint = suggest(name, known, most=10) if known else "Give column indices, or fit on a DataFrame."
            raise Refusal(f"keep names {name!r}, which is not among the features. {hint}")
        found += own
    return found


def as_classes(problem: Problem) -> Problem:
    """The problem with its target viewed as classes, such as the quantiles of a number."""
    y = problem.target.as_classes(problem.y)
    return problem if y is problem.y else replace(problem.view(_with_classes), keep=problem.keep)


def _with_classes(problem: Problem) -> Problem:
    return replace(problem, y=problem.target.as_classes(problem.y), target=CLASSES, _views={})


def strings(problem: Problem, name: str) -> np.ndarray:
    """The "terms", "texts" or "titles", as a new array for a user. A title is a text's first line."""
    given, key = (problem.names, "terms") if name == "terms" else (problem.texts, "texts")
    if given is None:
        raise Refusal(f"it asks for {name}, but the data has none. A selector's fit takes them as {key}=.")
    return np.array([each.partition("\n")[0] if name == "titles" else each for each in given], dtype=object)


def whole_counts(problem: Problem) -> csr_array:
    """The matrix, for a method that is defined on raw counts."""
    values = problem.x.data
    if values.dtype.kind == "f" and (values != np.floor(values)).any():
        raise Refusal("it needs raw term counts, but got fractions. Select before TF-IDF, not after it.")
    return problem.x


def model_input(problem: Problem) -> tuple[Any, np.ndarray]:
    """What a model is fitted to (TF-IDF, or the encoded table), and the feature behind each column."""
    if problem.kind == "counts":
        return TermWeighting.fit(problem.x).apply(problem.x), np.arange(problem.n_features)
    encoding = TableEncoding.fit(problem.x, problem.categorical)
    return encoding.apply(problem.x), encoding.owner
