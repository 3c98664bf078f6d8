"""Variable clustering followed by a genetic search within each cluster, and then among the winners."""

from typing import Any

import numpy as np

from featsieve.selectors.genetic.fitness import Accuracy
from featsieve.selectors.genetic.operators import flip_genes, one_point_crossover
from featsieve.selectors.genetic.search import Search, fittest_first
from featsieve.selectors.genetic.varclus import cluster_variables
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection
from featsieve.selectors.threads import limit_threads

MAX_ENUMERATED = 8


def varclus_ga(
    problem: Problem,
    k: int | None,
    *,
    clusters: int | None,
    population: int,
    generations: int,
    mutation: float,
    **fitness_options: Any,
) -> Selection:
    """Search each cluster of variables, and then their winners. `history` is that of the last search."""
    accuracy = Accuracy(problem, **fitness_options)
    winners: list[int] = []
    with limit_threads(1):
        groups = cluster_variables(_correlation(accuracy), clusters) if len(accuracy.genes) else []
        for group in groups:
            search = Search(problem, k, accuracy.genes[group], accuracy.of)
            if len(group) <= MAX_ENUMERATED:
                search.try_every_subset()
            else:
                _evolve(search, population, generations, mutation)
            winners.extend(search.genes[search.best])
    search = Search(problem, k, np.array(sorted(winners), dtype=np.intp), accuracy.of)
    _evolve(search, population, generations, mutation)
    sizes = ", ".join(str(len(group)) for group in groups)
    return search.result((*accuracy.notes, Note.of("genetic.clusters", sizes=sizes, n=len(winners))))


def _correlation(accuracy: Accuracy) -> np.ndarray:
    """Category codes have no order, so a nominal column stands as the first component of its indicators."""
    validation = accuracy.validation
    variables = np.zeros((len(accuracy.genes), len(validation.x)))
    for variable, gene in zip(variables, accuracy.genes, strict=True):
        block = validation.x[:, validation.owner == gene]
        if np.ptp(block, axis=0).any():  # it may be constant in a sample of the rows
            variable[:] = np.linalg.svd(block - block.mean(axis=0), full_matrices=False)[0][:, 0]
    correlation = variables @ variables.T
    np.fill_diagonal(correlation, 1)
    return correlation


def _evolve(search: Search, size: int, generations: int, mutation: float) -> None:
    """Uniformly drawn parents; a child mutates in one gene or none; the best of both generations survive."""
    rng = search.rng

    def breed(parents: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        children = one_point_crossover(rng, parents[rng.integers(size, size=size)], 1.0)
        children = flip_genes(rng, children, rng.binomial(1, mutation, size))
        everyone = np.vstack([parents, children])
        return everyone[fittest_first(everyone, search.evaluate(everyone))[:size]]

    search.evolve(search.random_population(size), breed, generations)
