"""Choosing a data set's model from the stored predictions, and estimating its score on new data."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choice import Alternative, Cell, Choice
from featsieve.evaluation.choice_rule import TIE, ChoiceRule
from featsieve.evaluation.stored_outcomes import CellScores, StoredOutcomes
from featsieve.target.bootstrap import DRAWS
from featsieve.target.forms import FORMS

POINTS_GIVEN_UP = (1, 2, 5)
"""For each, the answer offers the smallest model that is at most so far behind the best."""


def choose(results: StoredOutcomes, candidates: Candidates, rule: str, max_features: int | None) -> Choice:
    """Choose by `rule`, which is `one_standard_error` or `best`. With `max_features`, the best that fits."""
    test = [split for split in results.splits if split.purpose == "test"]
    choosing = [split for split in results.splits if split.purpose == "validation"] or test
    selectors = dict.fromkeys([*candidates.selectors, *filter(None, [candidates.baseline])])
    ran = results.records(choosing, product(selectors, candidates.classifiers))
    columns_read = {it: candidates.columns_read(it, ran[it].n_features, results.n_columns) for it in ran}
    eligible = [it for it in ran if it.selector in candidates.selectors and candidates.k in (None, it.k)]
    cells = [cell for cell in eligible if max(columns_read[cell]) <= (max_features or np.inf)]
    if not cells:
        metric = results.metric.name
        return Choice(cell=None, rule="none_small_enough" if eligible else "none_ran", metric=metric)

    rule = "max_features" if max_features else rule if len(choosing) > 1 else "best"
    records = [ran[cell] for cell in cells]
    sizes = np.array([(np.mean(columns_read[cell]), np.mean(ran[cell].n_features)) for cell in cells])
    means = np.array([record.mean for record in records])
    drawn, left_out = np.stack([record.resampled() for record in records], axis=1)
    errors = _errors_of_differences(drawn)
    keeps_all = np.array([cell.selector == candidates.baseline for cell in cells])
    trusts_all = results.is_text and not FORMS[results.target.kind].usual_share
    ruling = ChoiceRule(sizes, errors, keeps_all, results.is_text, trusts_all)
    winners = ruling.smallest_good if rule == "one_standard_error" else ruling.highest
    chosen, best = winners(means[:, None])[0], means.argmax()
    cell, record = cells[chosen], records[chosen]

    if test:
        record = results.records(test, [(cell.selector, cell.classifier)])[cell]
        estimate = "optimistic" if choosing is test else "test_part"
        score, draws = record.mean, record.resampled()[0]
    else:
        # Bootstrap bias correction: choose on the rows drawn, and score on the others.
        draws = left_out[winners(drawn), np.arange(DRAWS)]
        if np.isinf(results.metric.bounded(-np.inf * results.unit)):
            # A draw that lacks a far-out row may choose a rival whose error on that row has no bound.
            draws = np.maximum(draws, left_out[chosen].min())
        # Some draws choose a larger and better cell, for which this one must get no credit.
        draws -= max(draws.mean() - means[chosen], 0)
        estimate, score = "bias_corrected", float(draws.mean())
    unit, guessing = results.unit, results.guessing_score(test or choosing)
    guesses = results.guessing_merits(test or choosing)[0 if test else 1]  # on the rows of `draws`
    score = results.metric.bounded(score * unit)
    unselected = [each for each in ran if each.selector == candidates.baseline]
    whole, whole_on_test = max(unselected, key=lambda each: ran[each].mean, default=None), None
    if whole and estimate == "test_part":
        whole_on_test = results.records(test, [(whole.selector, whole.classifier)])[whole].mean * unit
    return Choice(
        cell=cell,
        rule=rule,
        metric=results.metric.name,
        n_features=round(np.mean(record.n_features)),
        score=score,
        interval=results.interval(cell, test or choosing, score, draws * unit),
        estimate=estimate,
        guessing_score=guessing,
        by_metric=results.also_quoted(cell, test or choosing),
        beats_guessing=bool(np.percentile(draws - guesses, 10) > TIE),
        validation_score=means[chosen] * unit,
        n_candidates=len(cells),
        best=cells[best],
        best_score=means[best] * unit,
        standard_error=errors[best, chosen] * abs(unit),
        all_features_score=ran[whole].mean * unit if whole else None,
        all_features_test_score=whole_on_test,
        alternatives=_alternatives(cells, records, sizes, results.guessing_score(choosing), unit),
    )


def _errors_of_differences(drawn: np.ndarray) -> np.ndarray:
    """Cells x cells, from scores on the same bootstrap samples, so that the rows' own luck cancels."""
    covariance = np.atleast_2d(np.cov(drawn))
    variance = covariance.diagonal()
    return np.sqrt(np.maximum(variance[:, None] + variance - 2 * covariance, 0))


def _alternatives(
    cells: Sequence[Cell], records: Sequence[CellScores], sizes: np.ndarray, guessing: float, unit: float
) -> tuple[Alternative, ...]:
    means, found = np.array([record.mean for record in records]), []
    for points in POINTS_GIVEN_UP:
        is_near = (means >= means.max() - points / 100 - TIE) & (means > guessing / unit)
        if near := np.flatnonzero(is_near).tolist():
            at = min(near, key=lambda each: (*sizes[each], -means[each]))
            size, score = round(sizes[at, 1]), means[at] * unit
            found.append(Alternative(within=points, cell=cells[at], n_features=size, score=score))
    return tuple(found)
