"""Keeping like rows off the two sides of a split: one that is given, one by time, or that of a sample."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.audit.grouping import agreement, compact, drop_reasons, typical_size
from featsieve.audit.judging import Judgement
from featsieve.audit.repeated_texts import FEWEST_SHINGLES, are_near_duplicates, screen_texts, stock_phrases
from featsieve.audit.safeguards import Screening
from featsieve.datasets.arrays import Rows
from featsieve.errors import InputError
from featsieve.text import N_HASHES
from featsieve.text.counting import Counted


def screen(judgement: Judgement, texts: Counted | None, screening: Screening) -> None:
    """Complete the screening that `decide` began. It takes a new `judgement`, and a corpus's counts."""
    source, truth = judgement.source, judgement.truth
    if texts is not None:
        screen_texts(judgement, texts, screening)
    if (subjects := screening.subjects) is None:
        return
    groups, quarter = screening.groups, len(subjects) / 4
    if groups is not None and typical_size(compact(groups)) > quarter > typical_size(compact(subjects)):
        # Near-duplicates link most subjects into one group, which no split could keep whole.
        screening.near_duplicates = None
        for finding in screening.findings:
            finding.handled &= finding.kind != "near_duplicates"
    used = screening.reasons == ""
    # Where a subject's class varies, as with a customer's orders, it is fair to test on known subjects.
    fixes_class = agreement(compact(subjects[used]), truth.classes[used]) >= 0.9
    if source.time and not fixes_class:
        screening.subjects = None
    else:
        shared = used & truth.is_test & np.isin(subjects, subjects[used & ~truth.is_test])
        act = source.safeguards and (fixes_class or bool(source.group_near_duplicates))
        note_shared(judgement.rows, screening, shared, act)


def check_test_rows(rows: Rows, screening: Screening) -> None:
    """Refuse a given split that has nothing left to score."""
    is_test = rows.part == "test"
    if is_test.any() and (screening.reasons[is_test] != "").all():
        raise InputError(
            f"none of the {is_test.sum():,} test rows can be scored: each is empty, copies or nearly copies "
            "a training row, or belongs to a subject of the training part. Give `test` new rows, or give the "
            "training part alone as `path` to cross-validate on it."
        )


def note_shared(rows: Rows, screening: Screening, shared: np.ndarray, act: bool = True) -> None:
    """Count the test rows of that mask, whose group has a training row. With `act`, they are not used."""
    screening.count("shared_groups", np.where(rows.group != "", rows.group, rows.id)[shared], act)
    screening.reasons = np.where(shared & act, "shared_groups", screening.reasons)


@dataclass(frozen=True)
class ScoredRows:
    """Rows of the sample on which a model is scored, so that it must not learn from their like."""

    rows: Rows
    new_groups: set[str]
    """Their groups that the sample's training rows lack. The audit lets the others be on both sides."""
    digests: np.ndarray
    signatures: np.ndarray | None
    """None if near-duplicates may be on both sides of a split."""

    def given_away_by(self, rows: Rows, texts: Counted) -> np.ndarray:
        """A mask of the rows that copy or nearly copy one of these, share its group, or are no earlier."""
        found = np.isin(texts.digests, self.digests)
        if self.new_groups:
            found |= np.fromiter(map(self.new_groups.__contains__, rows.group), bool)
        if self.rows.time is not None and "test" not in self.rows.part:  # a given split may not follow time
            found |= rows.time >= self.rows.time.min(initial=np.inf)
        if self.signatures is not None:
            found |= nearly_copy(texts.signatures, self.signatures)
        return found


def nearly_copy(signatures: np.ndarray, originals: np.ndarray) -> np.ndarray:
    """Each text is compared with an original that shares a pair of its hashes, for each pair in turn."""
    originals = originals[originals[:, -1] >= FEWEST_SHINGLES]
    found = np.zeros(len(signatures), dtype=bool)
    pairs = (each[:, :N_HASHES].copy().view(np.uint32).T for each in (signatures, originals))
    for own, others in zip(*pairs, strict=True) if len(originals) else ():
        match = pc.index_in(pa.array(own), pa.array(others)).fill_null(-1).to_numpy()
        rows = np.flatnonzero((match >= 0) & ~found)
        found[rows] = are_near_duplicates(signatures[rows], originals[match[rows]])[0]
    return found


def fit_to_learn(
    digests: np.ndarray, shingles: np.ndarray, cells: np.ndarray, classes: np.ndarray, safeguards: bool
) -> np.ndarray:
    """A mask of the texts that are neither empty nor a repeat of an earlier one. `cells` codes the labels."""
    is_first = drop_reasons(digests, cells, np.zeros(len(cells)), safeguards) == ""
    return is_first | stock_phrases(digests, shingles, classes) if safeguards else is_first
