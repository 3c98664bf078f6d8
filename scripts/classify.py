"""Fit one classifier to one selector's features, on every split and at every k."""

from collections.abc import Iterator

from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.threshold import with_label_cuts
from featsieve.evaluation.trial import Trial
from featsieve.storage import Named
from featsieve.storage.predictions import write_outcomes
from featsieve.storage.selections import stream_selections
from featsieve.storage.splits import read_matrix, read_splits


def main(input: Named, output: Named, params: Named) -> None:
    matrix, splits = read_matrix(input), read_splits(input.splits)
    ks = matrix.sizes(params.sizes, splits[0].train, params.min_df) if params.sizes else []
    if params.sizes:  # a ranking is cut by column; `all` keeps the matrix's own order
        matrix = matrix.by_term()

    def outcomes() -> Iterator[Outcome]:
        for selection in stream_selections(input.selection, without=["scores"]):
            trial = Trial(matrix, splits[selection.split], params.classifier, params.seed)
            yield from trial.outcomes(selection, ks)

    tuned = with_label_cuts(outcomes(), splits, params.tuned_for) if params.tuned_for else outcomes()
    write_outcomes(output.predictions, tuned, matrix.target)
