"""The features behind a decision: how much each adds to the number, or to the label's lead."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featsieve.classifiers.linear import Linear
from featsieve.learning.plain_rows import for_scipy
from featsieve.learning.table_encoding import TableEncoding
from featsieve.model.heads import Head
from featsieve.model.pipeline import Decisions, Pipeline
from featsieve.selectors.selection import Projection

MAX_TRIED = 50
"""Each feature that is taken out of a row costs a prediction, so only the heaviest are."""


class Reason(NamedTuple):
    feature: str
    effect: float


def effects(pipeline: Pipeline, head: Head, x: Any, decisions: Decisions) -> Iterator[tuple[Any, np.ndarray]]:
    """For each row, the places of its features among the model's, and their effects.

    A linear model's lead is a sum over the features. Any other is asked again without each feature.
    """
    from scipy.sparse import csr_array

    x, transform, classifier = for_scipy(x), pipeline.transform, pipeline.classifier
    encoding = transform.encoding if isinstance(transform, Projection) else transform
    encoded = encoding.apply(x) if encoding else np.ones(x.shape)
    weights = _class_weights(classifier, transform) if isinstance(classifier, Linear) else None
    if weights is None and isinstance(encoding, TableEncoding):  # a cell weighs as it differs from the fill
        encoded = np.abs(encoded - encoding.apply(np.full((1, x.shape[1]), np.nan)))
    weighted = csr_array(encoded)
    for row, contrast in enumerate(head.contrast(decisions)):
        span = slice(weighted.indptr[row], weighted.indptr[row + 1])
        columns, values = weighted.indices[span], weighted.data[span]
        if weights is not None:
            values = values * (contrast @ weights[:, columns])
        features = columns
        if isinstance(encoding, TableEncoding):  # a cell may be behind several encoded columns
            features, place = np.unique(encoding.owner[columns], return_inverse=True)
            values = np.bincount(place, values)
        if weights is None and len(features):
            features = features[np.argsort(-np.abs(values), kind="stable")[:MAX_TRIED]]
            without = pipeline.decide(_without_each(x[[row]], features)).preferences
            values = (decisions.preferences[row] - without)[:, contrast != 0] @ contrast[contrast != 0]
        yield features, values


def strongest(head: Head, names: Sequence[str], places: Any, values: np.ndarray, top: int) -> list[Reason]:
    importance = head.importance(values)
    best = np.argsort(-importance, kind="stable")[:top]
    return [Reason(names[places[at]], float(values[at])) for at in best if importance[at] >= 0]


def _class_weights(classifier: Linear, transform: Any) -> np.ndarray:
    """Classes x encoded columns."""
    coef = classifier.weights @ transform.axes.T if isinstance(transform, Projection) else classifier.weights
    return coef if len(coef) > 1 else np.vstack([np.zeros_like(coef), coef])


def _without_each(row: Any, features: np.ndarray) -> Any:
    """A copy of the row for each feature, in which that term is absent or that cell is missing."""
    copies = row[np.zeros(len(features), dtype=np.intp)]
    if isinstance(row, np.ndarray):
        copies[np.arange(len(features)), features] = np.nan
    else:
        copies.data[copies.indices == np.repeat(features, row.nnz)] = 0
        copies.eliminate_zeros()
    return copies
