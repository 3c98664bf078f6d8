"""Grouping a stream of texts into batches of bounded size."""

from collections.abc import Iterable, Iterator

from featsieve.datasets.dataset import Dataset, Reading

TextRow = tuple[str, str, str, str, str]
"""id, label, part, group and text."""

BATCH_CHARACTERS = 2_000_000
ROW_OVERHEAD = 50  # so that very short texts make batches of bounded size too


def in_batches(rows: Iterable[TextRow], reading: Reading) -> Iterator[Dataset]:
    batch: list[TextRow] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row[4]) + ROW_OVERHEAD
        if size >= BATCH_CHARACTERS:
            yield _as_dataset(batch, reading)
            batch, size = [], 0
    if batch:
        yield _as_dataset(batch, reading)


def _as_dataset(batch: list[TextRow], reading: Reading) -> Dataset:
    ids, labels, parts, groups, texts = ([row[field] for row in batch] for field in range(5))
    return Dataset(ids, labels, parts, groups, reading, texts=texts)
