"""Texts to a matrix of term counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha1

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from featsieve.learning.plain_rows import count_cells, for_scipy, sparse_rows
from featsieve.text.code_points import as_text, chunks, split
from featsieve.text.segmenter import Segmenter, Vocabulary
from featsieve.text.word_terms import WordTerms

_SEPARATOR = "\0"  # which cleaning removes
_CHUNK_CHARACTERS = 1 << 19  # each chunk pays for naming its own terms, and takes some 100 bytes a character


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
    signatures: np.ndarray
    """By which near-duplicates are found."""


def count_terms(segmenter: Segmenter, texts: Iterable[str]) -> Counted:
    """Clean, cut and count. A text's counts depend on no other text, so a repeat is counted once."""
    row_of: dict[str, int] = {}
    rows = np.array([row_of.setdefault(text, len(row_of)) for text in texts], dtype=np.intp)
    distinct = merge([_count_chunk(segmenter, chunk) for chunk in chunks(row_of, _CHUNK_CHARACTERS)])
    counts, terms = distinct.counts[rows], distinct.terms
    if segmenter.settings.tokens != "mixed":
        wanted = np.flatnonzero(list(map(segmenter.word_terms.is_term, terms.to_pylist())))
        counts, terms = counts[:, wanted], terms.take(wanted)
    return Counted(counts, terms, distinct.digests[rows], distinct.lengths[rows], distinct.signatures[rows])


def count_only(terms: Sequence[str], segmenter: Segmenter, texts: Iterable[str]) -> Counted:
    """The same for given terms alone, which stay in their order. It is several times faster."""
    vocabulary = Vocabulary(terms, segmenter)
    parts = [_count_chunk(segmenter, chunk, vocabulary) for chunk in chunks(texts, _CHUNK_CHARACTERS)]
    per_text = zip(*((each.digests, each.lengths, each.signatures) for each in parts), strict=True)
    counts = vstack([each.counts for each in parts], format="csr")
    return Counted(counts, pa.array(terms, pa.string()), *map(np.concatenate, per_text))


def _count_chunk(segmenter: Segmenter, texts: list[str], vocabulary: Vocabulary | None = None) -> Counted:
    """The counts of some texts. Without a vocabulary the terms are in no order, and `merge` sorts them."""
    from featsieve.text.signatures import signatures  # here, since it loads numba

    points = segmenter.clean.points(texts)
    cleaned = split(as_text(points))
    if vocabulary:
        counts, terms = vocabulary.count(texts, points), None
    elif segmenter.settings.tokens == "mixed":
        units = segmenter.units(points)
        places, columns, terms = segmenter.mixed_terms.find(units)
        counts = count_cells(units.rows().take(places), columns, (len(texts), len(terms)))
    else:
        rows, columns, terms = _find_pieces(segmenter.word_terms, cleaned)
        counts = count_cells(rows, columns, (len(texts), len(terms)))
    digests = np.fromiter(map(_digest, cleaned), np.uint64)
    lengths = np.fromiter(map(len, cleaned), np.int64)
    return Counted(for_scipy(counts), terms, digests, lengths, signatures(points))


def _find_pieces(word_terms: WordTerms, cleaned: list[str]) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """Each piece's row and column, and the columns' names. Punctuation is still among them."""
    cut = [_SEPARATOR.join(word_terms.pieces(text)).encode() for text in cleaned]
    # Arrow numbers the pieces faster than a dict does.
    listed = pc.split_pattern(pa.array(cut, pa.large_string()), _SEPARATOR)
    coded = listed.values.dictionary_encode()
    rows = np.repeat(np.arange(len(cut), dtype=np.int32), np.diff(listed.offsets))
    return rows, coded.indices.to_numpy(), coded.dictionary.cast(pa.string())


def _digest(cleaned: str) -> int:
    return int.from_bytes(sha1(cleaned.encode("utf-16")).digest()[:8]) if cleaned else 0


def merge(shards: Sequence[Counted], min_df: int = 1, keep: Iterable[str] = ()) -> Counted:
    """Stack shards on their joint vocabulary.

    A term in fewer than `min_df` texts goes, since no split's training rows could have more of it, unless
    `keep` names it in any letter case.
    """
    terms, holders, per_text = [], [], []
    for shard in shards:
        terms.append(shard.terms)
        holders.append(np.bincount(shard.counts.indices, minlength=len(shard.terms)).astype(np.int32))
        per_text.append((shard.digests, shard.lengths, shard.signatures))
    coded = pa.concat_arrays(terms).dictionary_encode()
    known, numbers = coded.dictionary, coded.indices.to_numpy()
    df = np.bincount(numbers, np.concatenate(holders), len(known))

    wanted = df >= min_df
    if names := [str(name).lower() for name in keep]:
        wanted |= pc.is_in(pc.utf8_lower(known), pa.array(names)).to_numpy(zero_copy_only=False)
    order = np.flatnonzero(wanted)[pc.array_sort_indices(known.filter(wanted))]
    columns = np.full(len(known), -1, dtype=np.int32)
    columns[order] = np.arange(len(order))
    moves = np.split(columns[numbers], np.cumsum([len(each) for each in terms[:-1]]))
    counts = _stack((shard.counts for shard in shards), moves, int(df[order].sum()), len(order))
    return Counted(counts, known.take(order), *map(np.concatenate, zip(*per_text, strict=True)))


def _stack(blocks: Iterable[csr_array], moves: list[np.ndarray], n_values: int, width: int) -> csr_array:
    """Column j of block i becomes column `moves[i][j]`, or is dropped if that is -1."""
    values, columns = np.empty(n_values, dtype=np.int32), np.empty(n_values, dtype=np.int32)
    ends, start = [np.zeros(1, dtype=np.int64)], 0
    for block, moved in zip(blocks, moves, strict=True):
        new_columns = moved.take(block.indices)
        kept = np.flatnonzero(new_columns >= 0)
        values[start : start + len(kept)] = block.data.take(kept)
        columns[start : start + len(kept)] = new_columns.take(kept)
        ends.append(start + kept.searchsorted(block.indptr[1:]))
        start += len(kept)
    counts = sparse_rows(values, columns, np.concatenate(ends), width)
    counts.sort_indices()
    return counts
