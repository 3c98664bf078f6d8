"""`featsieve inspect`: the steps of a study up to its audit, with nothing kept."""

import pickle
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pandas as pd

from featsieve.audit.beside_text import with_columns
from featsieve.audit.deciding import decide
from featsieve.audit.findings import Audit
from featsieve.audit.screening import screen_table, screen_texts
from featsieve.audit.tables import audit_table
from featsieve.audit.texts import audit_texts
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import Cells, Rows
from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Reading, read_batches
from featsieve.datasets.workers import map_batches
from featsieve.text.counting import count_terms, merge
from featsieve.text.pruning import MOST_MIXED_COUNTS
from featsieve.text.segmenter import Segmenter


def inspect(source: Source, settings: TextSettings, downloads: Path) -> Audit:
    """`settings` are used as given: the caller adds the catalog's, from the survey."""
    fetch(source, downloads)
    reading = Reading()
    with TemporaryFile() as file:
        batches = _Spooled(file, read_batches(source, downloads, reading))
        rows, table = Rows.of(batches), batches[0].table
        if table is not None:
            cells = Cells.of(table)
            safeguards, rows = decide(source, downloads, reading, rows, cells, settings)
            cells = cells.without(safeguards.left_out)
            return audit_table(
                source, reading, rows, cells, safeguards, screen_table(rows, cells.values, safeguards)
            )

        texts = chain.from_iterable(batch.texts for batch in batches)
        beside = Cells.of(pd.concat(batch.beside for batch in batches)) if reading.columns else None
        safeguards, rows = decide(source, downloads, reading, rows, texts, settings, beside)
        count = partial(count_terms, Segmenter(**safeguards.text_settings(settings).model_dump()))
        shards = _Spooled(file, map_batches(count, (batch.texts for batch in batches)))
        most_counts = MOST_MIXED_COUNTS if settings.tokens == "mixed" else None
        counted = with_columns(merge(shards, min(settings.min_df, 2), (), most_counts), beside, safeguards)
    screening = screen_texts(rows, counted.digests, counted.signatures, safeguards)
    return audit_texts(source, reading, rows, counted, safeguards, screening)


class _Spooled(Sequence[Any]):
    """Items that wait in a temporary file, so that a large corpus can be gone through twice."""

    def __init__(self, file: IO[bytes], items: Iterable[Any]) -> None:
        self._file, self._starts = file, []
        for item in items:
            self._starts.append(file.seek(0, 2))
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        self._file.seek(self._starts[index])
        return pickle.load(self._file)
