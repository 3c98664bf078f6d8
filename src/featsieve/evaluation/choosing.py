"""Choosing a data set's model from the stored predictions, and the score to expect of it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from featsieve.errors import Refusal
from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choice import Cell, Choice
from featsieve.evaluation.metrics import confusion, overall_scores
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.resampling import DRAWS, Resampling
from featsieve.evaluation.splits import Split

TIE = 1e-7


@dataclass(frozen=True)
class Evidence:
    """What a study has stored about one data set."""

    outcomes: Callable[[str, str], Iterable[Outcome]]
    """Of a selector and a classifier. Raises the selector's Refusal."""
    splits: Sequence[Split]
    groups: np.ndarray | None
    n_classes: int
    n_columns: int
    metric: str
    seed: int


@dataclass
class _Record:
    """One cell's results over some splits."""

    scores: list[float] = field(default_factory=list)
    n_features: list[int] = field(default_factory=list)
    sums: np.ndarray = field(default_factory=lambda: np.zeros((2, DRAWS)))
    counts: np.ndarray = field(default_factory=lambda: np.zeros((2, DRAWS)))

    def add(self, score: float, n_features: int, resampled: np.ndarray) -> None:
        self.scores.append(score)
        self.n_features.append(n_features)
        self.sums += np.nan_to_num(resampled)
        self.counts += ~np.isnan(resampled)

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores))

    def resampled(self) -> np.ndarray:
        """2 x draws: the mean on the rows drawn and on those left out, each centred on the real mean.

        A sample often lacks a tiny class, which shifts a macro mean. Centring takes that shift out.
        """
        means = self.sums / np.maximum(self.counts, 1)
        known = self.counts > 0
        centre = means.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        return self.mean + np.where(known, means - centre, 0)


def choose(evidence: Evidence, candidates: Candidates, rule: str, max_features: int | None) -> Choice:
    """`rule` is `one_standard_error` or `best`. With `max_features`, the best under that cap wins."""
    test = [split for split in evidence.splits if split.purpose == "test"]
    choosing = [split for split in evidence.splits if split.purpose == "validation"] or test
    ran = _records(evidence, choosing, product(candidates.selectors, candidates.classifiers), candidates.k)

    def columns_read(cell: Cell) -> list[int]:
        if cell.selector in candidates.components:
            return [min(candidates.components[cell.selector] or evidence.n_columns, evidence.n_columns)]
        return ran[cell].n_features

    cells = [cell for cell in ran if max_features is None or max(columns_read(cell)) <= max_features]
    if not cells:
        return Choice(cell=None, rule="none_small_enough" if ran else "none_ran", metric=evidence.metric)
    rule = "max_features" if max_features else rule if len(choosing) > 1 else "best"
    records = [ran[cell] for cell in cells]
    sizes = [(np.mean(columns_read(cell)), np.mean(ran[cell].n_features)) for cell in cells]
    size_ranks = np.unique(sizes, axis=0, return_inverse=True)[1].ravel()
    means, errors = np.array([record.mean for record in records]), _standard_errors(records, choosing)
    margins = errors * (rule == "one_standard_error")
    chosen, best = _winners(means[:, None], margins, size_ranks)[0], means.argmax()
    cell = cells[chosen]

    if test:
        tested = _records(evidence, test, [(cell.selector, cell.classifier)], cell.k)[cell]
        estimate = "optimistic" if choosing is test else "test_part"
        score, draws, n_features = tested.mean, tested.resampled()[0], tested.n_features
    else:
        # Bootstrap bias correction: choose on the rows drawn, and score on the others.
        drawn, left_out = np.stack([record.resampled() for record in records], axis=1)
        draws = left_out[_winners(drawn, margins, size_ranks), np.arange(DRAWS)]
        # Some draws choose a larger and better cell, for which this one must get no credit.
        draws -= max(draws.mean() - means[chosen], 0)
        estimate, score, n_features = "bias_corrected", float(draws.mean()), ran[cell].n_features
    low, high = np.clip(np.percentile(draws, [2.5, 97.5]), 0, 1).tolist()
    score = min(max(score, 0.0), 1.0)
    baselines = product([candidates.baseline] if candidates.baseline else [], candidates.classifiers)
    unselected = _records(evidence, choosing, baselines, None).values()
    return Choice(
        cell=cell,
        rule=rule,
        metric=evidence.metric,
        n_features=round(np.mean(n_features)),
        score=score,
        interval=(min(low, score), max(high, score)),
        estimate=estimate,
        validation_score=means[chosen],
        n_candidates=len(cells),
        best=cells[best],
        best_score=means[best],
        standard_error=errors[best] if len(choosing) > 1 else None,
        all_features_score=max((record.mean for record in unselected), default=None),
    )


def _records(
    evidence: Evidence, splits: Sequence[Split], pairs: Iterable[tuple[str, str]], k: int | None
) -> dict[Cell, _Record]:
    """The cells of those selectors and classifiers on those splits, at one k or at all."""
    resampling = Resampling(splits, evidence.groups, evidence.n_classes, evidence.metric, evidence.seed)
    numbers = {split.number for split in splits}
    records: dict[Cell, _Record] = {}
    for selector, classifier in pairs:
        with suppress(Refusal):
            for outcome in evidence.outcomes(selector, classifier):
                if outcome.split in numbers and k in (None, outcome.k):
                    table = confusion(outcome.truth, outcome.predicted, evidence.n_classes)
                    score = float(overall_scores(table)[evidence.metric])
                    cell = Cell(selector=selector, classifier=classifier, k=outcome.k)
                    record = records.setdefault(cell, _Record())
                    record.add(score, outcome.n_features, resampling.scores(outcome))
    return records


def _standard_errors(records: Sequence[_Record], splits: Sequence[Split]) -> np.ndarray:
    """The splits' standard deviation over the root of the number of folds: repeats add no new rows."""
    if len(splits) < 2:
        return np.zeros(len(records))
    times_tested = np.bincount(np.concatenate([split.test for split in splits]))
    folds = len(splits) / times_tested[times_tested > 0].mean()
    return np.std([record.scores for record in records], axis=1, ddof=1) / np.sqrt(folds)


def _winners(means: np.ndarray, margins: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each column of cells x samples: the smallest cell within the best one's margin, then the higher."""
    near = means >= means.max(axis=0) - margins[means.argmax(axis=0)] - TIE
    near_sizes = np.where(near, sizes[:, None], np.inf)
    return np.where(near_sizes == near_sizes.min(axis=0), means, -np.inf).argmax(axis=0)
