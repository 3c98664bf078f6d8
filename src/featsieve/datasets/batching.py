"""Grouping a stream of texts into batches of bounded size."""

from collections.abc import Iterable, Iterator
from itertools import chain

from featsieve.datasets.dataset import Dataset, Reading

TextRow = tuple[str, str, str, str, str]
"""id, label, part, group and text."""

BATCH_CHARACTERS = 2_000_000
ROW_OVERHEAD = 50  # so that very short texts make batches of bounded size too


def unlabelled_batches(texts: Iterable[tuple[str, str]], reading: Reading) -> Iterator[Dataset]:
    """From ids and texts."""
    return in_batches(((name, "", "", "", text) for name, text in texts), reading)


def in_batches(rows: Iterable[TextRow], reading: Reading) -> Iterator[Dataset]:
    for first in (stream := iter(rows)):
        batch, size = [], 0
        for row in chain([first], stream):
            batch.append(row)
            if (size := size + len(row[4]) + ROW_OVERHEAD) >= BATCH_CHARACTERS:
                break
        ids, labels, parts, groups, texts = ([row[field] for row in batch] for field in range(5))
        yield Dataset(ids, labels, parts, groups, reading, texts=texts)
