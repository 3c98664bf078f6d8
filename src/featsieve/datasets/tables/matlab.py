"""MATLAB's .mat files, before version 7.3."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io
from scipy.sparse import csc_array, issparse

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.streams import check_unpacked, readable
from featsieve.datasets.tables.sheet import MatrixSheet
from featsieve.datasets.targets import label_cell
from featsieve.errors import InputError
from featsieve.learning.row_batches import dense

Shapes = dict[str, tuple[int, ...]]

_X_NAMES, _Y_NAMES = ("x", "fea", "data"), ("y", "gnd", "label", "labels")
_REMEDY = (
    "Save the features as a matrix X, and the classes as Y, a vector of numbers or a cell array of names: "
    "save('data.mat', 'X', 'Y', '-v7')."
)


class Matlab(MatrixSheet):
    """A matrix X with a row for each sample, and its classes Y."""

    format = "mat"
    header = False

    def __init__(self, path: Path, source: Source) -> None:
        super().__init__(path, source)
        errors = ValueError, TypeError, IndexError, io.matlab.MatReadError
        with readable(path, *errors, remedy=_REMEDY):
            if io.matlab.matfile_version(path)[0] > 1:
                raise InputError(f"{path} is of version 7.3, which featsieve does not read. {_REMEDY}")
            found = io.whosmat(path)
            shapes = {name: shape for name, shape, _ in found}
            x, y = self._variables(shapes)
            is_sparse, used = (x, shapes[x], "sparse") in found, [x, y] if y else [x]
            check_unpacked(path, 8 * sum(prod(shapes[name]) for name in used[is_sparse:]), source)
            content = io.loadmat(path, variable_names=used)
            if y:
                content[y] = dense(content[y])
        if content[x].ndim != 2 or content[x].dtype.kind not in "biuf":
            raise InputError(f"{path}: {x} is not a plain matrix of real numbers. {_REMEDY}")
        self._rivals: list[str] = []
        """Y1, Y2 and so on, if Y holds several numbers for each row and `label` names none of them."""
        name = "Y"
        if y and _holds_numbers(content[y], shapes[x][0]):
            rivals = [f"Y{number}" for number in range(1, content[y].shape[1] + 1)]
            at = rivals.index(source.label) if source.label in rivals else 0
            name, content[y] = rivals[at], content[y][:, at]
            self._rivals = [] if source.label == name else rivals
        matrix, self._labels = content[x], self._classes(y, content[y], shapes[x]) if y else []
        if y and len(self._labels) != matrix.shape[0]:
            if len(self._labels) != matrix.shape[1]:
                raise InputError(f"{path}: {x} is {shapes[x]}. It needs one row for each class in {y}.")
            matrix = matrix.T  # a column for each sample
        self._matrix: Any = csc_array(matrix, dtype=float) if is_sparse else np.asfortranarray(matrix, float)
        self.set_names([""] * matrix.shape[1] + [name] * bool(y))
        self.usual_label = len(self.names) - 1 if y else None

    def labels(self) -> list[str]:
        if self._rivals:
            raise InputError(
                f"{self.path}: Y has {len(self._rivals)} numbers for each row. Name the one to predict, from "
                f"Y1 to {self._rivals[-1]}, as in {setting('label', 'Y1')}."
            )
        return self._labels

    def matrix(self, wanted: list[int]) -> Any:
        return self._matrix[:, wanted]

    def filling(self) -> tuple[int, float]:
        x = self._matrix
        return (x.nnz, x.nnz / prod(x.shape)) if issparse(x) and x.nnz and x.min() >= 0 else (0, 1)

    def _variables(self, shapes: Shapes) -> tuple[str, str | None]:
        """Which variables hold the features and the classes: by their usual names, or else by shape."""
        y = _called(shapes, _Y_NAMES)[:1]
        matrices = [name for name, shape in shapes.items() if not _is_vector(shape) and name not in y]
        x = _called(shapes, _X_NAMES)[:1] or matrices
        if len(x) == 1 and not y and self.source.label is None and not self.source.labels:
            vectors = (name for name, shape in shapes.items() if _is_vector(shape) and name not in x)
            y = [name for name in vectors if prod(shapes[name]) == shapes[x[0]][0] > 1]
        if len(x) != 1 or len(y) > 1:
            raise InputError(f"{self.path} holds {', '.join(shapes) or 'nothing'}. {_REMEDY}")
        return x[0], y[0] if y else None

    def _classes(self, name: str, y: np.ndarray, x_shape: tuple[int, ...]) -> list[str]:
        if y.dtype.names:
            raise InputError(f"{self.path}: {name} is a struct or an object. {_REMEDY}")
        if not _is_vector(y.shape) and y.dtype.kind in "biuf":
            marks = y if len(y) >= y.shape[1] or len(y) == x_shape[0] else y.T  # a column for each label
            return [label_cell(np.flatnonzero(row > 0) + 1) for row in marks]
        return [as_text(np.ravel(cell).tolist()) for cell in y.ravel()]  # a cell of a cell array may be empty


def _called(shapes: Shapes, names: tuple[str, ...]) -> list[str]:
    """The variables that have these names in any letter case, in that order."""
    return [each for name in names for each in sorted(shapes) if each.lower() == name]


def _is_vector(shape: tuple[int, ...]) -> bool:
    return prod(shape) == max(shape)


def _holds_numbers(y: np.ndarray, n_rows: int) -> bool:
    """Whether it has several columns of measurements, and not marks of classes."""
    is_table = y.ndim == 2 and y.shape[0] == n_rows and y.shape[1] > 1 and y.dtype.kind in "iuf"
    return is_table and not np.isin(y, (-1, 0, 1)).all()
