"""Count the unlabelled texts, leave out copies of labelled ones, and put both on one vocabulary."""

from itertools import chain

import pyarrow as pa

from featsieve.config.text import TextSettings
from featsieve.datasets.unlabelled import read_unlabelled
from featsieve.errors import InputError, within
from featsieve.export.recipe import reader_keys
from featsieve.files import write_array, write_parquet
from featsieve.storage import Named
from featsieve.storage.content import read_reading
from featsieve.storage.counts import read_counted, write_counted
from featsieve.storage.safeguards import read_safeguards
from featsieve.teaching.pool import joined, sampled, topics, unseen
from featsieve.text.counting import count_terms
from featsieve.text.segmenter import Segmenter

OF_THE_FILE = {"encoding", "header", "delimiter", "quotes", "sheet"}


def main(input: Named, output: Named, params: Named) -> None:
    source, reading, keys = params.source, read_reading(input.reading), reader_keys(params.source)
    # Only the texts are wanted, and a plain file has one a line.
    like = reading.model_copy(update={"columns": {}, "formats": reading.formats | {"lines": 1}})
    readers = [read_unlabelled(params.unlabelled, keys, like)] if params.unlabelled else []
    if params.own_rows:  # all of them, since the labelled ones then go as copies
        own = keys | source.model_dump(include=OF_THE_FILE)
        readers.append(read_unlabelled(source.path or source.train, own, like))
    with within("unlabelled"):
        texts = sampled(text for batch in chain(*readers) for text in batch.texts or ())
    settings = read_safeguards(input.safeguards).text_settings(TextSettings.parse(params.text))
    segmenter, labelled = Segmenter(**settings.model_dump()), read_counted(input.counts)
    texts = [texts[row] for row in unseen(labelled, count_terms(segmenter, texts or [""]))]
    if params.unlabelled and not texts:
        raise InputError(f"unlabelled: {params.unlabelled} has no text but copies of the labelled ones.")
    both = joined(labelled, count_terms(segmenter, texts)) if texts else labelled
    write_counted(output.counts, both)
    write_parquet(output.texts, pa.table({"text": pa.array(texts, pa.large_string())}))
    write_array(output.topics, topics(both.counts, len(labelled.digests)))
