"""A rough-set reduct: features that tell the classes apart as well as all do, with none to spare."""

import numpy as np
from scipy.sparse import csr_array

from featsieve.errors import Refusal
from featsieve.selectors.discretise import discrete_codes
from featsieve.selectors.problem import Problem
from featsieve.selectors.reducts import discernibility, refinement
from featsieve.selectors.reducts.row_keys import drop_redundant, multipliers
from featsieve.selectors.selection import Selection

MAX_MATRIX_CELLS = 100_000_000
INCONSISTENT = -1


def rough_set(problem: Problem, k: int | None, *, binning: str, bins: int, max_pairs: int) -> Selection:
    """The reduct, in order of entry."""
    if problem.kind == "counts":
        codes = problem.x.astype(bool)
    else:
        codes = csr_array(
            problem.view(discrete_codes, *(("mdl",) if binning == "mdl" else (binning, bins))).values
        )
    columns = np.union1d(np.flatnonzero(codes.count_nonzero(axis=0)), problem.keep)
    objects, labels, n_inconsistent = _simplify(codes[:, columns], problem.y)
    keep = np.searchsorted(columns, problem.keep)

    n_pairs = (len(labels) ** 2 - int((np.unique(labels, return_counts=True)[1] ** 2).sum())) // 2
    if not n_pairs and not len(keep):
        remedy = (
            "Use more terms."
            if problem.kind == "counts"
            else "Set binning to equal_frequency, or raise bins."
        )
        raise Refusal(f"the reduct is empty: every row equals a row of another class. {remedy}")
    if n_pairs <= max_pairs and n_pairs * len(columns) <= MAX_MATRIX_CELLS:
        form = "the binary discernibility matrix"
        cover = discernibility.cover(discernibility.discernibility_matrix(objects.toarray(), labels), keep)
    else:
        form = "the matrix-free form"
        cover = refinement.cover(objects, labels, keep)
    dropped = drop_redundant(objects[:, cover].tocsc(), labels, reversed(range(len(keep), len(cover))))
    reduct = columns[np.delete(cover, dropped)]

    notes = [
        f"Ran {form}, on {len(labels):,} distinct rows and {n_pairs:,} pairs.",
        f"{n_inconsistent:,} rows equal a row of another class.",
    ]
    if k is not None and len(reduct) > k:
        notes.append(f"The reduct has {len(reduct):,} features; these are the first {k:,}.")
    return Selection(reduct, notes=tuple(notes))


def _simplify(codes: csr_array, y: np.ndarray) -> tuple[csr_array, np.ndarray, int]:
    """Equal rows merged into objects, in order of appearance; their labels; the inconsistent rows."""
    _, first, group = np.unique(codes @ multipliers(codes.shape[1]), return_index=True, return_inverse=True)
    is_mixed = np.bincount(group, y != y[first][group]) > 0
    order = np.argsort(first)
    labels = np.where(is_mixed, INCONSISTENT, y[first].astype(np.intp))
    return codes[first[order]], labels[order], int(is_mixed[group].sum())
