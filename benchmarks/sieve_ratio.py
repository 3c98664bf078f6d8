"""How many terms `sieve` needs for the macro-F1 of the best classic filter.

python -m benchmarks.sieve_ratio development|held-out|CORPUS... [--cache FOLDER]
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Memory
from scipy.sparse import csr_array
from scipy.stats import gmean
from sklearn.feature_selection import chi2
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.corpora import count_matrix
from featsieve import make_selector
from featsieve.evaluation.statistics import corrected_t_test
from featsieve.learning.linear_svm import fit_linear_svm
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.ranking import rank

GROUPS = {
    "development": ("fudan10", "fudan20", "chnsenticorp"),
    "held-out": ("sogou", "csl", "thucnews", "ccert", "20news"),
}
FOLDS, MIN_DF, LEVEL = 5, 2, 0.05
TARGETS = (100, 200, 500, 1000)
SIZES = (25, 35, 50, 70, 100, 140, 200, 250, 350, 500, 700, 1000, 1400, 2000)
"""From a quarter of the least target, where the ratio is capped, to twice the largest."""
CAP, NO_CROSSING = 4.0, 0.5

Ranker = Callable[[csr_array, np.ndarray], np.ndarray]


def ours(name: str, **options: Any) -> Ranker:
    return lambda x, y: make_selector(name, SIZES[-1], **options).fit(x, y).order_


def chi2_on_tfidf(x: csr_array, y: np.ndarray) -> np.ndarray:
    return rank(chi2(TermWeighting.fit(x).apply(x), y)[0])


RIVALS = {
    "ig": ours("ig"),
    "chi": ours("chi"),
    "ig, round robin": ours("ig", combine="round_robin"),
    "chi, round robin": ours("chi", combine="round_robin"),
    "chi2 on TF-IDF": chi2_on_tfidf,
}


def folds(counts: csr_array, y: np.ndarray) -> Iterator[tuple[csr_array, np.ndarray, csr_array, np.ndarray]]:
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(y, y):
        vocabulary = np.flatnonzero(np.bincount(counts[train].indices) >= MIN_DF)
        yield counts[train][:, vocabulary], y[train], counts[test][:, vocabulary], y[test]


def macro_f1(ranker: Ranker, sizes: tuple[int, ...], counts: csr_array, y: np.ndarray) -> np.ndarray:
    """Folds x sizes, under a class-balanced linear SVM on TF-IDF that is fitted after selection."""
    scores = np.empty((FOLDS, len(sizes)))
    for fold, (train, y_train, test, y_test) in enumerate(folds(counts, y)):
        order = ranker(train, y_train)
        for place, k in enumerate(sizes):
            chosen = np.sort(order[:k])
            weighting = TermWeighting.fit(train[:, chosen])
            svm = fit_linear_svm(weighting.apply(train[:, chosen]), y_train, balanced=True)
            decision = svm.decision(weighting.apply(test[:, chosen]))
            predicted = decision.argmax(axis=1) if decision.shape[1] > 1 else decision[:, 0] > 0
            scores[fold, place] = f1_score(y_test, predicted, average="macro", zero_division=0)
    return scores


def rival_scores(counts: csr_array, y: np.ndarray) -> dict[str, np.ndarray]:
    return {name: macro_f1(ranker, TARGETS, counts, y) for name, ranker in RIVALS.items()}


def ratio(curve: np.ndarray, score: float, k: int) -> float:
    """k over the size at which `curve`, one score for each of SIZES, first reaches `score`."""
    reached = np.flatnonzero(curve >= score)
    if not len(reached):
        return NO_CROSSING
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return min(CAP, k / float(np.exp(np.interp(score, curve[around], np.log(SIZES[around])))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help=f"names of corpora, or of groups: {', '.join(GROUPS)}")
    parser.add_argument("--cache", type=Path, help="a folder for the rivals' scores")
    arguments = parser.parse_args()
    score_rivals = Memory(arguments.cache, verbose=0).cache(rival_scores)

    print("| corpus | k | best rival | its macro-F1 | sieve's | p | ratio |\n|---|--:|---|--:|--:|--:|--:|")
    ratios: dict[str, list[float]] = {}
    worse = []
    for corpus in (name for each in arguments.corpora for name in GROUPS.get(each, (each,))):
        counts, labels = count_matrix(corpus)
        y = np.unique(labels, return_inverse=True)[1]
        rivals, sieve = score_rivals(counts, y), macro_f1(ours("sieve"), SIZES, counts, y)
        for place, k in enumerate(TARGETS):
            _, best = max((scores[:, place].mean(), name) for name, scores in rivals.items())
            theirs, own = rivals[best][:, place], sieve[:, SIZES.index(k)]
            test = corrected_t_test(own - theirs, 1 / (FOLDS - 1))
            ratios.setdefault(corpus, []).append(ratio(sieve.mean(axis=0), theirs.mean(), k))
            if test.t < 0 and test.p < LEVEL:
                worse.append(f"{corpus} at {k}")
            figures = f"{100 * theirs.mean():.2f} | {100 * own.mean():.2f} | {test.p:.3f}"
            print(f"| {corpus} | {k} | {best} | {figures} | {ratios[corpus][-1]:.2f} |", flush=True)
    each = ", ".join(f"{corpus} {gmean(values):.2f}" for corpus, values in ratios.items())
    print(f"\nGeometric mean of the ratios: {gmean(np.ravel(list(ratios.values()))):.2f} ({each}).")
    print(f"Significantly worse at equal k: {', '.join(worse) or 'nowhere'}.")


if __name__ == "__main__":
    main()
