"""Write out the splits, with ids."""

from featsieve.csv_files import write_csv
from featsieve.evaluation.rivals import fold_table
from featsieve.files import atomic
from featsieve.storage import Named
from featsieve.storage.content import read_rows
from featsieve.storage.splits import read_splits, read_target


def main(input: Named, output: Named, params: Named) -> None:
    with atomic(output.folds) as file:
        write_csv(
            file, fold_table(read_rows(input.rows), read_splits(input.splits), read_target(input.splits))
        )
