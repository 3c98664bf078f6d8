"""`featsieve inspect`: the steps of a study up to its audit, in one process and with nothing kept."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from featsieve.audit.deciding import decide
from featsieve.audit.findings import Audit
from featsieve.audit.judging import Judgement
from featsieve.audit.recording import record
from featsieve.audit.safeguards import Safeguards, Screening, with_columns
from featsieve.audit.screening import screen
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Reading, read_batches
from featsieve.datasets.sampling import study_sample
from featsieve.datasets.workers import map_batches
from featsieve.files import read_parquet
from featsieve.storage.content import read_beside, read_rows, read_texts_at, write_dataset
from featsieve.storage.stored_table import StoredTable
from featsieve.text.code_points import chunks
from featsieve.text.counting import count_terms, merge
from featsieve.text.segmenter import Segmenter

_SHARD_CHARACTERS = 2_000_000


def examine(source: Source, settings: TextSettings, downloads: Path) -> tuple[Audit, Safeguards, Screening]:
    """`settings` are used as given: the caller adds the catalog's, from the survey."""
    fetch(source, downloads)
    reading, counted = Reading(), None
    with TemporaryDirectory() as folder:  # the texts wait here, since a large corpus is sampled at its end
        rows_file, file = Path(folder, "rows"), Path(folder, "content")
        write_dataset(rows_file, file, read_batches(source, downloads, reading))
        rows, beside = read_rows(rows_file), read_beside(rows_file)
        if reading.kind == "table":
            content: Any = StoredTable(file).load()
        else:
            every = read_parquet(rows_file, ["id", "label", "part"]).to_pandas()
            sample = study_sample(every, file.stat().st_size, reading.target, source)
            rows, content = rows.take(sample), read_texts_at(file, sample)
            beside = beside and beside._replace(values=beside.values[sample])
    safeguards, screening = decide(Judgement(source, reading, rows), downloads, content, settings, beside)
    if reading.kind == "text":
        count = partial(count_terms, Segmenter(**safeguards.text_settings(settings).model_dump()))
        shards = list(map_batches(count, chunks(content, _SHARD_CHARACTERS)))
        counted = with_columns(merge(shards, min(settings.min_df, 2)), beside, safeguards)
    screen(judgement := Judgement(source, reading, rows), counted, screening)
    features = counted or content.without(safeguards.left_out)
    return record(judgement, features, safeguards, screening), safeguards, screening
