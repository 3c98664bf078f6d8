"""A permutation test of the whole procedure: selecting, fitting and keeping the best of all candidates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.errors import Refusal
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.selecting import select_on_splits
from featsieve.evaluation.splits import Split
from featsieve.evaluation.trial import Trial
from featsieve.selectors.spec import Spec
from featsieve.target.metrics import Metric


@dataclass(frozen=True)
class Procedure:
    """What a study does to a data set, up to the highest mean score."""

    selectors: Mapping[str, Spec]
    classifiers: Mapping[str, ClassifierSpec]
    ks: Sequence[int]
    metric: Metric
    min_df: int
    seed: int

    def best_score(self, matrix: Matrix, splits: Sequence[Split]) -> float:
        scores, by_term = defaultdict(list), matrix.by_term()
        by_number = {split.number: split for split in splits}
        for selector, spec in self.selectors.items():
            with suppress(Refusal):
                selections = select_on_splits(spec, matrix, splits, self.ks, None, self.min_df, self.seed, 1)
                for selection, name in product(list(selections), self.classifiers):
                    split, classifier = by_number[selection.split], self.classifiers[name]
                    trial = Trial(by_term, split, classifier, self.seed, spec.is_taught)
                    for outcome in trial.outcomes(selection, self.ks):
                        score = self.metric.sign * self.metric.score(matrix.target, outcome.tested)
                        scores[selector, name, outcome.k].append(score)
        return max((float(np.nanmean(each)) for each in scores.values()), default=-np.inf)


def permuted_score(
    procedure: Procedure, matrix: Matrix, splits: Sequence[Split], groups: np.ndarray | None, number: int
) -> float:
    """The best score after shuffling the labels. Number 0 leaves them as they are."""
    splits = _first_folds(splits)
    y, random = matrix.y.copy(), np.random.default_rng([procedure.seed, number])
    tested = [split.test for split in splits]
    never_tested = np.setdiff1d(splits[0].train, np.concatenate(tested))
    for rows in (*tested, never_tested) if number else ():  # within folds, which so keep their class shares
        y[rows] = shuffled(y[rows], rows if groups is None else groups[rows], random)
    return procedure.best_score(replace(matrix, y=y), splits)


def shuffled(y: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Groups of one class swap their labels as wholes. The rows of mixed groups swap among themselves."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    is_mixed = np.bincount(group, (y != y[first][group]).any(axis=tuple(range(1, y.ndim)))) > 0
    labels, mixed = y[first], is_mixed[group]
    labels[~is_mixed] = random.permutation(labels[~is_mixed])
    result = labels[group]
    result[mixed] = random.permutation(y[mixed])
    return result


def p_value(real: float, permuted: Sequence[float]) -> float:
    """The real labels count as one of the shuffles, so it is never 0 (Phipson and Smyth, 2010)."""
    return (1 + sum(each >= real - 1e-12 for each in permuted)) / (1 + len(permuted))


def _first_folds(splits: Sequence[Split]) -> list[Split]:
    """The validation splits up to the first that tests a row again; without any, the test split."""
    found: list[Split] = []
    for split in [each for each in splits if each.purpose == "validation"] or splits:
        if any(np.isin(split.test, earlier.test).any() for earlier in found):
            break
        found.append(split)
    return found
