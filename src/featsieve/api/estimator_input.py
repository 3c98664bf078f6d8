"""What a scikit-learn user passes, to the arrays that selectors take."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_array, column_or_1d

from featsieve.datasets.cells import as_text
from featsieve.datasets.tables.frames import Frame, as_frame, is_frame
from featsieve.datasets.tables.typer import LARGEST, Typed, Typer
from featsieve.datasets.targets import is_quantity, label_cell, read_lists
from featsieve.errors import InputError, Refusal, suggest
from featsieve.target.base import Target
from featsieve.target.classes import Classes
from featsieve.target.labels import Labels
from featsieve.target.number import Number


def as_target(y: Any, kind: str) -> tuple[Target, np.ndarray]:
    """The target, and `y` as it codes it. `kind` is a kind of target, or "auto".

    A `category` column is taken for classes, whatever it holds.
    """
    if kind == "auto" and str(getattr(y, "dtype", "")).lower().startswith("categor"):
        kind = "classes"
    if kind in ("auto", "labels") and (labels := _several_labels(y, kind == "labels")) is not None:
        return Labels([str(at) for at in range(labels.shape[1])]), labels
    cells = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    is_real = kind == "auto" and type_of_target(cells, input_name="y", raise_unknown=True) == "continuous"
    if is_real or kind == "number":
        return Number(), _numbers(cells)
    classes, codes, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    if len(classes) < 2:
        raise Refusal(f"every row is of one class, {classes[0]}. It needs at least two.")
    counts = dict(zip(map(as_text, classes.tolist()), sizes.tolist(), strict=True))
    if kind == "auto" and is_quantity(counts):
        return Number(), _numbers(cells)
    return Classes(list(counts)), codes


def _numbers(cells: np.ndarray) -> np.ndarray:
    try:
        y = cells.astype(np.float64)
    except ValueError as error:
        raise Refusal(f"y is read as a number, but {error}.") from None
    if not np.isfinite(y).all():
        raise Refusal("y holds a missing or infinite value. Leave those rows out.")
    if not np.ptp(y):
        raise Refusal(f"y is {y[0]:g} in every row (n_samples = {len(y)}), so there is nothing to predict.")
    return y


def _several_labels(y: Any, is_declared: bool) -> np.ndarray | None:
    """Rows x labels, from a 0/1 matrix or from cells as a file has them. None if a row has one value."""
    rows = y.toarray() if issparse(y) else y if isinstance(y, list | tuple) else np.asarray(y)
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
        if rows.ndim == 2 and rows.shape[1] > 1:
            if not np.isin(rows, (0, 1)).all():
                raise Refusal("y has several columns, so it is read as labels, and may hold only 0 and 1.")
            return rows.astype(bool)
        if not is_declared:
            return None
    cells = list(map(label_cell, rows))
    if (names := read_lists(set(cells) - {""}, is_declared).names) is None:
        return None
    return MultiLabelBinarizer().fit_transform([names.get(cell, ()) for cell in cells]).astype(bool)


@dataclass
class TableInput:
    """How a table's columns were typed in `fit`, so that `transform` types them alike."""

    columns: dict[int, Typed] = field(default_factory=dict)
    """The columns of categories, of dates and of numbers with a unit, without their values."""

    def fit(self, x: Any, categorical: Any) -> np.ndarray:
        """Numbers, days and category codes, with NaN for a missing cell."""
        table = _plain_numbers(x) if categorical is None else None
        if table is None:
            frame, typer = _open(x)
            named = _positions(frame, categorical) if categorical is not None else set()
            table = np.empty((len(frame.ids), len(frame.names)))
            for at, name in enumerate(frame.names):
                column = frame.column(at)
                is_nominal = at in named or frame.is_categorical(at)
                typed = typer.categories(column) if is_nominal else typer.infer(name, column)
                table[:, at] = typed.values
                if typed.kind != "numeric" or typed.unit:
                    self.columns[at] = typed._replace(values=np.empty(0))
        return check_array(table, ensure_all_finite=False)  # which refuses a table without rows or columns

    def apply(self, x: Any) -> np.ndarray:
        """New rows, typed as the training rows were."""
        table = None if self.columns else _plain_numbers(x)
        if table is None:
            frame, typer = _open(x)
            table = np.empty((len(frame.ids), len(frame.names)))
            for at, name in enumerate(frame.names):
                column, trained = frame.column(at), self.columns.get(at, Typed("numeric", np.empty(0)))
                if trained.kind == "numeric":
                    table[:, at] = typer.numbers(name, column, trained.unit, trained.other_units or ())
                elif trained.kind == "date":
                    table[:, at] = typer.days(name, column, trained.date_order)
                else:
                    code_of = {category: code for code, category in enumerate(trained.categories)}
                    table[:, at] = typer.known_categories(column, code_of)
        return table

    def categorical(self, width: int) -> np.ndarray:
        places = [at for at, each in self.columns.items() if each.kind == "categorical"]
        return np.isin(np.arange(width), places)


def _plain_numbers(x: Any) -> np.ndarray | None:
    """The table as floats if it holds only numbers, which is far quicker than a column at a time."""
    if is_frame(x) and not (hasattr(x, "iloc") and all(dtype.kind in "iuf" for dtype in set(x.dtypes))):
        return None
    if not is_frame(x) and not issparse(x):
        x = check_array(x, dtype=None, ensure_all_finite=False)
        if x.dtype.kind not in "biuf":
            if dict in map(type, x.flat):
                raise TypeError("each cell of the argument must be a string or a number, not a dict.")
            return None
    table = check_array(x, accept_sparse="csr", dtype=np.float64, order="C", ensure_all_finite=False)
    table = table.toarray() if issparse(table) else table
    largest = max(np.fmax.reduce(table, axis=None), -np.fmin.reduce(table, axis=None))
    return None if largest > LARGEST else table  # the typer names the column that is too large


def _open(x: Any) -> tuple[Frame, Typer]:
    frame = as_frame(x if is_frame(x) or issparse(x) or isinstance(x, list) else np.asarray(x))
    return frame, Typer("X", frame.ids)


def as_counts(x: Any) -> csr_array:
    """A canonical CSR array of term counts. It never writes to `x`."""
    x = check_array(x, accept_sparse="csr", dtype="numeric", ensure_all_finite=False)
    values = x.data if issparse(x) else x
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise Refusal("X holds NaN or infinity, and is read as term counts. For a table, pass kind='table'.")
    least = values.min(initial=1)
    if least < 0:
        raise Refusal(
            "Negative values in data, which is read as term counts. For a table, pass kind='table'."
        )
    if values.dtype.kind == "b" or values.dtype == np.float16:
        x = x.astype(np.float32)
    if issparse(x) and (least == 0 or not x.has_canonical_format):
        x = csr_array((x.data, x.indices, x.indptr), shape=x.shape, copy=True)
        x.sum_duplicates()
        x.eliminate_zeros()
    x = csr_array(x)
    x.indices, x.indptr = x.indices.astype(np.int32, copy=False), x.indptr.astype(np.int32, copy=False)
    return x


def _positions(frame: Frame, categorical: Any) -> set[int]:
    """`categorical` holds names, indices or a mask."""
    width = len(frame.names)
    given = [categorical] if isinstance(categorical, str | int) else list(categorical)
    if np.asarray(given).dtype == bool:
        if len(given) != width:
            raise InputError(f"categorical is a mask of {len(given)} values, but X has {width} columns.")
        return set(np.flatnonzero(given).tolist())
    names = frame.names if frame.header else []
    known: dict[Any, int] = {at: at for at in range(width)} | {name: at for at, name in enumerate(names)}
    for column in given:
        if column not in known:
            hint = suggest(column, names) if names else f"Give indices from 0 to {width - 1}."
            raise InputError(f"categorical names {column!r}, which is no column. {hint}")
    return {known[column] for column in given}
