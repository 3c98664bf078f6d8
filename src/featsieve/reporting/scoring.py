"""From a data set's scores on each split to its results, and the tests between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.statistics import ALPHA, PairedTest, holm
from featsieve.reporting.summary import CellResult, Contrast, highest
from featsieve.storage.measures import Measures
from featsieve.target.metrics import METRICS

MAX_CONFUSED_CLASSES = 30


class Scores:
    """The measures of the reported splits, grouped by selector, classifier and size."""

    def __init__(self, measures: Measures) -> None:
        self.measures, frame = measures, measures.reported.sort_values("split", kind="stable")
        self.metrics = [name for name in METRICS if name in frame]
        self._groups = frame.fillna({"k": 0}).groupby(["selector", "classifier", "k"], sort=False)
        self._columns = {name: frame[name].to_numpy() for name in frame.columns}
        keys, rows = self._groups.size().index, self._groups.indices
        self._rows = {Cell(selector=s, classifier=c, k=k or None): rows[s, c, k] for s, c, k in keys}

    def by_split(self, metric: str) -> dict[Cell, np.ndarray]:
        """Each cell's scores, times the metric's sign."""
        return {cell: METRICS[metric].sign * self._columns[metric][rows] for cell, rows in self._rows.items()}

    def of(self, cell: Cell) -> dict[str, np.ndarray]:
        """Its measures, by column."""
        return {name: column[self._rows[cell]] for name, column in self._columns.items()}

    def results(self, metric: str, n_tested: int) -> list[CellResult]:
        """`n_tested` is the number of test rows in all the splits together. Undefined scores are skipped."""
        groups = self._groups
        frame = groups[["fit_seconds", "predict_seconds"]].median().join(groups["n_features"].mean())
        frame = frame.assign(cell=list(self._rows), metrics=groups[self.metrics].mean().to_dict("records"))
        frame = frame.assign(score=groups[metric].mean(), sd=groups[metric].std(), metric=metric)
        frame["empty_share"] = groups["empty_rows"].sum() / n_tested
        return [CellResult(**row) for row in frame.to_dict("records")]


class Comparer:
    """Makes a data set's tests by one metric.

    Each table is a family of tests, with Holm's correction. A pair that is in several families gets the
    largest of its adjusted p-values in all of them, so that no two tables disagree.
    """

    def __init__(self, test: PairedTest) -> None:
        self.test, self._by_pair = test, defaultdict[frozenset[Cell], list[Contrast]](list)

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
    errors = confusion - np.diag(confusion.diagonal())
    commonest = np.maximum(errors.max(axis=0), errors.max(axis=1))
    return sorted(np.argsort(-commonest, kind="stable")[:MAX_CONFUSED_CLASSES].tolist())
