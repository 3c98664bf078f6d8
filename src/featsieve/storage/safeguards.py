"""What the safeguards decided, and a data set as they leave it."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from featsieve.audit.findings import Finding
from featsieve.audit.safeguards import Safeguards, Screening
from featsieve.files import read_notes, read_parquet, write_parquet
from featsieve.storage import Named
from featsieve.storage.stored_table import StoredTable


def read_safeguards(path: Path) -> Safeguards:
    return Safeguards.model_validate_json(path.read_bytes())


def stored_features(files: Named) -> StoredTable:
    """A table without the columns that the safeguards left out."""
    return StoredTable(files.content, read_safeguards(files.safeguards).left_out)


def write_screening(path: Path, screening: Screening) -> None:
    columns = {key: array for key, array in vars(screening).items() if isinstance(array, np.ndarray)}
    findings = [finding.model_dump(mode="json") for finding in screening.findings]
    write_parquet(path, pa.table(columns), {"findings": findings})


def read_screening(path: Path) -> Screening:
    table, findings = read_parquet(path), list(map(Finding.model_validate, read_notes(path)["findings"]))
    return Screening(**{key: table[key].to_numpy() for key in table.column_names}, findings=findings)
