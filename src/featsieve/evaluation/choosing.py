"""Choosing a data set's model from the stored predictions, and estimating its score on new data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choice import Alternative, Cell, Choice
from featsieve.evaluation.resampling import DRAWS
from featsieve.evaluation.stored_results import CellScores, StoredResults
from featsieve.target import RANKING_METRICS

TIE = 1e-7
LEAST_MARGIN, MOST_MARGIN = 0.003, 0.01
"""How far behind the best a smaller model may be: the gap's standard error, within these bounds."""
MARGIN_FOR_TERMS = 0.5
"""A term costs only a few bytes, where a column must be collected. So on text the margin is narrower."""
POINTS_GIVEN_UP = (1, 2, 5)
MUCH_STEADIER = 0.15
"""A gain in Nogueira's stability that is worth a list up to LONGER_LIST times as long."""
LONGER_LIST = 2.5


def choose(
    results: StoredResults,
    candidates: Candidates,
    rule: str,
    max_features: int | None,
    stability: Mapping[tuple[str, int | None], float] | None = None,
) -> Choice:
    """Choose by `rule`, which is `one_standard_error` or `best`. With `max_features`, the best under it wins.

    `stability` says, by selector and k, how alike its lists of features were across the splits.
    """
    test = [split for split in results.splits if split.purpose == "test"]
    choosing = [split for split in results.splits if split.purpose == "validation"] or test
    selectors = dict.fromkeys([*candidates.selectors, *filter(None, [candidates.baseline])])
    ran = results.records(choosing, product(selectors, candidates.classifiers))
    columns_read = {
        cell: candidates.columns_read(cell, ran[cell].n_features, results.n_columns) for cell in ran
    }
    eligible = [
        cell for cell in ran if cell.selector in candidates.selectors and candidates.k in (None, cell.k)
    ]
    cells = [cell for cell in eligible if max(columns_read[cell]) <= (max_features or np.inf)]
    if not cells:
        return Choice(cell=None, rule="none_small_enough" if eligible else "none_ran", metric=results.metric)

    rule = "max_features" if max_features else rule if len(choosing) > 1 else "best"
    records = [ran[cell] for cell in cells]
    sizes = np.array([(np.mean(columns_read[cell]), np.mean(ran[cell].n_features)) for cell in cells])
    steadiness = np.array([(stability or {}).get((cell.selector, cell.k), np.nan) for cell in cells])
    means = np.array([record.mean for record in records])
    drawn, left_out = np.stack([record.resampled() for record in records], axis=1)
    errors = _errors_of_differences(drawn)
    margins = errors.clip(LEAST_MARGIN, MOST_MARGIN) * (rule == "one_standard_error")
    margins *= MARGIN_FOR_TERMS if results.is_text else 1
    selects = np.array([cell.selector != candidates.baseline for cell in cells])
    selects |= not selects.any()
    is_short = sizes[:, 0] < results.n_columns // 2
    handicaps = _handicaps(cells, errors, candidates.baseline) * is_short * (rule == "one_standard_error")
    ranking = _Ranking(sizes, selects, margins, handicaps, steadiness, results.n_columns / 2)
    chosen, best = ranking.winners(means[:, None])[0], means.argmax()
    cell, record = cells[chosen], records[chosen]

    if test:
        record = results.records(test, [(cell.selector, cell.classifier)])[cell]
        estimate = "optimistic" if choosing is test else "test_part"
        score, draws = record.mean, record.resampled()[0]
    else:
        # Bootstrap bias correction: choose on the rows drawn, and score on the others.
        draws = left_out[ranking.winners(drawn), np.arange(DRAWS)]
        # Some draws choose a larger and better cell, for which this one must get no credit.
        draws -= max(draws.mean() - means[chosen], 0)
        estimate, score = "bias_corrected", float(draws.mean())
    lowest = -1 if results.metric == "mcc" else 0
    low, likely, high = np.clip(np.percentile(draws, [2.5, 10, 97.5]), lowest, 1).tolist()
    score, guessing = min(max(score, lowest), 1.0), results.guessing_score(test or choosing)
    if score == 1 or results.metric not in RANKING_METRICS:
        low = max(min(low, score - results.cost_of_unseen_errors(cell, test or choosing)), lowest)
    unselected = [each.mean for cell, each in ran.items() if cell.selector == candidates.baseline]
    return Choice(
        cell=cell,
        rule=rule,
        metric=results.metric,
        n_features=round(np.mean(record.n_features)),
        score=score,
        interval=(min(low, score), max(high, score)),
        estimate=estimate,
        guessing_score=guessing,
        beats_guessing=likely > guessing + TIE,
        validation_score=means[chosen],
        n_candidates=len(cells),
        best=cells[best],
        best_score=means[best],
        standard_error=errors[best, chosen],
        all_features_score=max(unselected, default=None),
        alternatives=_alternatives(cells, records, sizes, results.guessing_score(choosing)),
    )


def _errors_of_differences(drawn: np.ndarray) -> np.ndarray:
    """Cells x cells, from scores on the same bootstrap samples, so that the rows' own luck cancels."""
    covariance = np.atleast_2d(np.cov(drawn))
    variance = covariance.diagonal()
    return np.sqrt(np.maximum(variance[:, None] + variance - 2 * covariance, 0))


def _handicaps(cells: Sequence[Cell], errors: np.ndarray, baseline: str | None) -> np.ndarray:
    """By how much each cell must beat the others, because its comparison with `all` is noisy.

    On a few hundred rows some short list nearly always wins by luck. On more rows the handicaps are 0.
    """
    unselected = {cell.classifier: at for at, cell in enumerate(cells) if cell.selector == baseline}
    noise = [errors[at, unselected.get(cell.classifier, at)] for at, cell in enumerate(cells)]
    return np.maximum(np.array(noise) - MOST_MARGIN, 0)


@dataclass(frozen=True)
class _Ranking:
    """The rule, with what it needs to know of each cell beside its score."""

    sizes: np.ndarray
    """Cells x 2: the columns that it reads, and the features that its classifier sees."""
    selects: np.ndarray
    """False for the baseline `all`."""
    margins: np.ndarray
    handicaps: np.ndarray
    steadiness: np.ndarray
    longest_steady_list: float

    def winners(self, means: np.ndarray) -> np.ndarray:
        """For each column of cells x samples: the smallest within the best one's margin, then the highest.

        A cell gives way to one that is a little longer and much steadier.
        """
        means = means - self.handicaps[:, None]
        near = means >= means.max(axis=0) - TIE
        if self.margins.any():
            # Keeping every feature wins only if no selection comes within MOST_MARGIN of it.
            selections = np.where(self.selects[:, None], means, -np.inf)
            near = means >= selections.max(axis=0) - self.margins[selections.argmax(axis=0)].T - TIE
            near &= means >= means.max(axis=0) - MOST_MARGIN - TIE
            read = np.where(near, self.sizes[:, :1], np.inf)
            shortest = read.min(axis=0)
            rivals = read <= np.maximum(
                np.minimum(LONGER_LIST * shortest, self.longest_steady_list), shortest
            )
            steadiest = np.where(rivals, np.nan_to_num(self.steadiness)[:, None], -np.inf).max(axis=0)
            near &= ~(self.steadiness[:, None] < steadiest - MUCH_STEADIER)
        by_size = np.where(near, np.unique(self.sizes, axis=0, return_inverse=True)[1].reshape(-1, 1), np.inf)
        return np.where(by_size == by_size.min(axis=0), means, -np.inf).argmax(axis=0)


def _alternatives(
    cells: Sequence[Cell], records: Sequence[CellScores], sizes: np.ndarray, guessing: float
) -> tuple[Alternative, ...]:
    means, found = np.array([record.mean for record in records]), []
    for points in POINTS_GIVEN_UP:
        near = np.flatnonzero((means >= means.max() - points / 100 - TIE) & (means > guessing)).tolist()
        if near:
            at = min(near, key=lambda each: (*sizes[each], -means[each]))
            found.append(
                Alternative(within=points, cell=cells[at], n_features=round(sizes[at, 1]), score=means[at])
            )
    return tuple(found)
