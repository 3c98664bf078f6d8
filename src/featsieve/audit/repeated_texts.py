"""Judging a corpus once it is counted: empty texts, repeats, near-duplicates and reworded copies."""

import numpy as np
from scipy.sparse import csr_array

from featsieve.audit.alike_rows import COMMON, alike, largest_share, near_copies
from featsieve.audit.copies import occurrences, padded_classes
from featsieve.audit.grouping import compact, connected, crosses, drop_reasons, joined, typical_size
from featsieve.audit.identifiers import may_be_subjects
from featsieve.audit.judging import Judgement
from featsieve.audit.probe import Probe
from featsieve.audit.safeguards import Screening, by_id
from featsieve.audit.suspect import Suspect
from featsieve.learning.weighting import TermWeighting, document_counts
from featsieve.text import N_HASHES
from featsieve.text.counting import Counted

_SHINGLES_A_REPEAT, _LONGEST_PHRASE = 5, 50
_TERMS_A_TEXT, _COMMON_SHARE = 100, 0.02
_LEAST_COSINE, _MOST_COPIES = 0.25, 20

SIMILARITIES = (0.5, 0.9, 1.0)
"""The least Jaccard similarity of near-duplicates, and the stricter ones that hold within a template."""
FEWEST_SHINGLES = 4  # a text with fewer is alike to others by chance
_SHORT_SHINGLES, _SHORT_SIMILARITY = 8, 0.9  # a short text must be all but equal
_MOST_OF_A_CLASS, _SMALL_GROUP = 0.2, 10


def screen_texts(judgement: Judgement, texts: Counted, screening: Screening) -> None:
    """Add to `screening` the texts that are not used, and those that stay in one fold."""
    source, rows, truth, reasons = judgement.source, judgement.rows, judgement.truth, screening.reasons
    classes, is_test, order = truth.classes, truth.is_test, by_id(rows.id)
    is_stock = stock_phrases(texts.digests, texts.signatures[:, -1], classes) & source.safeguards
    reasons[order] = drop_reasons(texts.digests[order], rows.label[order], is_test[order], source.safeguards)
    reasons[is_stock] = ""
    if not len(usable := order[(reasons[order] == "") & ~is_stock[order]]):
        return

    act = source.groups_near_duplicates
    near, templated = _near_duplicate_groups(texts.signatures[usable], compact(classes[usable]))
    copies_training = is_test[usable] & np.isin(near, near[~is_test[usable]])
    nearly, tested = usable[copies_training], int(is_test.sum())
    reasons[nearly] = "in_training" if act else ""
    screening.count("copied_test_rows", rows.id[reasons == "in_training"], True, tested=tested)
    screening.count("copied_test_rows", rows.id[[] if act else nearly], False, tested=tested)
    screening.count("templated_texts", rows.id[usable[templated]], False)

    others, groups = usable[~copies_training], np.arange(len(order))
    _, first, group = np.unique(near[~copies_training], return_index=True, return_inverse=True)
    groups[others] = others[first[group]]
    if len(later := others[groups[others] != others]):
        screening.count("near_duplicates", rows.id[groups[later]], act, other=rows.id[later[0]])
        screening.near_duplicates = groups if act else None
    reworded = _reworded(texts.counts, classes, others[first], groups) if act else None
    if reworded is not None and crosses(reworded, is_test):
        suspect = Suspect("near_duplicates", (), groups=screening.groups, unused=reasons != "")
        judgement.doubted.append(suspect)
        counts = _thinned(texts.counts)
        judgement.measure([alike(reworded, rows.id)], Probe(lambda some, _: counts[some], truth))
        screening.subjects = joined(screening.subjects, reworded if judgement.acted_on else None)
        screening.findings += judgement.findings


def stock_phrases(digests: np.ndarray, shingles: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A mask of the texts that people write again and again, such as 好吃. New rows will have them too.

    The longer a text, the more often it must occur to count as one. In a class that was padded with copies,
    it must also be far commoner than those.
    """
    text = compact(digests)
    times = np.bincount(text)[text]
    longest = np.minimum(_SHINGLES_A_REPEAT * times, _LONGEST_PHRASE)
    is_stock = (digests != 0) & (times > 1) & (shingles <= longest)
    for each in np.flatnonzero(padded_classes(digests, classes, 0.15)):
        repeated = np.bincount(text[(classes == each) & (times > 1) & (shingles > 1)])
        if np.count_nonzero(repeated) >= 10:
            is_stock &= (classes != each) | (times > 3 * np.median(repeated[repeated > 0]))
    return is_stock


def _reworded(
    counts: csr_array, classes: np.ndarray, distinct: np.ndarray, originals: np.ndarray
) -> np.ndarray | None:
    """Groups of the `distinct` texts that share many rare terms, as augmented copies do.

    Each other text joins the group of its near-duplicate in `originals`.
    """
    counts = _thinned(counts)
    rare = counts[distinct][:, document_counts(counts) <= max(60, _COMMON_SHARE * len(classes))]
    has_terms = np.diff(rare.indptr) > 0
    distinct, points = distinct[has_terms], TermWeighting.fit(rare).apply(rare[has_terms], np.float32)
    are_expected = largest_share(originals, classes) > COMMON / 2  # some copies were close enough to be found
    found = near_copies(points, classes[distinct], np.sqrt(2 - 2 * _LEAST_COSINE), are_expected)
    if found is None:
        return None
    groups = len(classes) + np.arange(len(classes))
    groups[distinct] = found
    groups = compact(groups[originals])
    are_common = may_be_subjects(groups, classes) and largest_share(groups, classes) > COMMON
    # Texts on one topic link up in long chains, while copies come a few at a time.
    return groups if are_common and typical_size(found) <= _MOST_COPIES else None


def _thinned(counts: csr_array) -> csr_array:
    """Every so many terms, since a part of a long text's terms is enough to recognise it."""
    return counts[:, :: int(counts.nnz / counts.shape[0] / _TERMS_A_TEXT) + 1]


def _near_duplicate_groups(signatures: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A group number for each text, and a mask of the texts that follow a template.

    A group that holds much of a class is a template, not a copy. In one fold it would leave the class without
    training rows, so it is split up by a stricter similarity.
    """
    n = len(signatures)
    first, second, similarity = _similar_pairs(signatures)
    templated, linked = np.zeros(n, dtype=bool), np.ones(len(first), dtype=bool)
    groups = connected(first, second, n)
    for least in (*SIMILARITIES[1:], np.inf):
        too_large = _too_large(groups, classes)
        if not too_large.any():
            break
        templated |= too_large
        linked &= ~too_large[first] | (similarity >= least)
        groups = connected(first[linked], second[linked], n)
    return groups, templated


def _similar_pairs(signatures: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of rows and their similarity. The time is n log n, however many texts are alike.

    The texts are sorted by four of their hashes, and each is compared with the next. Similar texts share
    hashes, so they are neighbours in at least one of many such orders.
    """
    rows = np.flatnonzero(signatures[:, -1] >= FEWEST_SHINGLES)
    hashes, found = signatures[rows], []
    for start in range(0, N_HASHES, 2):
        keys = np.zeros(len(rows), dtype=np.uint64)
        for column in range(start, start + 4):
            keys = keys << np.uint64(16) | hashes[:, column % N_HASHES]
        order = np.argsort(keys, kind="stable")
        adjacent = np.flatnonzero(np.diff(keys[order] >> np.uint64(32)) == 0)
        a, b = order[adjacent], order[adjacent + 1]
        near, equal = are_near_duplicates(hashes[a], hashes[b])
        found.append(np.array([rows[a[near]], rows[b[near]], equal[near]], dtype=np.int32))
    first, second, equal = np.concatenate(found, axis=1)
    return first, second, equal / N_HASHES


def are_near_duplicates(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of signatures, whether they are, and on how many hashes they agree."""
    equal = (one[:, :N_HASHES] == other[:, :N_HASHES]).sum(axis=1)
    short = np.minimum(one[:, -1], other[:, -1]) < _SHORT_SHINGLES
    return equal >= N_HASHES * np.where(short, _SHORT_SIMILARITY, SIMILARITIES[0]), equal


def _too_large(groups: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A mask of the rows whose group holds too much of some class."""
    size = occurrences(groups, classes)[1]
    share = size / np.bincount(classes)[classes]
    large = (size > 1) & (share > np.where(size > _SMALL_GROUP, _MOST_OF_A_CLASS, 0.5))
    return np.isin(groups, groups[large])
