"""Join the shards into one sparse matrix of counts, with the terms of any columns beside the text."""

from featsieve.audit.safeguards import with_columns
from featsieve.config.paths import CountFiles
from featsieve.storage import Named
from featsieve.storage.content import read_beside
from featsieve.storage.counts import read_counted, write_counted
from featsieve.storage.safeguards import read_safeguards
from featsieve.text.counting import merge


def main(input: Named, output: Named, params: Named) -> None:
    step = len(CountFiles._fields)
    shards = [read_counted(input.shards[at : at + step]) for at in range(0, len(input.shards), step)]
    counted = merge(shards, params.min_df, params.keep)
    counted = with_columns(counted, read_beside(input.rows), read_safeguards(input.safeguards))
    write_counted(output.counts, counted)
