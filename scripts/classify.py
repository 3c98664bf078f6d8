"""Fit one classifier to one selector's features, on every split and at every k. A rival brings its own."""

from collections.abc import Iterable

import numpy as np

from featsieve.errors import within
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.rivals import given_outcomes, layer_outcomes, read_vectors
from featsieve.evaluation.trial import outcomes_on_splits
from featsieve.storage import Named
from featsieve.storage.content import read_rows
from featsieve.storage.predictions import write_outcomes
from featsieve.storage.selections import read_selections
from featsieve.storage.splits import read_matrix, read_splits


def main(input: Named, output: Named, params: Named) -> None:
    matrix, splits = read_matrix(input), read_splits(input.splits)
    outcomes: Iterable[Outcome]
    if rival := params.rival:
        with within(f"rivals.{rival.name}"):
            if rival.predictions:
                outcomes = given_outcomes(rival.file, read_rows(input.rows), matrix, splits)
            else:
                vectors = read_vectors(rival.file, len(matrix.y)) if rival.file else np.load(input.vectors[0])
                outcomes = layer_outcomes(vectors, matrix, splits, params.seed, params.tuned_for)
            write_outcomes(output.predictions, outcomes, matrix.target)
        return
    ks = matrix.sizes(params.sizes, splits[0].train, params.min_df) if params.sizes else []
    if params.sizes:  # a ranking is cut by column; `all` keeps the matrix's own order
        matrix = matrix.by_term()
    selections = read_selections(input.selection, without=["scores"])
    outcomes = outcomes_on_splits(
        matrix, splits, selections, params.classifier, ks, params.seed, params.tuned_for, params.is_taught
    )
    write_outcomes(output.predictions, outcomes, matrix.target)
