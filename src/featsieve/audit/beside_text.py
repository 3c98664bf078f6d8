"""Adding to a corpus's counts the terms of those other columns that the safeguards left."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import hstack

from featsieve.audit.grouping import row_digests
from featsieve.audit.safeguards import Safeguards
from featsieve.datasets.arrays import NumberTable
from featsieve.text.counting import Counted
from featsieve.text.indicators import count_indicators


def with_columns(counted: Counted, cells: NumberTable | None, safeguards: Safeguards) -> Counted:
    """With `cells`, a row counts although its text is empty, and repeats another only if its cells do too."""
    if cells is None or not safeguards.indicators:
        return counted
    cells = cells.without(safeguards.left_out)
    codes = {
        cells.names[at]: {category: code for code, category in enumerate(categories)}
        for at, categories in cells.categories.items()
    }
    added = count_indicators(
        safeguards.indicators, dict(zip(cells.names, cells.values.T, strict=True)), codes
    )
    of_columns = pa.array([each.term for each in safeguards.indicators], counted.terms.type)
    terms = pa.concat_arrays([counted.terms, of_columns])
    order = pc.array_sort_indices(terms).to_numpy()
    # A name must mean one thing, so a phrase such as "amount is missing" gives way to the column's term.
    order = order[~np.isin(order, pc.indices_nonzero(pc.is_in(counted.terms, of_columns)).to_numpy())]
    counts = hstack([counted.counts, added], format="csr")[:, order]
    counts.sort_indices()
    digests = (counted.digests + row_digests(cells.values)) | np.uint64(1)
    return replace(counted, counts=counts, terms=terms.take(order), digests=digests)
