"""Choose the data set's model, and estimate its score."""

import json
from collections.abc import Iterator

from featsieve.evaluation.choosing import choose
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.permutations import p_value
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.evaluation.threshold import with_threshold
from featsieve.files import write_text
from featsieve.storage import Named
from featsieve.storage.predictions import by_combination, read_outcomes
from featsieve.storage.safeguards import read_screening
from featsieve.storage.splits import read_labels, read_names, read_splits
from featsieve.target.metrics import METRICS


def main(input: Named, output: Named, params: Named) -> None:
    predictions = by_combination(input.predictions, params.selectors, params.classifiers)
    splits, (y, target), n_columns = (
        read_splits(input.splits),
        read_labels(input),
        len(read_names(input)),
    )
    settings, positive = params.settings, target.positive_code

    def outcomes(selector: str, classifier: str) -> Iterator[Outcome]:
        stored = read_outcomes(predictions[selector, classifier])
        has_threshold = settings.threshold_goal and positive is not None
        return with_threshold(stored, splits, positive or 0, settings) if has_threshold else stored

    results = StoredOutcomes(
        outcomes,
        splits,
        read_screening(input.usable).groups,
        y,
        target,
        n_columns,
        METRICS[params.metric],
        params.seed,
        params.is_sparse,
    )
    choice = choose(results, params.candidates, settings.rule, settings.max_features)
    if shuffles := {
        n: score for file in input.permutations for n, score in json.loads(file.read_bytes()).items()
    }:
        p = p_value(shuffles.pop("0"), list(shuffles.values()))
        choice = choice.model_copy(update={"permutation_p": p, "permutations": len(shuffles)})
    write_text(output.choice, choice.model_dump_json(indent=1))
