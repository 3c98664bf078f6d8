"""Join the shards into one sparse matrix of counts, with the terms of any columns beside the text."""

from featsieve.audit.safeguards import with_columns
from featsieve.storage import Named
from featsieve.storage.content import read_beside
from featsieve.storage.counts import Shards, write_counted
from featsieve.storage.safeguards import read_safeguards
from featsieve.text.counting import merge


def main(input: Named, output: Named, params: Named) -> None:
    counted = merge(Shards(input.shards), params.min_df, params.keep)
    counted = with_columns(counted, read_beside(input.rows), read_safeguards(input.safeguards))
    write_counted(output.counts, counted)
