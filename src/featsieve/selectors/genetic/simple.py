"""The simple genetic algorithm, a baseline for the others."""

from typing import Any

import numpy as np

from featsieve.selectors.genetic.search import Search, flip_each_gene, one_point_crossover, roulette
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection
from featsieve.selectors.wrapper.validation import Accuracy


def ga(
    problem: Problem,
    k: int | None,
    *,
    population: int,
    generations: int,
    crossover: float,
    mutation: float | None,
    **fitness_options: Any,
) -> Selection:
    """Roulette selection, one elite, one-point crossover and mutation of each gene."""
    accuracy = Accuracy(problem, **fitness_options)
    search = Search(problem, k, accuracy.genes, accuracy.of)
    rng = search.rng

    def breed(parents: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        children = one_point_crossover(rng, parents[roulette(rng, fitness, population)], crossover)
        children = flip_each_gene(rng, children, 1 / parents.shape[1] if mutation is None else mutation)
        children[0] = search.best
        return children

    search.evolve(search.random_population(population), breed, generations)
    return search.result(accuracy.notes)
