"""Join the shards into one sparse matrix of counts, with the terms of any columns beside the text."""

from featsieve.audit.beside_text import vectorized
from featsieve.storage import Named
from featsieve.storage.content import read_beside
from featsieve.storage.counts import Shards, write_counted
from featsieve.storage.safeguards import read_safeguards


def main(input: Named, output: Named, params: Named) -> None:
    columns = read_beside(input.rows), read_safeguards(input.safeguards)
    write_counted(
        output.counts, vectorized(Shards(input.shards), params.tokens, params.min_df, params.keep, *columns)
    )
