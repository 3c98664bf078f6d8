"""The improved GA of Zhang, Shan, Duan and Zhang. All of its formulas are reconstructed."""

from dataclasses import dataclass
from functools import cached_property
from math import exp
from typing import Any

import numpy as np

from featsieve.selectors.genetic.search import (
    Search,
    fittest_first,
    flip_genes,
    one_point_crossover,
    roulette,
)
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection
from featsieve.selectors.wrapper.validation import Accuracy, score_each

# The paper's constants.
MUTATION_SWING, MUTATION_HALF_GAIN = 0.65, 0.055
FIRST_TEMPERATURE, COOLING, COOLING_POWER = 0.2, 0.9, 0.5

MAX_SIZE_REWARD = 0.05
"""The most accuracy that dropping every feature can be worth. Unbounded, size would rule on wide data."""


def ga_sensitivity(
    problem: Problem,
    k: int | None,
    *,
    population: int,
    generations: int,
    crossover: float,
    mutation: float,
    elite: float,
    size_reward: float,
    stall_limit: int,
    **fitness_options: Any,
) -> Selection:
    """Crossover and mutation guided by each feature's effect, with an adaptive rate and annealing."""
    accuracy = Accuracy(problem, **fitness_options)
    n_features = len(accuracy.genes) + len(problem.keep)
    reward = min(size_reward, MAX_SIZE_REWARD / n_features)

    def fitness(columns: np.ndarray) -> float:
        return accuracy.of(columns) + reward * (n_features - len(columns))

    search = Search(problem, k, accuracy.genes, fitness)
    breed = GuidedBreeding(search, crossover, mutation, round(elite * population), stall_limit)
    search.evolve(search.random_population(population), breed, generations)
    return search.result(accuracy.notes)


def mutation_rate(first_rate: float, gain: float) -> float:
    """Lower after a gain in fitness, and higher after a loss."""
    return min(1.0, first_rate * (1 - MUTATION_SWING * gain / (abs(gain) + MUTATION_HALF_GAIN)))


def temperature(generation: int) -> float:
    return FIRST_TEMPERATURE * COOLING ** (generation**COOLING_POWER)


@dataclass
class GuidedBreeding:
    """One generation at each call."""

    search: Search
    crossover: float
    first_mutation: float
    n_elite: int
    stall_limit: int
    generation: int = 0
    stalled: int = 0
    gain: float = 0.0

    @cached_property
    def guidance(self) -> tuple[np.ndarray, np.ndarray]:
        """How far dropping each gene moves the fitness, and how unlike the other genes it is in that."""
        search = self.search
        genes = np.arange(len(search.genes))
        subsets = (search.columns(genes != dropped) for dropped in (-1, *genes))
        scores = score_each(search.score, subsets, search.problem.threads)
        whole, without = scores[0], scores[1:]
        return np.abs(whole - without), np.array([np.abs(each - without).sum() for each in without])

    def __call__(self, parents: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        self.generation += 1
        children = self._children(parents, fitness)
        self.gain = (self.search.evaluate(children).max() - fitness.max()) / (fitness.max() or 1.0)
        if self.gain > 0 or self._accepts_a_loss():
            self.stalled = 0
            return children
        return parents

    def _children(self, parents: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        rng = self.search.rng
        sensitivity, distinctness = self.guidance
        # The elite breeds too. Copied unchanged, it would rule out a loss, and with it the annealing.
        mates = fittest_first(parents, fitness)
        others = mates[self.n_elite :]
        if len(others):
            others[:] = others[roulette(rng, fitness[others], len(others))]
        children = one_point_crossover(rng, parents[rng.permutation(mates)], self.crossover, distinctness[1:])
        flips = rng.binomial(len(sensitivity), mutation_rate(self.first_mutation, self.gain), len(children))
        return flip_genes(rng, children, flips, sensitivity)

    def _accepts_a_loss(self) -> bool:
        self.stalled += 1
        if self.stalled <= self.stall_limit:
            return False
        return self.search.rng.random() < exp(self.gain / temperature(self.generation))
