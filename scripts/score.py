"""Run one selector on the training rows of its share of the splits. The rule fuse runs this too."""

from collections.abc import Iterator

from featsieve.evaluation.selecting import SplitSelection, select_on_splits
from featsieve.storage import Named
from featsieve.storage.selections import by_selector, read_selections, write_selections
from featsieve.storage.splits import read_matrix, read_splits


def main(input: Named, output: Named, params: Named, threads: int) -> None:
    def selections() -> Iterator[SplitSelection]:
        """A generator, so that a part's refusal is stored like this one's own."""
        share, n_shares = params.share
        matrix, splits = read_matrix(input), read_splits(input.splits)
        ks = matrix.sizes(params.sizes, splits[0].train, params.min_df) if params.sizes else [None]
        parts = [[*read_selections(files)] for files in by_selector(input.parts, params.part_shares)]
        own = splits[share::n_shares]
        yield from select_on_splits(params.spec, matrix, own, ks, parts, params.min_df, params.seed, threads)

    write_selections(output.selection, selections())
