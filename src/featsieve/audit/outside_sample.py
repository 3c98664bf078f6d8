"""Holding all rows of a large corpus to what the audit and the splits decided on its sample."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.audit.grouping import drop_reasons
from featsieve.audit.repeated_texts import FEWEST_SHINGLES, are_near_duplicates, stock_phrases
from featsieve.datasets.arrays import Rows
from featsieve.text import N_HASHES
from featsieve.text.counting import Counted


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
        if (
            self.rows.time is not None and "test" not in self.rows.part
        ):  # a given split need not follow the time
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
