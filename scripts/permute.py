"""Run the study again on shuffled labels, for one share of the permutations."""

import json
import logging

from featsieve.evaluation.permutations import Procedure, permuted_score
from featsieve.files import write_text
from featsieve.storage import Named
from featsieve.storage.safeguards import read_screening
from featsieve.storage.splits import read_matrix, read_splits
from featsieve.target.metrics import METRICS


def main(input: Named, output: Named, params: Named) -> None:
    matrix, splits, groups = (
        read_matrix(input, load_table=True),
        read_splits(input.splits),
        read_screening(input.usable).groups,
    )
    ks = matrix.sizes(params.sizes, splits[0].train, params.min_df)
    procedure = Procedure(
        params.selectors, params.classifiers, ks, METRICS[params.metric], params.min_df, params.seed
    )
    scores = {}
    for number in params.numbers:
        logging.getLogger("featsieve").info("permutation %d", number)
        scores[number] = permuted_score(procedure, matrix, splits, groups, number)
    write_text(output.scores, json.dumps(scores))
