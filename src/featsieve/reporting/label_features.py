"""Which of a model's features tell each of several labels best."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from featsieve.evaluation.folds import Matrix
from featsieve.reporting.column_statistics import aucs_of_column, members_of

LISTED, _TERMS_TRIED = 5, 30
_SHARE_OF_BEST = 1 / 3
"""A term with less of the best one's correlation is not listed. For a rare label, it is mostly chance."""


def label_features(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> list[list[str]]:
    """For each label, the names of the first few of `columns`, judged on `rows`."""
    members, x = members_of(matrix.y[rows]), matrix.cut(rows, columns)
    if isinstance(x, np.ndarray):
        aucs = [aucs_of_column(*each, members) for each in zip(x.T, matrix.categorical[columns], strict=True)]
        best = np.argsort(-np.array(aucs).T, kind="stable")[:, :LISTED]
        return [matrix.names[columns[each]].tolist() for each in best]
    return [_distinct(matrix.names[columns[each]].tolist()) for each in _closest_terms(x, members)]


def _closest_terms(counts: csr_array, members: csr_array) -> Iterator[np.ndarray]:
    """For each label, the terms whose presence correlates with it, the highest correlation first."""
    holds, n = (counts > 0).astype(float), counts.shape[0]
    documents, together = holds.sum(axis=0), members @ holds
    for label, size in enumerate(members.sum(axis=1)):
        own = together[[label]]
        held = documents[own.indices]
        excess = (n * own.data - size * held) / np.sqrt(held * (n - held) + 1e-9)
        least = _SHARE_OF_BEST * excess.max(initial=0)
        yield own.indices[np.lexsort((own.indices, -excess))[: min(_TERMS_TRIED, (excess > least).sum())]]


def _distinct(terms: list[str]) -> list[str]:
    """Without the terms that hold, or are part of, an earlier one. Runs of characters often are."""
    return [a for at, a in enumerate(terms) if not any(a in b or b in a for b in terms[:at])][:LISTED]
