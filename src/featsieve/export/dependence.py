"""Partial dependence: a model's mean answer when one column is set to the same value in every row."""

from collections.abc import Iterator

import numpy as np

from featsieve.evaluation.choice import Dependence
from featsieve.evaluation.folds import Fold
from featsieve.model.predictor import Model

COLUMNS, VALUES, ROWS, CLASSES = 6, 10, 100, 6
"""The most of each. The categories and the classes are the commonest."""


def dependence(model: Model, fold: Fold, columns: np.ndarray, ranked: np.ndarray) -> Iterator[Dependence]:
    """`columns` are the matrix's, in the order in which the model reads them. `ranked` has the best first."""
    matrix, target = fold.matrix, fold.matrix.target
    x = matrix.cut(np.random.default_rng(0).permutation(fold.train)[: 50 * ROWS], columns)
    sizes = [-model.about["class_sizes"][name] for name in target.names]
    commonest = np.sort(np.argsort(sizes, kind="stable")[:CLASSES]).tolist()
    shown = commonest if target.positive_code is None else [target.positive_code]
    for column in ranked[:COLUMNS]:
        place, names = (columns == column).argmax(), matrix.categories.get(column)
        values, counts = np.unique(known := x[~np.isnan(x[:, place]), place], return_counts=True)
        if names:
            values = np.sort(values[np.argsort(-counts, kind="stable")[:VALUES]])
        elif len(values) > VALUES:
            values = np.unique(np.quantile(known, np.linspace(0.02, 0.98, VALUES)))
        if len(values):
            changed = np.tile(x[:ROWS], (len(values), 1))
            changed[:, place] = np.repeat(values, len(x[:ROWS]))
            decisions = model.pipeline.decide(changed)
            said = model.head.probabilities(decisions)[:, shown] if sizes else decisions.predicted[:, None]
            means = said.reshape(len(values), -1, said.shape[1]).mean(axis=1).T.tolist()
            yield Dependence(
                feature=matrix.names[column],
                values=[names[int(each)] for each in values] if names else values.tolist(),
                means=dict(zip([target.names[at] for at in shown] or [""], means, strict=True)),
            )
