"""The one way in which a pipeline is fitted, for a split's trial and for the exported model alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.engine import fit_classifier
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.learning.table_encoding import TableEncoding, fill_values
from featsieve.learning.weighting import TermWeighting
from featsieve.model.pipeline import Pipeline
from featsieve.model.stand_ins import StandIns
from featsieve.model.term_weights import fit_weighting
from featsieve.target.stratification import stratified_sample

Fitted = Iterator[tuple[Pipeline, np.ndarray]]


def fit_pipelines(
    ranked: Training, columns: np.ndarray, sizes: Sequence[int], spec: ClassifierSpec
) -> Fitted:
    """For each size, in increasing order, a pipeline on that many of the best features.

    `ranked` is not encoded yet, and has the best feature first. It holds term counts as a CSR array, a table
    with category codes and NaN, or components, for which `categorical` is None. `columns` are the features'
    places in the data set. Each pipeline comes with the places in `ranked` that it reads, in its own order.
    """
    is_text = not isinstance(ranked.x, np.ndarray)
    fit = _on_terms if is_text else _on_components if ranked.categorical is None else _on_table
    return fit(ranked, columns, sizes, spec)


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


def _on_components(
    ranked: Training, columns: np.ndarray, sizes: Sequence[int], spec: ClassifierSpec
) -> Fitted:
    """They are not standardised: that would give noise the weight of the leading components."""
    for size in sizes:
        yield Pipeline(None, _fit(spec, replace(ranked, unnormalised=ranked.x[:, :size]))), np.arange(size)


def _fit(spec: ClassifierSpec, training: Training) -> Classifier:
    sample = stratified_sample(training.target.strata(training.y), spec.max_rows, training.seed)
    if len(sample) < len(training.y):
        training = replace(training, unnormalised=training.unnormalised[sample], y=training.y[sample])
    return fit_classifier(spec, training)
