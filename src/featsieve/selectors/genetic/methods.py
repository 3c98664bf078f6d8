"""The four genetic searches. Each is its own way to breed the next generation."""

from dataclasses import replace
from math import exp
from typing import Any

import numpy as np

from featsieve.selectors.genetic.clustered import cluster_variables
from featsieve.selectors.genetic.search import Breeding, Search, crossed, fittest_first, flip_genes, roulette
from featsieve.selectors.greedy.merit import Merit
from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.threads import limit_threads
from featsieve.selectors.wrapper import Accuracy, score_each

# The constants of the paper behind ga_sensitivity.
MUTATION_SWING, MUTATION_HALF_GAIN = 0.65, 0.055
FIRST_TEMPERATURE, COOLING, COOLING_POWER = 0.2, 0.9, 0.5

MAX_SIZE_REWARD = 0.05
"""The most accuracy that dropping every feature can be worth. Unbounded, size would rule on wide data."""
MAX_ENUMERATED = 8
"""Every subset of a cluster of this many variables is tried."""


def ga(problem: Problem, k: int | None, **options: Any) -> Selection:
    """The simple algorithm: roulette selection, one elite, one-point crossover and mutation of each gene."""
    population, generations, crossover, mutation = Breeding.taken_from(options)
    accuracy = Accuracy(problem, **options)
    search = Search(problem, k, accuracy.genes, accuracy.of)
    rng, parents = search.rng, search.random_population(population)
    rate = 1 / max(len(accuracy.genes), 1) if mutation is None else mutation
    for fitness in search.generations(parents, generations):
        children = crossed(rng, parents[roulette(rng, fitness, population)], crossover)
        parents[:] = children ^ (rng.random(children.shape) < rate)
        parents[0] = search.best
    return search.result(accuracy.notes)


def cfs_ga(
    problem: Problem, k: int | None, *, zero_as_one: bool, locally_predictive: bool, **options: Any
) -> Selection:
    """Yu and Huang (2012), with the operators of Weka's GeneticSearch. The most relevant come first."""
    population, generations, crossover, mutation = Breeding.taken_from(options)
    candidates, notes = candidate_columns(problem, **options)
    columns = np.union1d(candidates, problem.keep)
    pool = problem.subset(columns)
    merit = Merit(pool, zero_as_one)
    # A merit is a few look-ups, which threads would only slow.
    search = Search(replace(pool, threads=1), k, np.searchsorted(columns, candidates), merit)
    rng, parents = search.rng, np.zeros((population, len(candidates)), dtype=bool)
    for individual in parents if len(candidates) else ():
        individual[rng.integers(len(candidates), size=rng.integers(len(candidates)) + 1)] = True
    for merits in search.generations(parents, generations):
        if not np.ptp(merits):
            break
        mates = roulette(rng, scaled(merits), population + population % 2 - 2)
        children = crossed(rng, parents[mates], crossover)
        children ^= rng.random(children.shape) < mutation
        # An individual drawn as its own mate gives one copy with one gene flipped, and one exact copy.
        twins = np.repeat(mates[::2] == mates[1::2], 2)
        children[twins] = flip_genes(rng, parents[mates[twins]], 1 - np.arange(twins.sum()) % 2)
        parents[:] = np.vstack([search.best, search.best, children])[:population]

    found = search.result(notes)
    chosen = found.order[np.argsort(-merit.relevance[found.order], kind="stable")]
    chosen = merit.with_locally_predictive(chosen) if locally_predictive else chosen
    return replace(found, order=columns[chosen])


def scaled(merits: np.ndarray) -> np.ndarray:
    """Goldberg's linear scaling: the mean stays, and the best is twice the mean unless the worst hits 0."""
    mean = merits.mean()
    return np.abs(mean + mean * (merits - mean) / max(merits.max() - mean, mean - merits.min()))


def ga_sensitivity(
    problem: Problem, k: int | None, *, elite: float, size_reward: float, stall_limit: int, **options: Any
) -> Selection:
    """Zhang, Shan, Duan and Zhang: operators guided by each gene's effect, an adaptive rate, annealing."""
    population, generations, crossover, mutation = Breeding.taken_from(options)
    accuracy = Accuracy(problem, **options)
    n_features = len(accuracy.genes) + len(problem.keep)
    reward = min(size_reward, MAX_SIZE_REWARD / n_features)

    def score(columns: np.ndarray) -> float:
        return accuracy.of(columns) + reward * (n_features - len(columns))

    search = Search(problem, k, accuracy.genes, score)
    rng, parents, gain, stalled = search.rng, search.random_population(population), 0.0, 0
    sensitivity, distinctness = guidance(search)
    for generation, fitness in enumerate(search.generations(parents, generations), 1):
        # The elite breeds too. Copied unchanged, it would rule out a loss, and with it the annealing.
        mates = fittest_first(parents, fitness)
        if len(others := mates[round(elite * population) :]):
            others[:] = others[roulette(rng, fitness[others], len(others))]
        children = crossed(rng, parents[rng.permutation(mates)], crossover, distinctness[1:])
        flips = rng.binomial(len(sensitivity), mutation_rate(mutation, gain), population)
        children = flip_genes(rng, children, flips, sensitivity)
        gain, stalled = (search.evaluate(children).max() - fitness.max()) / (fitness.max() or 1), stalled + 1
        if gain > 0 or (stalled > stall_limit and rng.random() < exp(gain / temperature(generation))):
            parents[:], stalled = children, 0
    return search.result(accuracy.notes)


def guidance(search: Search) -> tuple[np.ndarray, np.ndarray]:
    """How far dropping each gene moves the fitness, and how unlike the other genes it is in that."""
    genes = np.arange(len(search.genes))
    subsets = (search.columns(genes != dropped) for dropped in (-1, *genes))
    whole, without = np.split(score_each(search.score, subsets, search.problem.threads), [1])
    return np.abs(whole - without), np.array([np.abs(each - without).sum() for each in without])


def mutation_rate(first_rate: float, gain: float) -> float:
    """Lower after a gain in fitness, and higher after a loss."""
    return min(1.0, first_rate * (1 - MUTATION_SWING * gain / (abs(gain) + MUTATION_HALF_GAIN)))


def temperature(generation: int) -> float:
    return FIRST_TEMPERATURE * COOLING ** (generation**COOLING_POWER)


def varclus_ga(problem: Problem, k: int | None, *, clusters: int | None, **options: Any) -> Selection:
    """Search each cluster of variables, and then their winners. `history` is that of the last search."""
    breeding, winners = Breeding.taken_from(options), list[int]()
    accuracy = Accuracy(problem, **options)
    with limit_threads(1):
        groups = cluster_variables(_correlation(accuracy), clusters) if len(accuracy.genes) else []
    for group in groups:
        search = Search(problem, k, accuracy.genes[group], accuracy.of)
        if len(group) <= MAX_ENUMERATED:
            search.try_every_subset()
        else:
            _evolve(search, breeding)
        winners.extend(search.genes[search.best])
    search = Search(problem, k, np.array(sorted(winners), dtype=np.intp), accuracy.of)
    _evolve(search, breeding)
    sizes = ", ".join(str(len(group)) for group in groups)
    return search.result((*accuracy.notes, Note.of("genetic.clusters", sizes=sizes, n=len(winners))))


def _correlation(accuracy: Accuracy) -> np.ndarray:
    """Category codes have no order, so a nominal column stands as the first component of its indicators."""
    variables = np.zeros((len(accuracy.genes), len(accuracy.x)))
    for variable, gene in zip(variables, accuracy.genes, strict=True):
        block = accuracy.x[:, accuracy.owner == gene]
        if np.ptp(block, axis=0).any():  # it may be constant in a sample of the rows
            variable[:] = np.linalg.svd(block - block.mean(axis=0), full_matrices=False)[0][:, 0]
    correlation = variables @ variables.T
    np.fill_diagonal(correlation, 1)
    return correlation


def _evolve(search: Search, breeding: Breeding) -> None:
    """Uniformly drawn parents; a child mutates in one gene or none; the best of both generations survive."""
    size, generations, crossover, mutation = breeding
    rng, parents = search.rng, search.random_population(size)
    for _ in search.generations(parents, generations):
        children = crossed(rng, parents[rng.integers(size, size=size)], crossover)
        everyone = np.vstack([parents, flip_genes(rng, children, rng.binomial(1, mutation, size))])
        parents[:] = everyone[fittest_first(everyone, search.evaluate(everyone))[:size]]
