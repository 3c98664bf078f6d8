"""Which features the selectors chose, over the splits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from featsieve.evaluation.selecting import SplitSelection
from featsieve.evaluation.splits import Split
from featsieve.reporting.long_files import FEATURES
from featsieve.reporting.summary import LeadingFeatures

LISTED = 20
LISTED_PER_CLASS = 15


class Frequencies(NamedTuple):
    """How often each feature was chosen. The most often chosen come first, and then those ranked highest."""

    columns: np.ndarray
    share: np.ndarray
    """Of the splits."""
    mean_rank: np.ndarray
    """From 1, on the splits that chose it."""

    @classmethod
    def of(cls, subsets: Sequence[np.ndarray]) -> "Frequencies":
        """`subsets` holds the columns that each split chose, best first."""
        columns, place, times = np.unique(np.concatenate(subsets), return_inverse=True, return_counts=True)
        ranks = np.bincount(place, np.concatenate([np.arange(len(each)) + 1 for each in subsets])) / times
        order = np.lexsort((ranks, -times))
        return cls(columns[order], times[order] / len(subsets), ranks[order])


@dataclass(frozen=True)
class FeatureNames:
    """Names stay in Arrow: a large vocabulary is slow to turn into Python strings."""

    names: pa.Array
    classes: list[str]
    term_classes: np.ndarray | None
    """On text, each term's class, as an index into `classes`."""

    def rows(self, selector: str, k: int | None, chosen: Frequencies) -> pa.Table:
        """The rows of features.csv for one selector and size."""
        n, names = len(chosen.columns), self.names.take(chosen.columns)
        labels = pa.nulls(n)
        if self.term_classes is not None:
            labels = pa.array(self.classes).take(self.term_classes[chosen.columns])
        columns = [pa.repeat(selector, n), pa.repeat(k, n), names, labels, chosen.share, chosen.mean_rank]
        return pa.table(columns, FEATURES.names).cast(FEATURES)

    def leading(self, k: int | None, chosen: Frequencies) -> LeadingFeatures:
        by_class = {}
        if self.term_classes is not None:
            codes = self.term_classes[chosen.columns]
            for code in np.unique(codes):
                first = chosen.columns[codes == code][:LISTED_PER_CLASS]
                by_class[self.classes[code]] = self.names.take(first).to_pylist()
        names = self.names.take(chosen.columns[:LISTED]).to_pylist()
        features = list(zip(names, chosen.share[:LISTED].tolist(), strict=True))
        return LeadingFeatures(k=k, n_features=chosen.share.sum(), features=features, by_class=by_class)


def distinct_notes(selections: Iterable[SplitSelection]) -> list[dict[str, str]]:
    """A selector's notes. Of those that differ only in their numbers, the first split's is kept."""
    notes: dict[str, dict[str, str]] = {}
    for note in (note for selection in selections for note in selection.notes):
        notes.setdefault(re.sub(r"[\d,.\s-]+", " ", note), note.translations)
    return list(notes.values())


def classes_of_terms(counts: Any, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each term, the class or label in which the largest share of those rows holds it."""
    best, top = np.zeros(counts.shape[1], dtype=np.intp), np.zeros(counts.shape[1])
    own = y[rows]
    for code in np.unique(own) if y.ndim == 1 else np.flatnonzero(own.any(axis=0)):
        members = rows[own == code if y.ndim == 1 else own[:, code]]
        documents = np.bincount(counts[members].indices)
        terms = np.flatnonzero(documents)
        share = documents[terms] / len(members)
        higher = share > top[terms]
        best[terms[higher]], top[terms[higher]] = code, share[higher]
    return best


def vocabulary_sizes(counts: Any, splits: Iterable[Split], min_df: int) -> tuple[int, int]:
    """The number of terms in the first split's vocabulary, and in any split's."""
    width, found = counts.shape[1], []
    for split in splits:  # only the terms not found yet are looked at again, and they are rare
        counts = counts[:, np.bincount(counts[split.train].indices, minlength=counts.shape[1]) < min_df]
        found.append(width - counts.shape[1])
    return found[0], found[-1]
