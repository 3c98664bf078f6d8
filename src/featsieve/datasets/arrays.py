"""A data set as the arrays that the audit works on, and that the workflow stores."""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import numpy as np


class Rows(NamedTuple):
    """Arrays of strings. `part` is "train", "test" or "", and `group` is "" for a row that has none."""

    id: np.ndarray
    label: np.ndarray
    part: np.ndarray
    group: np.ndarray
    time: np.ndarray | None = None
    """Numbers, if the data set has a `time` column."""
    own_id: np.ndarray | None = None
    """The cells of the table's column named id, if it has one."""

    def take(self, rows: np.ndarray) -> Self:
        return self._replace(**{name: it[rows] for name, it in self._asdict().items() if it is not None})

    def ids_of(self, rows: np.ndarray) -> dict[str, list[str]]:
        """The column `id` of an exported file. The data's own ids may repeat, so `row` then has ours."""
        if self.own_id is None:
            return {"id": self.id[rows].tolist()}
        return {"id": self.own_id[rows].tolist(), "row": self.id[rows].tolist()}


class NumberTable(NamedTuple):
    """A table as numbers: category codes, and NaN for missing cells."""

    values: Any
    """An array, or the CSR array of a sparse table."""
    names: list[str]
    categories: dict[int, list[str]]
    """For each categorical column, what its codes stand for."""

    @classmethod
    def of(cls, table: Any) -> Self:
        if isinstance(table, cls):
            return table
        nominal = (table.dtypes == "category").to_numpy()
        values = np.empty(table.shape)
        values[:, ~nominal] = table.loc[:, ~nominal].to_numpy(dtype=float)
        categories = {}
        for column in np.flatnonzero(nominal).tolist():
            coded = table.iloc[:, column].cat
            values[:, column] = np.where(coded.codes < 0, np.nan, coded.codes)
            categories[column] = [str(each) for each in coded.categories]
        return cls(values, list(table.columns), categories)

    @property
    def numbers(self) -> np.ndarray:
        """The columns that are not categorical."""
        return np.delete(self.values, list(self.categories), axis=1)

    def without(self, names: Collection[str]) -> "NumberTable":
        kept = [i for i, name in enumerate(self.names) if name not in names]
        if len(kept) == len(self.names):
            return self
        categories = {new: self.categories[old] for new, old in enumerate(kept) if old in self.categories}
        values = self.values.take(kept, 1) if isinstance(self.values, np.ndarray) else self.values[:, kept]
        return NumberTable(values, [self.names[i] for i in kept], categories)
