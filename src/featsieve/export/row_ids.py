"""How exported files name the rows of the data."""

from typing import NamedTuple

import numpy as np


class RowIds(NamedTuple):
    places: np.ndarray
    """Where each row was read: a file's name, or a table row's number, such as 17 or test:17."""
    own: np.ndarray | None = None
    """The cells of the table's column named id, if it has one."""

    def columns(self, rows: np.ndarray) -> dict[str, list[str]]:
        """`id` for these rows. The data's own ids need not be unique, so `row` then has the numbers."""
        if self.own is None:
            return {"id": self.places[rows].tolist()}
        return {"id": self.own[rows].tolist(), "row": self.places[rows].tolist()}
