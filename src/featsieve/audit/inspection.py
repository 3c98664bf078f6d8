"""`featsieve inspect`: the steps of a study up to its audit, with nothing kept."""

import pickle
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd

from featsieve.audit.deciding import decide
from featsieve.audit.findings import Audit
from featsieve.audit.recording import record
from featsieve.audit.safeguards import Safeguards, Screening, with_columns
from featsieve.audit.screening import screen
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import NumberTable, Rows
from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Reading, read_batches
from featsieve.datasets.sampling import study_sample
from featsieve.datasets.workers import map_batches
from featsieve.text.code_points import chunks
from featsieve.text.counting import Counted, count_terms, merge
from featsieve.text.segmenter import Segmenter

_SHARD_CHARACTERS = 2_000_000


def examine(source: Source, settings: TextSettings, downloads: Path) -> tuple[Audit, Safeguards, Screening]:
    """`settings` are used as given: the caller adds the catalog's, from the survey."""
    fetch(source, downloads)
    reading = Reading()
    rows, content, beside = _read(source, downloads, reading)
    safeguards, screening = decide(source, downloads, reading, rows, content, settings, beside)
    if isinstance(content, NumberTable):
        features: NumberTable | Counted = content.without(safeguards.left_out)
    else:
        count = partial(count_terms, Segmenter(**safeguards.text_settings(settings).model_dump()))
        shards = list(map_batches(count, chunks(content, _SHARD_CHARACTERS)))
        features = with_columns(merge(shards, min(settings.min_df, 2)), beside, safeguards)
    screening = screen(source, reading, rows, features, screening)
    return record(source, reading, rows, features, safeguards, screening), safeguards, screening


def _read(
    source: Source, downloads: Path, reading: Reading
) -> tuple[Rows, NumberTable | list[str], NumberTable | None]:
    """The rows of a study, their table or texts, and any columns beside those."""
    batches, n_bytes = [], 0
    with TemporaryFile() as file:  # the texts wait here, since a large corpus is sampled only at its end
        for batch in read_batches(source, downloads, reading):
            pickle.dump(batch.texts, file)
            n_bytes += sum(len(text.encode()) for text in batch.texts or ())
            batches.append(replace(batch, texts=None))
        rows = Rows.of(batches)
        if reading.kind == "table":
            return rows, NumberTable.of(batches[0].table), None
        sample = study_sample(pd.DataFrame(rows._asdict()), n_bytes, reading.target, source)
        file.seek(0)
        every = (text for _ in batches for text in pickle.load(file))
        texts = list(compress(every, np.isin(np.arange(reading.rows), sample)))
    beside = (
        NumberTable.of(pd.concat(each.beside for each in batches).iloc[sample]) if reading.columns else None
    )
    return rows.take(sample), texts, beside
