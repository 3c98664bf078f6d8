"""The one way in which a pipeline is fitted, for a split's trial and for the exported model alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.engine import fit_classifier
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.learning.schemes import Scheme
from featsieve.learning.table_encoding import TableEncoding, fill_values
from featsieve.learning.weighting import TermWeighting
from featsieve.model.pipeline import Pipeline, StandIns
from featsieve.selectors.counting.term_counts import TermClassTable
from featsieve.selectors.filters.presence import chi_square, information_gain, term_scores
from featsieve.selectors.problem import Problem
from featsieve.target.stratification import stratified_sample

Fitted = Iterator[tuple[Pipeline, np.ndarray]]
IGM_LAMBDA = 7
BDC_SMOOTHING, BDC_FLOOR = 0.2, 0.1


def fit_pipelines(
    ranked: Training, columns: np.ndarray, sizes: Sequence[int], spec: ClassifierSpec
) -> Fitted:
    """For each size, in increasing order, a pipeline on that many of the best features.

    `ranked` is not encoded yet, and has the best feature first. It holds term counts as a CSR array, a table
    with category codes and NaN, or components, for which `categorical` is None. `columns` are the features'
    places in the data set. Each pipeline comes with the places in `ranked` that it reads, in its own order.
    """
    if not isinstance(ranked.x, np.ndarray):
        yield from _on_terms(ranked, columns, sizes, spec)
    elif ranked.categorical is not None:
        yield from _on_table(ranked, columns, sizes, spec)
    else:  # components are not standardised: that would give noise the weight of the leading ones
        for k in sizes:
            yield Pipeline(None, _fit(spec, replace(ranked, unnormalised=ranked.x[:, :k]))), np.arange(k)


def take_columns(x: Any, places: np.ndarray) -> Any:
    """`x[:, places]`, with no copy if that is all of `x`."""
    is_prefix = np.array_equal(places, np.arange(len(places)))
    if is_prefix and len(places) == x.shape[1]:
        return x
    if isinstance(x, np.ndarray):
        return x.take(places, axis=1)
    return x[:, : len(places)] if is_prefix else x[:, places].sorted_indices()


def _on_terms(ranked: Training, columns: np.ndarray, sizes: Sequence[int], spec: ClassifierSpec) -> Fitted:
    # A term's weight does not depend on the other terms until rows are normalised, so the sizes share it.
    every_term = fit_weighting(ranked.x, ranked.target.as_classes(ranked.y), spec.weighting)
    scaled = every_term.scale(ranked.x, spec.precision)
    for size in sizes:
        places = np.argsort(columns[:size]) if spec.entry.draws_columns else np.arange(size)
        weighting = TermWeighting(spec.weighting, every_term.idf[places])
        # At the last size this may normalise `scaled` itself, which is not needed again.
        training = replace(ranked, unnormalised=take_columns(scaled, places), weighting=weighting)
        pipeline = Pipeline(weighting, _fit(spec, training))
        del training  # the caller needs the memory to predict
        if size == sizes[-1]:
            del scaled
        yield pipeline, places


def _on_table(ranked: Training, columns: np.ndarray, sizes: Sequence[int], spec: ClassifierSpec) -> Fitted:
    assert ranked.categorical is not None
    fill = None if spec.entry.takes_raw_cells else fill_values(ranked.x, ranked.categorical)
    for size in sizes:
        places = np.argsort(columns[:size])
        x, categorical = take_columns(ranked.x, places), ranked.categorical[places]
        if fill is None:
            classifier = _fit(spec, replace(ranked, unnormalised=x, categorical=categorical))
            yield Pipeline(None, classifier, StandIns.fit(x, categorical)), places
            continue
        encoding = TableEncoding.fit(x, categorical, True, fill[places], spec.entry.flags_missing)
        x = encoding.apply(x)
        yield Pipeline(encoding, _fit(spec, replace(ranked, unnormalised=x, categorical=None))), places


def _fit(spec: ClassifierSpec, training: Training) -> Classifier:
    sample = stratified_sample(training.target.strata(training.y), spec.max_rows, training.seed)
    if len(sample) < len(training.y):
        training = replace(training, unnormalised=training.unnormalised[sample], y=training.y[sample])
    return fit_classifier(spec, training)


def relevance_frequency(table: TermClassTable) -> np.ndarray:
    """Lan et al. (2009): log2(2 + a / max(1, b)), in the class where that is highest."""
    return np.log2(2 + table.a / np.maximum(table.b, 1)).max(axis=0)


def inverse_gravity_moment(table: TermClassTable) -> np.ndarray:
    """Chen et al. (2016): 1 + λ·f₁ / Σ r·fᵣ, where fᵣ is its r-th highest count of documents in a class."""
    counts = -np.sort(-table.a, axis=0)
    return 1 + IGM_LAMBDA * counts[0] / (np.arange(1, len(counts) + 1) @ counts)


def class_concentration(table: TermClassTable) -> np.ndarray:
    """Wang et al. (2015): 1 less the normalised entropy of the shares of each class that hold the term.

    The shares are smoothed, and no term falls to 0. Rounded factors keep a model's file small.
    """
    shares = table.a / np.maximum(table.class_sizes, 1) + BDC_SMOOTHING / table.n
    shares /= shares.sum(axis=0)
    entropy = -(shares * np.log(shares)).sum(axis=0) / np.log(max(len(shares), 2))
    return (BDC_FLOOR + 1 - entropy).round(2)


_FACTORS: dict[Scheme, Callable[[TermClassTable], np.ndarray]] = {
    "tf_chi": lambda table: chi_square(table).max(axis=0),
    "tf_ig": information_gain,
    "tf_rf": relevance_frequency,
    "tf_igm": inverse_gravity_moment,
    "tf_bdc": class_concentration,
}


def fit_weighting(counts: csr_array, y: np.ndarray, scheme: Scheme) -> TermWeighting:
    """Supervised schemes replace IDF by how well a term tells the classes apart."""
    if scheme not in _FACTORS:
        return TermWeighting.fit(counts, scheme)
    problem = Problem(counts, y, np.zeros(counts.shape[1], dtype=bool))
    return TermWeighting(scheme, np.maximum(term_scores(problem, _FACTORS[scheme]), 0))
