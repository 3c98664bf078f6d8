"""The genetic engine: the generation loop with its size cap and fitness cache, and the operators."""

import logging
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.wrapper import Score, score_each

log = logging.getLogger(__name__)

REPORTS = 10


class Breeding(NamedTuple):
    """The options that the searches share. Each has its own use for the two rates."""

    population: int
    generations: int
    crossover: float
    mutation: Any

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Breeding":
        """They are removed from `options`. Without `crossover`, every pair is crossed."""
        return cls(*(options.pop(name, 1.0) for name in cls._fields))


class Search:
    """A search among `genes`, which are columns. A population is a Boolean array, individuals x genes.

    The columns of `keep` are not genes. They are added to every subset, so no operator can lose them.
    """

    def __init__(self, problem: Problem, k: int | None, genes: np.ndarray, score: Score) -> None:
        self.problem, self.genes, self.score = problem, genes, score
        self.rng = np.random.default_rng(problem.seed)
        self.max_genes = len(genes) if k is None else min(len(genes), k - len(problem.keep))
        self.min_genes = 0 if len(problem.keep) else min(1, self.max_genes)
        self.best = np.zeros(len(genes), dtype=bool)
        self.best_fitness = -np.inf
        self.history: list[float] = []
        self._cache: dict[bytes, float] = {}

    def columns(self, individual: np.ndarray) -> np.ndarray:
        return np.concatenate([self.problem.keep, self.genes[individual]])

    def random_population(self, size: int) -> np.ndarray:
        return self.rng.random((size, len(self.genes))) < 0.5

    def evaluate(self, population: np.ndarray) -> np.ndarray:
        """Bring each individual within the size limits, in place, and return its fitness."""
        self._repair(population)
        keys = [packed.tobytes() for packed in np.packbits(population, axis=1)]
        new = {key: each for key, each in zip(keys, population, strict=True) if key not in self._cache}
        scores = score_each(self.score, map(self.columns, new.values()), self.problem.threads)
        self._cache.update(zip(new, scores.tolist(), strict=True))
        fitness = np.array([self._cache[key] for key in keys])
        leader = fittest_first(population, fitness)[0]
        if (fitness[leader], -population[leader].sum()) > (self.best_fitness, -self.best.sum()):
            self.best, self.best_fitness = population[leader].copy(), float(fitness[leader])
        return fitness

    def generations(self, population: np.ndarray, count: int) -> Iterator[np.ndarray]:
        """Yield the population's fitness `count` times. Each time, write the next generation into it."""
        if len(self.genes) < 2:  # no place to cut
            self.try_every_subset()
            return
        for generation in range(count + 1):
            fitness = self.evaluate(population)
            self.history.append(self.best_fitness)
            if generation and generation % max(1, count // REPORTS) == 0:
                message = "generation %d of %d: best fitness %.4f with %d features"
                log.info(message, generation, count, self.best_fitness, len(self.columns(self.best)))
            if generation < count:
                yield fitness

    def try_every_subset(self) -> None:
        subsets = np.array(list(product([False, True], repeat=len(self.genes))), dtype=bool)
        sizes = subsets.sum(axis=1)
        self.evaluate(subsets[(self.min_genes <= sizes) & (sizes <= self.max_genes)])
        self.history.append(self.best_fitness)

    def result(self, notes: tuple[Note, ...]) -> Selection:
        """The best subset ever evaluated, the smaller on ties."""
        summary = Note.of("genetic.best", n=len(self._cache), fitness=self.best_fitness)
        return Selection(self.columns(self.best), notes=(*notes, summary), history=tuple(self.history))

    def _repair(self, population: np.ndarray) -> None:
        sizes = population.sum(axis=1)
        for row in np.flatnonzero(sizes > self.max_genes):
            population[row, self.rng.permutation(np.flatnonzero(population[row]))[self.max_genes :]] = False
        for row in np.flatnonzero(sizes < self.min_genes):
            population[row, self.rng.integers(len(self.genes))] = True


def fittest_first(population: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """The order of the individuals. On ties the smaller subset comes first."""
    return np.lexsort((population.sum(axis=1), -fitness))


def roulette(rng: Generator, weights: np.ndarray, size: int) -> np.ndarray:
    """Positions drawn with replacement, in proportion to the weights; uniformly if all are 0."""
    total = weights.sum()
    return rng.choice(len(weights), size, p=weights / total if total > 0 else None)


def crossed(
    rng: Generator, parents: np.ndarray, rate: float, cut_weights: np.ndarray | None = None
) -> np.ndarray:
    """Cut rows 0 and 1, 2 and 3, and so on, and swap their ends. `cut_weights[i]` is for after gene i."""
    n_pairs, n_genes = len(parents) // 2, parents.shape[1]
    cuts = roulette(rng, np.zeros(n_genes - 1) if cut_weights is None else cut_weights, n_pairs)
    swapped = (np.arange(n_genes) > cuts[:, None]) & (rng.random((n_pairs, 1)) < rate)
    first, second = slice(0, 2 * n_pairs, 2), slice(1, 2 * n_pairs, 2)
    children = parents.copy()
    children[first] = np.where(swapped, parents[second], parents[first])
    children[second] = np.where(swapped, parents[first], parents[second])
    return children


def flip_genes(
    rng: Generator, population: np.ndarray, flips: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Flip `flips[i]` genes of individual i, drawn by roulette. A gene drawn twice flips back."""
    rows = np.repeat(np.arange(len(population)), flips)
    genes = roulette(rng, np.zeros(population.shape[1]) if weights is None else weights, len(rows))
    mutants = population.copy()
    np.logical_xor.at(mutants, (rows, genes), True)
    return mutants
