"""Texts to a matrix of term counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha1

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from featsieve.text.count_matrix import count_columns, sparse_rows
from featsieve.text.segmenter import Segmenter

_SEPARATOR = "\0"  # which cleaning removes


@dataclass(frozen=True)
class Counted:
    """A row for each text."""

    counts: csr_array
    terms: pa.Array
    """Sorted by code point, which makes ties between terms reproducible."""
    digests: np.ndarray
    """Equal for texts that are equal after cleaning, and 0 for an empty one."""
    lengths: np.ndarray
    """Characters after cleaning."""


def count_terms(segmenter: Segmenter, texts: Iterable[str]) -> Counted:
    """Clean, cut and count. A repeated text is cut once."""
    digests, lengths, cut = [], [], []
    place_of: dict[int, int] = {}
    for text in texts:
        cleaned = segmenter.clean(text)
        digest = int.from_bytes(sha1(cleaned.encode("utf-16-le")).digest()[:8]) if cleaned else 0
        if place_of.setdefault(digest, len(cut)) == len(cut):
            cut.append(_SEPARATOR.join(segmenter.pieces(cleaned)).encode())
        digests.append(digest)
        lengths.append(len(cleaned))

    # Arrow tells the pieces apart several times faster than a dict does.
    pieces = pc.split_pattern(pa.array(cut, pa.large_string()), _SEPARATOR)
    del cut
    coded, ends = pieces.values.dictionary_encode(), pieces.offsets.to_numpy()
    del pieces
    wanted = np.fromiter(map(segmenter.is_term, coded.dictionary.to_pylist()), bool)
    terms, columns = _in_order(coded.dictionary.filter(wanted))
    column_of = np.full(len(wanted), -1, dtype=np.int32)
    column_of[wanted] = columns
    counts = count_columns(column_of.take(coded.indices.to_numpy()), ends, len(terms))
    if len(place_of) < len(digests):
        counts = counts[np.array([place_of[digest] for digest in digests])]
    return Counted(counts, terms, np.array(digests, dtype=np.uint64), np.array(lengths, dtype=np.int64))


def merge(shards: Sequence[Counted]) -> Counted:
    """Stack shards on their joint vocabulary."""
    coded = pa.concat_arrays([shard.terms for shard in shards]).dictionary_encode()
    terms, columns = _in_order(coded.dictionary)
    moves = np.split(
        columns[coded.indices.to_numpy()], np.cumsum([len(shard.terms) for shard in shards[:-1]])
    )
    blocks = [
        sparse_rows(shard.counts.data, moved[shard.counts.indices], shard.counts.indptr, len(terms))
        for shard, moved in zip(shards, moves, strict=True)
    ]
    return Counted(
        vstack(blocks, format="csr"),
        terms,
        np.concatenate([shard.digests for shard in shards]),
        np.concatenate([shard.lengths for shard in shards]),
    )


def _in_order(terms: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The terms sorted, and where each has gone."""
    order = pc.array_sort_indices(terms).to_numpy()
    places = np.empty(len(order), dtype=np.int32)
    places[order] = np.arange(len(order))
    return terms.take(order).cast(pa.string()), places
