"""The saved splits, and a data set in the form that is split."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from featsieve.evaluation.folds import Matrix, TermNames
from featsieve.evaluation.splits import Split
from featsieve.files import read_notes, read_parquet, write_parquet
from featsieve.storage import Named
from featsieve.storage.content import read_reading, read_rows, read_texts_at
from featsieve.storage.counts import read_counts, read_terms
from featsieve.storage.safeguards import stored_features
from featsieve.target.base import Target
from featsieve.target.targets import load_target
from featsieve.teaching.teacher import Pool

_ROWS = pa.list_(pa.int32())
_SCHEMA = pa.schema({"split": pa.int32(), "purpose": pa.string(), "train": _ROWS, "test": _ROWS})


def write_splits(path: Path, splits: list[Split], target: Target) -> None:
    columns = zip(*((each.number, each.purpose, each.train, each.test) for each in splits), strict=True)
    write_parquet(path, pa.table(list(map(list, columns)), schema=_SCHEMA), {"target": target.stored()})


def read_splits(path: Path) -> list[Split]:
    columns = read_parquet(path).columns
    return [
        Split(number.as_py(), purpose.as_py(), train.values.to_numpy(), test.values.to_numpy())
        for number, purpose, train, test in zip(*columns, strict=True)
    ]


def read_target(splits: Path) -> Target:
    return load_target(**read_notes(splits)["target"])


def read_labels(files: Named) -> tuple[np.ndarray, Target]:
    """`y` for every row that was read, and the target."""
    target = read_target(files.splits)
    return target.parse(read_parquet(files.rows, ["label"])["label"].to_numpy()), target


def read_names(files: Named) -> np.ndarray | TermNames:
    """The terms, or the names of the table's features."""
    if files.counts:
        return TermNames(read_terms(files.counts))
    return np.array(stored_features(files).names, dtype=object)


def read_matrix(files: Named, load_table: bool = False) -> Matrix:
    """From a rule's inputs `rows`, `content`, `reading`, `safeguards`, `counts` (of texts) and `splits`.

    A large table stays in its file, or each job would hold it beside the rows that it cuts from it.
    `load_table` is for a job that makes very many cuts.
    """
    y, target = read_labels(files)
    if files.counts:
        texts_of = partial(read_texts_at, files.content)
        x, pool = read_counts(files.counts), None
        if getattr(files, "pool", None):  # the pool's rows follow the labelled ones
            both, x = x, x[: len(y)]
            pool = cache(lambda: Pool(both, len(y), *map(np.load, files.pool)))
        return Matrix(x, read_names(files), y, target, texts_of=texts_of, pool=pool)
    table = stored_features(files)
    x = table.load().values if load_table or table.is_sparse else table
    time = read_rows(files.rows).time if read_reading(files.reading).time_column else None
    return Matrix(x, np.array(table.names, dtype=object), y, target, table.categories, time)
