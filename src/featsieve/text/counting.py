"""Texts to a matrix of term counts."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha1
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array, vstack

from featsieve.text.segmenter import Segmenter


@dataclass(frozen=True)
class Counted:
    """A row for each text."""

    counts: csr_array
    terms: list[str]
    """Sorted by code point, which makes ties between terms reproducible."""
    digests: np.ndarray
    """Equal for texts that are equal after cleaning, and 0 for an empty one."""
    lengths: np.ndarray
    """Characters after cleaning."""


def count_terms(segmenter: Segmenter, texts: Iterable[str]) -> Counted:
    """Clean, cut and count. A repeated text is cut once."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    indices, values, ends = array("i"), array("i"), array("q", [0])
    digests, lengths = array("Q"), array("q")
    spans: dict[int, slice] = {}
    for text in texts:
        cleaned = segmenter.clean(text)
        digest = int.from_bytes(sha1(cleaned.encode("utf-16-le")).digest()[:8]) if cleaned else 0
        if span := spans.get(digest):
            indices += indices[span]
            values += values[span]
        else:
            pieces = Counter(segmenter.pieces(cleaned))
            indices.extend(map(columns.__getitem__, pieces))
            values.extend(pieces.values())
            spans[digest] = slice(ends[-1], len(values))
        ends.append(len(values))
        digests.append(digest)
        lengths.append(len(cleaned))
    pieces_by_text = sparse_rows(values, indices, ends, len(columns))
    terms = sorted(filter(segmenter.is_term, columns))
    counts = pieces_by_text.tocsc()[:, [columns[term] for term in terms]].tocsr()
    return Counted(counts, terms, np.asarray(digests), np.asarray(lengths))


def merge(shards: Sequence[Counted]) -> Counted:
    """Stack shards on their joint vocabulary."""
    terms = sorted(dict.fromkeys(chain.from_iterable(shard.terms for shard in shards)))
    columns = {term: column for column, term in enumerate(terms)}
    blocks = []
    for shard in shards:
        moved = np.fromiter(map(columns.__getitem__, shard.terms), np.int32, len(shard.terms))
        counts = shard.counts
        blocks.append(sparse_rows(counts.data, moved[counts.indices], counts.indptr, len(terms)))
    return Counted(
        vstack(blocks, format="csr"),
        terms,
        np.concatenate([shard.digests for shard in shards]),
        np.concatenate([shard.lengths for shard in shards]),
    )


def sparse_rows(values: Iterable[int], columns: Iterable[int], ends: Iterable[int], width: int) -> csr_array:
    """A count matrix with the 32-bit indices that the kernels are compiled for."""
    arrays = tuple(np.asarray(each, dtype=np.int32) for each in (values, columns, ends))
    return csr_array(arrays, shape=(len(arrays[2]) - 1, width))
