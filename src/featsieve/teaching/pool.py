"""The unlabelled texts that a model learns from. Nothing here sees a label."""

from collections.abc import Iterable
from dataclasses import replace
from heapq import nsmallest
from typing import Any
from zlib import crc32

import numpy as np

from featsieve.audit.screening import nearly_copy
from featsieve.learning.weighting import TermWeighting, document_counts
from featsieve.text.counting import Counted, merge

MOST_TEXTS, MOST_CHARACTERS = 50_000, 10_000_000
"""A larger pool is sampled, since every split fits its models to the whole pool."""
TOPICS = 200


def sampled(texts: Iterable[str]) -> list[str]:
    """Distinct texts, drawn by their hash, so that their order does not matter."""
    lowest = nsmallest(MOST_TEXTS, filter(str.strip, texts), lambda text: crc32(text.encode()))
    drawn = [*dict.fromkeys(lowest)]
    return drawn[: np.searchsorted(np.cumsum([*map(len, drawn)]), MOST_CHARACTERS) + 1]


def unseen(labelled: Counted, pool: Counted) -> np.ndarray:
    """The pool's rows that neither copy nor nearly copy a labelled text, which some split will test."""
    is_copy = np.isin(pool.digests, labelled.digests) | nearly_copy(pool.signatures, labelled.signatures)
    return np.flatnonzero(~is_copy & (pool.digests != 0))


def joined(labelled: Counted, pool: Counted) -> Counted:
    """The labelled rows and then the pool's, on the labelled terms and those in two or more of the pool."""
    both = merge([labelled, pool])
    n = len(labelled.digests)
    kept = np.flatnonzero((document_counts(both.counts[:n]) > 0) | (document_counts(both.counts[n:]) > 1))
    return replace(both, counts=both.counts[:, kept], terms=both.terms.take(kept))


def weighted(counts: Any, n_labelled: int) -> Any:
    """TF-IDF by the pool's statistics. A term that is rare in the pool cannot link its texts, and gets 0."""
    pool = counts[n_labelled:]
    idf = TermWeighting.fit(pool).idf * (document_counts(pool) > 1)
    return TermWeighting("tfidf", idf).apply(counts, np.float32)


def topics(counts: Any, n_labelled: int) -> np.ndarray:
    """Each row's place among the pool's main topics, by latent semantic analysis."""
    from sklearn.utils.extmath import randomized_svd

    x = weighted(counts, n_labelled)
    if not (n_topics := min(TOPICS, (x.shape[0] - n_labelled) // 2, x.shape[1])):
        return np.zeros((x.shape[0], 1), np.float32)
    return x @ randomized_svd(x[n_labelled:], n_topics, n_iter=3, random_state=0)[2].T
