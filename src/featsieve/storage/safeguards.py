"""What the safeguards decided, and a data set as they leave it."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from featsieve.audit.findings import Finding
from featsieve.audit.safeguards import Safeguards
from featsieve.audit.screening import Screening
from featsieve.datasets.arrays import Cells, Rows
from featsieve.files import read_notes, read_parquet, write_parquet, write_text
from featsieve.storage import Named
from featsieve.storage.content import read_rows
from featsieve.storage.stored_table import StoredTable


def write_safeguards(files: Named, safeguards: Safeguards, rows: Rows) -> None:
    write_parquet(files.subjects, pa.table({"group": pa.array(rows.group, pa.string())}))
    write_text(files.safeguards, safeguards.model_dump_json(indent=1))


def read_safeguards(path: Path) -> Safeguards:
    return Safeguards.model_validate_json(path.read_bytes())


def read_grouped_rows(files: Named) -> Rows:
    """The rows, with the group that the user named or that the safeguards found."""
    return read_rows(files.rows)._replace(group=read_parquet(files.subjects)["group"].to_numpy())


def stored_features(files: Named) -> StoredTable:
    """A table without the columns that the safeguards left out."""
    return StoredTable(files.content, read_safeguards(files.safeguards).left_out)


def read_features(files: Named) -> Cells:
    return stored_features(files).load()


def write_screening(path: Path, screening: Screening) -> None:
    findings = [finding.model_dump(mode="json") for finding in screening.findings]
    write_parquet(path, pa.table({"row": pa.array(screening.usable, pa.int32())}), {"findings": findings})


def read_screening(path: Path, groups: np.ndarray | None) -> Screening:
    findings = list(map(Finding.model_validate, read_notes(path)["findings"]))
    return Screening(read_parquet(path)["row"].to_numpy(), groups, findings)
