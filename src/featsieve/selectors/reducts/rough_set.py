"""A rough-set reduct: features that tell the classes apart as well as all do, with none to spare."""

import numpy as np
from scipy.sparse import csr_array

from featsieve.selectors.counting.discretise import codes_of
from featsieve.selectors.problem import Problem
from featsieve.selectors.reducts import covers
from featsieve.selectors.reducts.row_keys import drop_redundant, multipliers
from featsieve.selectors.selection import Note, NothingChosen, Selection

MAX_MATRIX_CELLS = 100_000_000
INCONSISTENT = -1


def rough_set(
    problem: Problem, k: int | None, *, discretise: str | None, bins: int, max_pairs: int
) -> Selection:
    """The reduct, in order of entry."""
    codes, notes = _codes(problem, discretise, bins)
    columns = np.union1d(np.flatnonzero(codes.count_nonzero(axis=0)), problem.keep)
    objects, class_counts = _merge_equal_rows(codes[:, columns], problem.y)
    keep = np.searchsorted(columns, problem.keep)

    labels = class_counts.argmax(axis=1)
    is_mixed = np.count_nonzero(class_counts, axis=1) > 1
    notes.append(Note.of("rough_set.conflicts", n=class_counts[is_mixed].sum()))
    if is_mixed.all():
        notes.append(Note.of("rough_set.empty_region"))
    else:
        labels[is_mixed] = INCONSISTENT
    n_pairs = (len(labels) ** 2 - int((np.unique(labels, return_counts=True)[1] ** 2).sum())) // 2
    if not n_pairs and not len(keep):
        remedy = {"counts": "Use more terms.", "table": "Try discretise: equal_frequency, or more bins."}
        raise NothingChosen(
            f"the reduct is empty: every row equals a row of another class. {remedy[problem.kind]}"
        )

    if n_pairs <= max_pairs and n_pairs * len(columns) <= MAX_MATRIX_CELLS:
        form = "rough_set.by_matrix"
        cover = covers.cover_matrix(covers.discernibility_matrix(objects.toarray(), labels), keep)
    else:
        form = "rough_set.matrix_free"
        cover = covers.cover_by_refining(objects, labels, keep)
    dropped = drop_redundant(objects[:, cover].tocsc(), labels, reversed(range(len(keep), len(cover))))
    reduct = columns[np.delete(cover, dropped)]
    if k is not None and len(reduct) > k:
        notes.append(Note.of("rough_set.capped", n=len(reduct), k=k))
    return Selection(reduct, notes=(Note.of(form, rows=len(labels), pairs=n_pairs), *notes))


def _codes(problem: Problem, method: str | None, bins: int) -> tuple[csr_array, list[Note]]:
    if problem.kind == "counts":
        return problem.x.astype(bool), []
    codes = codes_of(problem, method or "mdl", bins)
    if method is None and codes.constant.all():
        return _codes(problem, "equal_frequency", bins)[0], [Note.of("rough_set.no_cut")]
    return csr_array(codes.values), []


def _merge_equal_rows(codes: csr_array, y: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """The distinct rows in order of appearance, and how often each occurs in each class."""
    _, first, group = np.unique(codes @ multipliers(codes.shape[1]), return_index=True, return_inverse=True)
    class_counts = np.zeros((len(first), y.max() + 1), dtype=np.int32)
    np.add.at(class_counts, (group, y), 1)
    order = np.argsort(first)
    return codes[first[order]], class_counts[order]
