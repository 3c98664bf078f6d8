"""Suspects among a table's rows: copies, made rows, and subjects that no column names."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from featsieve.audit.findings import FindingKind
from featsieve.audit.grouping import agreement, compact, repeats, row_digests
from featsieve.audit.identifiers import may_be_subjects
from featsieve.audit.neighbours import interpolated, loose_clusters, near_copies
from featsieve.audit.probe import standardised
from featsieve.audit.suspect import Suspect
from featsieve.datasets.arrays import Cells

_MOST_COLUMNS, _PAIRED_COLUMNS = 200, 16
_FEW_COPIES = 10
COMMON = 0.4
"""Alike rows are a suspect from this share of a class on. Any data set has a few that happen to be alike."""
_CLOSE = 0.4
"""Rows can be of one subject if their distance is under this share of that between any two of their class."""


def copies(
    values: np.ndarray, classes: np.ndarray, ids: np.ndarray, is_test: np.ndarray
) -> Iterator[Suspect]:
    """Rows that equal an earlier one more often than their nature explains."""
    digests = row_digests(values)
    if values.shape[1] < 2 or not repeats(compact(digests)).any():
        return
    (same, times), mixed = occurrences(digests, classes), _times_when_mixed(values, classes)
    by_nature = np.max([np.bincount(classes, (each > 1) / each) for each in mixed], axis=0)
    is_sure = (np.bincount(classes, (times > 1) / times) > 4 * by_nature)[classes]
    in_training = is_sure & is_test & np.isin(same, same[~is_test]) & (not are_disputed(digests, classes))
    is_later = ~np.isin(np.arange(len(ids)), np.unique(same, return_index=True)[1]) & ~in_training
    yield from _unused("copied_test_rows", ids, in_training, tested=int(is_test.sum()))
    is_padded = is_sure & padded_classes(digests, classes, 0.02)[classes]
    n_copies = np.bincount(classes, is_padded & is_later)
    if (n_copies > np.maximum(25, 0.15 * np.bincount(classes))).any():
        yield from _unused("copied_rows", ids, is_padded & is_later)
    else:  # among natural repeats, copies show only in that one class comes apart and another does not
        gain = np.min([np.bincount(classes, 1 / each) for each in mixed], 0) / np.bincount(classes, 1 / times)
        copied = (is_padded | (gain > 1.25 * gain.min())[classes]) & is_later
        yield from _unused(
            "copied_rows", ids, copied & (copied.sum() >= 20 and gain.min() < 1.5), certain=False
        )


def _times_when_mixed(values: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """How often each row occurs once half of its columns are swapped with a classmate's, for two such halves.

    Rows that repeat by nature still do then, while copies come apart.
    """
    halves = (row_digests(values, each) for each in (slice(values.shape[1] // 2), slice(None, None, 2)))
    whole, others = row_digests(values), _classmates(classes)
    return [occurrences(whole - half + half[others], classes)[1] for half in halves]


def occurrences(digests: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A grouping of the rows that are equal and of one class, and for each row the size of its group."""
    same = compact(compact(digests) * (classes.max() + 1) + classes)
    return same, np.bincount(same)[same]


def are_disputed(digests: np.ndarray, classes: np.ndarray) -> bool:
    """Whether equal rows often differ in class, as the orders of one product do. Copies never would."""
    equal, times = compact(digests), occurrences(digests, classes)[1]
    disputed, repeated = np.bincount(equal)[equal] > times, repeats(equal)
    return bool(
        (np.bincount(classes, disputed / times) > 2 + np.bincount(classes, repeated / times) / 3).any()
    )


def padded_classes(digests: np.ndarray, classes: np.ndarray, least_share: float) -> np.ndarray:
    """For each class, whether that share of its distinct rows was copied.

    Nobody pads the largest class many times over, so that is a few patterns which repeat by nature.
    """
    times = occurrences(digests, classes)[1]
    distinct, repeated = np.bincount(classes, 1 / times), np.bincount(classes, (times > 1) / times)
    is_natural = np.bincount(classes)[distinct.argmax()] > _FEW_COPIES * distinct.max() or are_disputed(
        digests, classes
    )
    return (repeated > np.maximum(2.5, least_share * distinct)) & (not is_natural)


def made_rows(cells: Cells, classes: np.ndarray, ids: np.ndarray) -> Iterator[Suspect]:
    """Rows that were interpolated between others."""
    values = cells.values[:, [at for at in _some_columns(cells) if at not in cells.categories]]
    values = values[:, np.isfinite(values).all(axis=0)]
    made = on_lines = interpolated(values, classes)
    # Interpolation also puts fractions into columns in which another class has only whole numbers.
    is_fraction = values % 1 > 0
    plainest = values[
        classes == (np.bincount(classes, is_fraction.sum(axis=1)) / np.bincount(classes)).argmin()
    ]
    is_inside = (plainest.min(axis=0) < values) & (values < plainest.max(axis=0))
    is_odd = is_fraction & is_inside & ~(plainest % 1).any(axis=0)
    if len(plainest) >= 30 and len(np.unique(values[is_odd])) >= 10:
        made = on_lines | is_odd.any(axis=1)
    is_sure = (
        2 * on_lines.sum() > made.sum() and (np.bincount(classes, on_lines) > np.bincount(classes) / 4).any()
    )
    return _unused("made_rows", ids, made, bool(is_sure))


def _unused(
    kind: FindingKind, ids: np.ndarray, unused: np.ndarray, certain: bool = True, **figures: int
) -> Iterator[Suspect]:
    """A suspect that counts the rows of the mask `unused`, and names the first; if there are any."""
    if unused.any():
        yield Suspect(kind, (ids[unused][0],), {"rows": int(unused.sum()), **figures}, certain, unused=unused)


def unnamed_subjects(cells: Cells, classes: np.ndarray, ids: np.ndarray) -> Iterator[Suspect]:
    """Groups of rows that are equal in some columns, close in all, or alike and adjacent."""
    columns = _some_columns(cells)
    values = cells.values[:, columns]
    points = _as_points(values, [at in cells.categories for at in columns])
    close = _CLOSE * np.median(np.linalg.norm(points - points[_classmates(classes)], axis=1))
    by_nature = (np.max(_times_when_mixed(values, classes), axis=0) > 1).mean()
    for groups in (*_fingerprints(values), near_copies(points, classes, close), _runs(points, classes)):
        if (
            groups is not None
            and may_be_subjects(groups, classes)
            and largest_share(groups, classes) > COMMON + by_nature / 1.5
        ):
            yield alike(groups, ids)
    if (groups := loose_clusters(points, classes, close)) is not None:
        yield alike(groups, ids)


def largest_share(groups: np.ndarray, classes: np.ndarray) -> float:
    """The share of a class's rows that are in a group with others, for the class where it is largest."""
    return float((np.bincount(classes, repeats(groups)) / np.bincount(classes).clip(1)).max())


def alike(groups: np.ndarray, ids: np.ndarray) -> Suspect:
    shared = repeats(groups)
    first, second = ids[groups == groups[shared.argmax()]][:2]
    return Suspect("alike_rows", (first,), {"rows": int(shared.sum()), "other": second}, groups=groups)


def _classmates(classes: np.ndarray) -> np.ndarray:
    """A shuffle of the rows that keeps each within its class."""
    shuffled = np.empty(len(classes), dtype=np.intp)
    shuffled[np.argsort(classes, kind="stable")] = np.lexsort(
        (np.random.default_rng(0).random(len(classes)), classes)
    )
    return shuffled


def _fingerprints(values: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of rows that are equal in the columns that stay within a subject, such as its height.

    Those columns are found from pairs of rows that are likely of one subject: adjacent rows, and rows that
    are equal in the two columns that repeat together most beyond chance.
    """
    codes = [np.unique(column, return_inverse=True)[1] for column in values.T]
    n = len(values)

    def chance_of_equal(code: np.ndarray) -> float:
        sizes = np.bincount(code)
        return float(sizes @ (sizes - 1) / (n * (n - 1)))

    chances = np.array([chance_of_equal(each) for each in codes])
    usable = [at for at in np.argsort(chances, kind="stable") if 0 < chances[at] < 1]
    pairs = {(a, b): compact(codes[a] * n + codes[b]) for a, b in combinations(usable[:_PAIRED_COLUMNS], 2)}
    excess = {
        pair: (chance_of_equal(key) + 1 / n**2) / (chances[list(pair)].prod() + 20 / n**2)
        for pair, key in pairs.items()
    }
    seeds = [(np.arange(n - 1), np.arange(1, n))]
    if excess and excess[best := max(excess, key=excess.__getitem__)] > 1.5:
        order = np.lexsort((np.random.default_rng(0).random(n), pairs[best]))
        same = np.diff(pairs[best][order]) == 0
        seeds.append((order[:-1][same], order[1:][same]))
    for first, second in seeds:
        kept = {
            at: ((codes[at][first] == codes[at][second]).mean() - chances[at]) / (1 - chances[at])
            for at in usable
        }
        if steady := [at for at, kappa in kept.items() if kappa > 0.35]:
            yield compact(row_digests(values, np.array(steady)))


def _runs(points: np.ndarray, classes: np.ndarray) -> np.ndarray | None:
    """Runs of adjacent rows that are alike and of one class, as a sensor's readings are."""
    steps = np.sign(np.diff(points, axis=0))
    points = points[
        :, np.abs(steps.sum(axis=0)) < np.abs(steps).sum(axis=0) / 2
    ]  # sorting makes rows alike too
    apart = np.linalg.norm(points - points[_classmates(classes)], axis=1)
    usual = min(np.quantile(apart, 0.1), _CLOSE * np.median(apart))
    is_close, same = np.linalg.norm(np.diff(points, axis=0), axis=1) < usual, np.diff(classes) == 0
    pairs = compact(np.where(np.repeat(is_close[::2], 2), np.arange(2 * len(is_close[::2])) // 2, np.nan))
    if is_close.mean() < 0.3 or agreement(pairs, classes[: len(pairs)]) < 0.9:
        return None
    return np.append(0, np.cumsum(~(is_close & same)))


def _as_points(values: np.ndarray, is_category: list[bool]) -> np.ndarray:
    """Numbers are standardised. Each category is a random direction, about equally far from the others."""
    random, blocks = np.random.default_rng(0), [standardised(values[:, ~np.array(is_category)]).clip(-6, 6)]
    for column in values.T[is_category]:
        codes = np.unique(column, return_inverse=True)[1]
        size = codes.max() + 1
        blocks.append((np.eye(size) if size <= 6 else random.normal(size=(size, 6)) / np.sqrt(6))[codes])
    return np.hstack(blocks).astype(np.float32)


def _some_columns(cells: Cells) -> list[int]:
    """A few hundred columns tell rows apart as well as thousands do."""
    return list(range(0, len(cells.names), -(-len(cells.names) // _MOST_COLUMNS)))
