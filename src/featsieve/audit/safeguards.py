"""What the safeguards decided about a data set, as plain data that later steps and the export follow."""

from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field
from scipy.sparse import hstack

from featsieve.audit.findings import Finding
from featsieve.audit.grouping import joined, row_digests
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import NumberTable
from featsieve.datasets.dataset import Record
from featsieve.text.counting import Counted
from featsieve.text.indicators import Indicator, count_indicators


class Safeguards(Record):
    """Decided before any term is counted. `Safeguards()` changes nothing."""

    headers: list[str] = Field(default_factory=list)
    """Patterns of the header lines that are left out, for `text.drop_headers`."""
    marks: list[str] = Field(default_factory=list)
    """Patterns of the marks that the user had removed, for `text.drop_text`."""
    left_out: dict[str, str] = Field(default_factory=dict)
    """Columns that are not features, each with the kind of the finding that is the reason."""
    group: str | None = None
    """The column whose rows stay in one fold, whether the user named it or it was found."""
    indicators: list[Indicator] = Field(default_factory=list)
    """The terms of the columns beside a text that are not left out."""
    findings: list[Finding] = Field(default_factory=list)

    def text_settings(self, settings: TextSettings) -> TextSettings:
        """The user's settings with those patterns added. Training and the exported model both use them."""
        headers, marks = (*settings.drop_headers, *self.headers), (*settings.drop_text, *self.marks)
        return settings.model_copy(update={"drop_headers": headers, "drop_text": marks})


@dataclass
class Screening:
    """Which rows a study uses, and which must stay in one fold. Arrays cover every row that was read."""

    reasons: np.ndarray
    """Why a row is left out, or "" if it is used."""
    subjects: np.ndarray | None = None
    """The groups that the user named or that the audit found."""
    near_duplicates: np.ndarray | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def groups(self) -> np.ndarray | None:
        """None if the rows are independent."""
        return joined(self.subjects, self.near_duplicates)

    def usable(self, ids: np.ndarray) -> np.ndarray:
        """The rows to split. They go by id, so that a folder and its archive give the same splits."""
        order = by_id(ids)
        return order[self.reasons[order] == ""]

    def count(self, kind: str, ids: np.ndarray, handled: bool, **figures: object) -> None:
        """Add a finding that counts these rows and names the first, if there are any."""
        figures["rows"] = len(ids)
        self.findings += (Finding(kind=kind, subject=id, figures=figures, handled=handled) for id in ids[:1])


def by_id(ids: np.ndarray) -> np.ndarray:
    """Shorter ids first, so that a table's numbered rows stay in their order."""
    return np.array(sorted(range(len(ids)), key=lambda row: (len(ids[row]), ids[row])))


def with_columns(counted: Counted, cells: NumberTable | None, safeguards: Safeguards) -> Counted:
    """With `cells`, a row counts although its text is empty, and repeats another only if its cells do too."""
    if cells is None or not (indicators := safeguards.indicators):
        return counted
    cells = cells.without(safeguards.left_out)
    codes = {cells.names[at]: dict(zip(names, count())) for at, names in cells.categories.items()}
    added = count_indicators(indicators, dict(zip(cells.names, cells.values.T, strict=True)), codes)
    of_columns = pa.array([each.term for each in indicators], counted.terms.type)
    terms = pa.concat_arrays([counted.terms, of_columns])
    order = pc.array_sort_indices(terms).to_numpy()
    # A name must mean one thing, so a phrase such as "amount is missing" gives way to the column's term.
    order = order[~np.isin(order, pc.indices_nonzero(pc.is_in(counted.terms, of_columns)).to_numpy())]
    counts = hstack([counted.counts, added], format="csr")[:, order]
    counts.sort_indices()
    digests = (counted.digests + row_digests(cells.values)) | np.uint64(1)
    return replace(counted, counts=counts, terms=terms.take(order), digests=digests)
