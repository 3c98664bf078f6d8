"""Labels as numbers."""

import numpy as np
from numpy.typing import ArrayLike


def coded(labels: ArrayLike) -> tuple[list[str], np.ndarray]:
    """The sorted classes, and each row's. By hashing: NumPy sorts a million strings in seconds."""
    listed = np.asarray(labels).tolist()
    classes = sorted(set(listed))
    code_of = {label: code for code, label in enumerate(classes)}
    return classes, np.fromiter(map(code_of.__getitem__, listed), np.intp, len(listed))
