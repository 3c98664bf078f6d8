"""Variable clustering, as in SAS's PROC VARCLUS."""

import numpy as np

MAX_PASSES = 10
MAX_SEARCHED_VARIABLES = 200
"""Past this the search phase, which solves an eigenproblem for each trial move, is left out."""
NOISE = 1e-9


def cluster_variables(correlation: np.ndarray, n_clusters: int | None) -> list[np.ndarray]:
    """Split into `n_clusters`, or else until no second eigenvalue is above 1."""
    labels = np.zeros(len(correlation), dtype=np.intp)
    while labels.max() + 1 < min(n_clusters or len(labels), len(labels)):
        clusters = _clusters(labels)
        second = [_eigenvalues(correlation, each)[-2] if len(each) > 1 else -np.inf for each in clusters]
        if n_clusters is None and max(second) <= 1 + NOISE:
            break
        widest = clusters[np.argmax(np.round(second, 9))]
        labels[widest[_split(correlation[np.ix_(widest, widest)])]] = len(clusters)
        _move_to_nearest_components(correlation, labels)
        if len(labels) <= MAX_SEARCHED_VARIABLES:
            _make_best_moves(correlation, labels)
    return _clusters(labels)


def _clusters(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def _eigenvalues(correlation: np.ndarray, members: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(correlation[members][:, members])


def _squared_correlation(correlation: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of every variable with the component that has these weights on the members."""
    covariance = correlation[:, members] @ weights
    return covariance**2 / max(weights @ covariance[members], NOISE)


def _split(block: np.ndarray) -> np.ndarray:
    """Which variables are nearer to the second of the two leading components, rotated by quartimax."""
    vectors = np.linalg.eigh(block)[1]
    x, y = vectors[:, -1], vectors[:, -2]
    u, v = x**2 - y**2, 2 * x * y
    angle = np.arctan2(2 * u @ v, u @ u - v @ v) / 4
    rotated = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    first, second = (_squared_correlation(block, np.arange(len(block)), each) for each in rotated)
    leaves = second > first + NOISE
    if leaves.all() or not leaves.any():
        return np.arange(len(block)) == np.abs(y).argmax()
    return leaves


def _move_to_nearest_components(correlation: np.ndarray, labels: np.ndarray) -> None:
    for _ in range(MAX_PASSES):
        firsts = [(each, np.linalg.eigh(correlation[each][:, each])[1][:, -1]) for each in _clusters(labels)]
        closeness = np.column_stack([_squared_correlation(correlation, *component) for component in firsts])
        movers = np.flatnonzero(closeness.max(axis=1) > closeness[np.arange(len(labels)), labels] + NOISE)
        if not len(movers):
            return
        for variable in movers:
            if (labels == labels[variable]).sum() > 1:
                labels[variable] = closeness[variable].argmax()


def _make_best_moves(correlation: np.ndarray, labels: np.ndarray) -> None:
    """Move each variable to where it raises the sum of the clusters' first eigenvalues most."""

    def first_eigenvalue(label: int, toggled: int = -1) -> float:
        members = np.flatnonzero((labels == label) ^ (np.arange(len(labels)) == toggled))
        return _eigenvalues(correlation, members)[-1]

    explained = np.array([first_eigenvalue(label) for label in range(labels.max() + 1)])
    for _ in range(MAX_PASSES):
        before = labels.copy()
        for variable, home in enumerate(before):
            if (labels == home).sum() == 1:
                continue
            loss = explained[home] - first_eigenvalue(home, variable)
            # A bound on what each cluster can gain by the variable spares most of the eigenproblems.
            half = (explained - 1) / 2
            hopeful = np.sqrt(half**2 + np.bincount(labels, correlation[variable] ** 2)) - half > loss
            hopeful[home] = False
            gains = np.zeros(len(explained))
            for label in np.flatnonzero(hopeful).tolist():
                gains[label] = first_eigenvalue(label, variable) - explained[label]
            if gains.max() > loss + NOISE:
                labels[variable] = target = gains.argmax()
                explained[home] -= loss
                explained[target] += gains[target]
        if (labels == before).all():
            return
