"""`featsieve inspect`: read a data set, audit it, and show the result."""

import os
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path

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

_MOST_THREADS = 4  # with more, reading is the slower side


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
    batches: Iterable[Dataset], settings: TextSettings, sample: LineSample
) -> tuple[pd.DataFrame, Counted]:
    """Segmenting releases the GIL, so it runs beside the reading, a few batches behind at most."""
    segmenter = Segmenter(**settings.model_dump())
    threads = min(_MOST_THREADS, os.cpu_count() or 1)
    rows = []
    shards: list[Future[Counted]] = []
    with ThreadPoolExecutor(threads) as pool:
        for batch in batches:
            assert batch.texts is not None
            shards.append(pool.submit(count_terms, segmenter, batch.texts))
            rows.append(batch.rows)
            sample.add(batch.labels, batch.texts)
            if len(shards) > threads:
                shards[-threads - 1].result()
    return pd.concat(rows, ignore_index=True), merge([shard.result() for shard in shards])
