"""From a data set's scores on each split to its results, and the tests between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import nan

import numpy as np

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.statistics import ALPHA, PairedTest, holm
from featsieve.reporting.summary import CellResult, Contrast, highest
from featsieve.storage.measures import Measures
from featsieve.target.metrics import METRICS

MAX_CONFUSED_CLASSES = 30


class Scores:
    """The measures of the reported splits, grouped by selector, classifier and size."""

    def __init__(self, measures: Measures, n_tested: int) -> None:
        """`n_tested` is the number of test rows in all those splits together."""
        self.measures, self._n_tested = measures, n_tested
        frame = measures.reported.sort_values("split", kind="stable")
        self._columns = {name: frame[name].to_numpy() for name in frame.columns}
        rows: dict[tuple, list[int]] = {}
        keys = frame["selector"], frame["classifier"], frame["k"].to_numpy(dtype=object, na_value=None)
        for row, key in enumerate(zip(*keys, strict=True)):
            rows.setdefault(key, []).append(row)
        self._rows = {Cell(selector=s, classifier=c, k=k): at for (s, c, k), at in rows.items()}
        self.metrics = [name for name in METRICS if name in self._columns]

    def by_split(self, metric: str) -> dict[Cell, np.ndarray]:
        """Each cell's scores, times the metric's sign."""
        return {cell: METRICS[metric].sign * self._columns[metric][rows] for cell, rows in self._rows.items()}

    def of(self, cell: Cell) -> dict[str, np.ndarray]:
        """Its measures, by column."""
        return {name: column[self._rows[cell]] for name, column in self._columns.items()}

    def results(self, metric: str) -> list[CellResult]:
        return [self._result(cell, rows, metric) for cell, rows in self._rows.items()]

    def _result(self, cell: Cell, rows: list[int], metric: str) -> CellResult:
        def defined(name: str) -> np.ndarray:
            values = self._columns[name][rows]
            return values[~np.isnan(values)]

        means = {name: values.mean() if len(values := defined(name)) else nan for name in self.metrics}
        return CellResult(
            cell=cell,
            n_features=defined("n_features").mean(),
            score=means[metric],
            metric=metric,
            sd=defined(metric).std(ddof=1) if len(defined(metric)) > 1 else nan,
            metrics=means,
            empty_share=defined("empty_rows").sum() / self._n_tested,
            fit_seconds=float(np.median(defined("fit_seconds"))),
            predict_seconds=float(np.median(defined("predict_seconds"))),
        )


@dataclass
class Comparer:
    """Makes a data set's tests by one metric.

    Each table is a family of tests, with Holm's correction. A pair that is in several families gets the
    largest of its adjusted p-values in all of them, so that no two tables disagree.
    """

    test: PairedTest
    _by_pair: dict[frozenset[Cell], list[Contrast]] = field(default_factory=lambda: defaultdict(list))

    def compare(self, pairs: Sequence[tuple[CellResult, CellResult]], optimism: float = 0) -> list[Contrast]:
        """Test the first of each pair against the second, as one family."""
        found = [self.test.run(result.cell, other.cell, optimism) for result, other in pairs]
        adjusted, contrasts = holm(np.array([each.p for each in found])).tolist(), []
        for (result, other), (gap, margin, p), own in zip(pairs, found, adjusted, strict=True):
            k, same = result.cell.k or other.cell.k, self._by_pair[frozenset((result.cell, other.cell))]
            contrasts.append(Contrast(other=other, k=k, difference=gap, margin=margin, p=p, adjusted_p=own))
            same.append(contrasts[-1])
            largest = float(np.max([each.adjusted_p for each in same]))
            for each in same:
                each.adjusted_p, each.significant = largest, largest < ALPHA
        return contrasts

    def mark(self, results: Iterable[CellResult], baseline: str | None) -> None:
        """Set the marks of a score table, after every other test. `baseline` names the selector `all`.

        In each column, the comparisons with the best are one family, and those with `all` are another.
        """
        columns: dict[tuple[str, int | None], list[CellResult]] = {}
        for result in results:
            columns.setdefault((result.cell.classifier, result.cell.k), []).append(result)
        for (classifier, k), column in columns.items():
            best = highest(column)
            for found in self.compare([(best, each) for each in column if k and each is not best]):
                found.other.below_best = found.significant
            everything = [e for e in columns.get((classifier, None), ()) if e.cell.selector == baseline]
            for found in self.compare([(a, b) for a in everything for b in column if a is not b]):
                found.other.against_all = -int(np.sign(found.difference)) if found.significant else 0

    def against_others(self, featured: CellResult, results: Iterable[CellResult]) -> list[Contrast]:
        """With the same classifier and k. If `featured` has no k, each other selector is at its best."""
        own, rivals = featured.cell, dict[str, list[CellResult]]()
        for result in results:
            cell = result.cell
            comparable = cell.classifier == own.classifier and (own.k is None or cell.k in (own.k, None))
            if comparable and cell.selector != own.selector:
                rivals.setdefault(cell.selector, []).append(result)
        return self.compare([(featured, highest(each)) for each in rivals.values()])


def most_confused(confusion: np.ndarray) -> list[int]:
    """Every class, or if there are too many to show, those of the commonest errors."""
    if len(confusion) <= MAX_CONFUSED_CLASSES:
        return list(range(len(confusion)))
    errors = confusion - np.diag(confusion.diagonal())
    commonest = np.maximum(errors.max(axis=0), errors.max(axis=1))
    return sorted(np.argsort(-commonest, kind="stable")[:MAX_CONFUSED_CLASSES].tolist())
