"""Count the chosen terms in one shard of all of a large corpus's rows."""

from itertools import chain

import numpy as np
import pyarrow as pa

from featsieve.audit.safeguards import with_columns
from featsieve.audit.screening import ScoredRows
from featsieve.config.text import TextSettings
from featsieve.evaluation.choice import Choice
from featsieve.evaluation.splits import Split, final_parts
from featsieve.files import read_parquet, write_parquet
from featsieve.storage import Named
from featsieve.storage.content import read_beside, read_reading, read_rows, read_texts, shard_rows
from featsieve.storage.counts import read_documents, read_terms
from featsieve.storage.recounts import write_recount
from featsieve.storage.safeguards import read_safeguards
from featsieve.storage.selections import selection_of
from featsieve.storage.splits import read_splits
from featsieve.text.counting import count_only
from featsieve.text.segmenter import Segmenter


def main(input: Named, output: Named, params: Named) -> None:
    choice, sample = Choice.model_validate_json(input.choice.read_bytes()), read_rows(input.rows)
    if not choice.cell or read_reading(input.reading).rows == len(sample.id):
        write_parquet(output.counts, pa.table({}))
        return
    splits, terms = read_splits(input.splits), read_terms(input.counts)
    selection = selection_of(choice.cell, splits[-1].number, input, params)
    if selection.components is None:
        terms = terms.take(selection.order[: choice.cell.k])

    shard, safeguards = (input.all_content, params.shard, params.n_shards), read_safeguards(input.safeguards)
    segmenter = Segmenter(**safeguards.text_settings(TextSettings.parse(params.text)).model_dump())
    of_columns, numbers = {each.term for each in safeguards.indicators}, shard_rows(*shard)
    words = [term for term in terms.to_pylist() if term not in of_columns]
    texts = count_only(words, segmenter, chain.from_iterable(read_texts(*shard)))
    texts = with_columns(texts, read_beside(input.all_rows, numbers), safeguards)

    rows = read_rows(input.all_rows, numbers)
    in_sample = np.flatnonzero(read_parquet(input.all_rows, ["in_sample"])["in_sample"])
    (digests, _, signatures), is_outside = read_documents(input.counts), ~np.isin(numbers, in_sample)

    def outside_and_like_the_test_rows(split: Split) -> np.ndarray:
        scored, trained = sample.take(split.test), sample.take(split.train)
        near = signatures[split.test] if params.source.groups_near_duplicates else None
        known = set(scored.group) - {"", *trained.group}, digests[split.test], near
        return is_outside & ScoredRows(scored, *known).given_away_by(rows, texts)

    used = np.isin(numbers, in_sample[final_parts(splits)["train"]]) | (is_outside & (rows.part != "test"))
    if splits[0].purpose == "test":
        used &= ~outside_and_like_the_test_rows(splits[0])
    withheld = ~is_outside & ~np.isin(numbers, in_sample[splits[-1].train])
    withheld |= outside_and_like_the_test_rows(splits[-1])
    write_recount(output.counts, numbers, texts, used, withheld)
