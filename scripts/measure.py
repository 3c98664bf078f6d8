"""Score every stored prediction of a data set."""

from featsieve.errors import Refusal
from featsieve.storage import Named
from featsieve.storage.measures import write_measures
from featsieve.storage.predictions import by_combination, read_outcomes
from featsieve.storage.splits import read_splits, read_target


def main(input: Named, output: Named, params: Named) -> None:
    splits, target = read_splits(input.splits), read_target(input.splits)
    predictions = by_combination(input.predictions, params.selectors, params.classifiers)
    rows, refusals = [], {}
    for (selector, classifier), file in predictions.items():
        try:
            for each in read_outcomes(file):
                cell = {"selector": selector, "classifier": classifier, "k": each.k, "split": each.split}
                rows.append(cell | {"purpose": splits[each.split].purpose} | each.measure(target))
        except Refusal as refusal:
            refusals[selector] = str(refusal)
    write_measures(output.measures, rows, target, refusals)
