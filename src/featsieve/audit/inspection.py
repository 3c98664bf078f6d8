"""`featsieve inspect`: the steps of a study up to its audit, with nothing kept."""

import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, compress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import pandas as pd

from featsieve.audit.beside_text import with_columns
from featsieve.audit.deciding import decide
from featsieve.audit.findings import Audit
from featsieve.audit.recording import record
from featsieve.audit.safeguards import Safeguards, Screening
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
    with TemporaryFile() as file:
        batches = _Spooled(file, read_batches(source, downloads, reading))
        rows, table = Rows.of(batches), next(iter(batches)).table
        content: NumberTable | Iterable[str]
        beside = None
        if table is not None:
            content = NumberTable.of(table)
        else:
            n_bytes = sum(len(text.encode()) for batch in batches for text in batch.texts)
            sample = study_sample(pd.DataFrame(rows._asdict()), n_bytes, reading.target, source)
            every = chain.from_iterable(batch.texts for batch in batches)
            content = list(compress(every, np.isin(np.arange(reading.rows), sample)))
            rows = rows.take(sample)
            if reading.columns:
                beside = NumberTable.of(pd.concat(batch.beside for batch in batches).iloc[sample])
        safeguards, screening = decide(source, downloads, reading, rows, content, settings, beside)
        if isinstance(content, NumberTable):
            features: NumberTable | Counted = content.without(safeguards.left_out)
        else:
            count = partial(count_terms, Segmenter(**safeguards.text_settings(settings).model_dump()))
            shards = _Spooled(file, map_batches(count, chunks(content, _SHARD_CHARACTERS)))
            features = with_columns(merge(shards, min(settings.min_df, 2)), beside, safeguards)
    screening = screen(source, reading, rows, features, screening)
    return record(source, reading, rows, features, safeguards, screening), safeguards, screening


class _Spooled:
    """Items that wait in a temporary file, so that a large corpus can be gone through twice."""

    def __init__(self, file: IO[bytes], items: Iterable[Any]) -> None:
        self._file, self._starts = file, []
        for item in items:
            self._starts.append(file.seek(0, 2))
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[Any]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)
