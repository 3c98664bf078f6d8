"""The audit of a table: its columns, missing cells and equal rows."""

import numpy as np

from featsieve.audit.copied_rows import row_digests
from featsieve.audit.findings import Audit
from featsieve.audit.rows import audit_rows
from featsieve.audit.safeguards import Safeguards
from featsieve.audit.screening import Screening
from featsieve.config.source import Source
from featsieve.datasets.arrays import Cells, Rows
from featsieve.datasets.dataset import Reading
from featsieve.datasets.duplicates import drop_reasons


def audit_table(
    source: Source, reading: Reading, rows: Rows, cells: Cells, safeguards: Safeguards, screening: Screening
) -> Audit:
    """`cells` are the features that the safeguards left."""
    values, names = cells.values, cells.names
    reasons = drop_reasons(row_digests(values) | 1, rows.label, rows.part == "test")
    audit = audit_rows(source, reading, rows, reasons, safeguards, screening)
    audit.columns = {name: reading.columns[name] for name in names}
    audit.missing = {name: int(n) for name, n in zip(names, np.isnan(values).sum(axis=0), strict=True) if n}
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)
    audit.constant_columns = [names[i] for i in np.flatnonzero(~varies)]
    return audit
