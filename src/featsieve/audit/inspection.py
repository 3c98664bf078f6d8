"""`featsieve inspect`: read a data set, audit it, and show the result."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

import loky
import pandas as pd

from featsieve.audit.display import show
from featsieve.audit.findings import Audit
from featsieve.audit.lines import LineSample
from featsieve.audit.tables import audit_table
from featsieve.audit.texts import audit_sampled
from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Dataset, Reading, read_batches
from featsieve.datasets.source import Source
from featsieve.text.counting import Counted, count_terms, merge
from featsieve.text.segmenter import Segmenter
from featsieve.text.settings import TextSettings

__all__ = ["inspect", "show"]

_MOST_WORKERS = 4  # with more, reading is the slower side
_BATCHES_WORTH_WORKERS = 4


def inspect(source: Source, settings: TextSettings, downloads: Path) -> Audit:
    """`settings` are used as given: the caller adds the catalog's, from the survey."""
    fetch(source, downloads)
    reading = Reading()
    batches = read_batches(source, downloads, reading)
    first = next(batches)
    if first.table is not None:
        deque(batches)  # reading ends with its checks
        return audit_table(source, first.rows, reading, first.table)
    sample = LineSample()
    rows, counted = _count(chain([first], batches), settings, sample)
    return audit_sampled(source, rows, reading, settings, sample, counted)


def _count(
    batches: Iterator[Dataset], settings: TextSettings, sample: LineSample
) -> tuple[pd.DataFrame, Counted]:
    """Workers count a large corpus while it is read, a few batches behind at most."""
    segmenter = Segmenter(**settings.model_dump())
    start = list(islice(batches, _BATCHES_WORTH_WORKERS))
    workers = min(_MOST_WORKERS, loky.cpu_count())
    many = len(start) == _BATCHES_WORTH_WORKERS
    rows = []
    shards: list[Future[Counted]] = []
    with loky.ProcessPoolExecutor(workers) if many else ThreadPoolExecutor(1) as pool:
        for batch in chain(start, batches):
            assert batch.texts is not None
            shards.append(pool.submit(count_terms, segmenter, batch.texts))
            rows.append(batch.rows)
            sample.add(batch.labels, batch.texts)
            if len(shards) > 2 * workers:
                shards[-2 * workers - 1].result()
    return pd.concat(rows, ignore_index=True), merge([shard.result() for shard in shards])
