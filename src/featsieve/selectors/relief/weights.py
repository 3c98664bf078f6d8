"""ReliefF: a feature gains where it differs in the nearest rows of other classes, and loses in its own."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import ranked
from featsieve.selectors.relief.neighbours import Space
from featsieve.selectors.relief.table import TableSpace
from featsieve.selectors.relief.terms import PresenceSpace, ProbabilitySpace
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.threads import thread_map
from featsieve.target.classes import CLASSES

PAIRS = 20_000**2
"""By default relieff compares at most about this many pairs of rows."""
SAMPLE = 1000


def relieff(problem: Problem, k: int | None, *, n_neighbors: int, n_samples: int | None) -> Selection:
    return _weigh(problem, *_prepare(problem, n_neighbors, n_samples))


def rrelieff(problem: Problem, k: int | None, *, n_neighbors: int, n_samples: int | None) -> Selection:
    """Robnik-Šikonja and Kononenko, 1997: a neighbour is a miss as far as its number or labels differ."""
    y = problem.target.outputs(problem.y)
    y = (y - y.min()) / (np.ptp(y) or 1)
    one_class = replace(problem, y=np.zeros(len(y), dtype=np.intp), target=CLASSES, _views={})
    space, samples = _prepare(one_class, n_neighbors, n_samples)

    def block_sums(rows: np.ndarray) -> np.ndarray:
        """For misses and for hits: each feature's weighted differences, and last the sum of the weights."""
        neighbours = space.nearest(rows)[:, 0]
        shares = (neighbours >= 0) / (neighbours >= 0).sum(axis=1, keepdims=True)
        gaps = np.abs(y[rows, None] - y[neighbours]).mean(axis=2)
        both = shares * gaps, shares * (1 - gaps)
        return np.array([np.append(space.differences(rows, neighbours, each), each.sum()) for each in both])

    sums = _sum_over_blocks(block_sums, samples, space.block_rows, problem.threads)
    misses, hits = (each[:-1] / (each[-1] or 1) for each in sums)
    return _ranked(problem, misses - hits, samples, space)


def _prepare(problem: Problem, n_neighbors: int, n_samples: int | None) -> tuple[Space, np.ndarray]:
    space = PresenceSpace if problem.kind == "counts" else TableSpace
    return space(problem, n_neighbors), _sample(problem, n_samples or max(SAMPLE, PAIRS // problem.n_rows), 1)


def relieff_prob(problem: Problem, k: int | None, *, n_neighbors: int, n_samples: int | None) -> Selection:
    is_once = n_samples or problem.n_rows <= 2 * SAMPLE
    size, repeats = (n_samples or problem.n_rows, 1) if is_once else (SAMPLE, 3)
    return _weigh(problem, ProbabilitySpace(problem, n_neighbors), _sample(problem, size, repeats))


def _sample(problem: Problem, size: int, repeats: int) -> np.ndarray:
    """Positions in class order: every row, or samples in which each class has its share."""
    n = problem.n_rows
    if size >= n:
        return np.arange(n)
    rng, labels = np.random.default_rng(problem.seed), np.sort(problem.y)
    steps = (np.arange(size) * n + n // 2) // size
    return np.sort(np.concatenate([np.lexsort((rng.random(n), labels))[steps] for _ in range(repeats)]))


def _weigh(problem: Problem, space: Space, samples: np.ndarray) -> Selection:
    sizes, labels = problem.class_sizes, np.sort(problem.y)

    def block_weights(rows: np.ndarray) -> np.ndarray:
        found = (neighbours := space.nearest(rows)) >= 0
        by_class = sizes / (problem.n_rows - sizes[labels[rows], None])
        by_class[np.arange(len(rows)), labels[rows]] = -1
        shares = found * (by_class / np.maximum(found.sum(axis=2), 1))[:, :, None]
        return space.differences(rows, neighbours.reshape(len(rows), -1), shares.reshape(len(rows), -1))

    weights = _sum_over_blocks(block_weights, samples, space.block_rows, problem.threads)
    return _ranked(problem, weights / len(samples), samples, space)


def _sum_over_blocks(
    work: Callable[[np.ndarray], np.ndarray], samples: np.ndarray, size: int, threads: int
) -> np.ndarray:
    """The blocks and the order of their sum are the same at any number of threads."""
    return np.asarray(sum(thread_map(work, np.split(samples, range(size, len(samples), size)), threads)))


def _ranked(problem: Problem, weights: np.ndarray, samples: np.ndarray, space: Space) -> Selection:
    weights[np.abs(weights) < 1e-15] = 0  # gains and losses that cancel leave rounding error
    note = Note.of("limits.draws", n=len(samples), of=problem.n_rows)
    notes = (note,) if len(samples) != problem.n_rows else ()
    return ranked(weights, space.constant, notes=notes)
