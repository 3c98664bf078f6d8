"""CFS merit under a genetic search (Yu and Huang 2012), with the operators of Weka's GeneticSearch."""

from dataclasses import replace

import numpy as np

from featsieve.selectors.genetic.search import (
    Search,
    flip_each_gene,
    flip_genes,
    one_point_crossover,
    roulette,
)
from featsieve.selectors.greedy.merit import Merit
from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection


def cfs_ga(
    problem: Problem,
    k: int | None,
    *,
    population: int,
    generations: int,
    crossover: float,
    mutation: float,
    zero_as_one: bool,
    locally_predictive: bool,
    max_columns: int | None,
) -> Selection:
    """The subset of highest merit, with the features most like the class first."""
    candidates, notes = candidate_columns(problem, max_columns)
    columns = np.union1d(candidates, problem.keep)
    pool = problem.subset(columns)
    merit = Merit(pool, zero_as_one)
    # A merit is a few look-ups, which threads would only slow.
    search = Search(replace(pool, threads=1), k, np.searchsorted(columns, candidates), merit)
    rng = search.rng

    def breed(parents: np.ndarray, merits: np.ndarray) -> np.ndarray | None:
        if not np.ptp(merits):
            return None
        mates = roulette(rng, scaled(merits), population + population % 2 - 2)
        children = flip_each_gene(rng, one_point_crossover(rng, parents[mates], crossover), mutation)
        # An individual drawn as its own mate gives one copy with one gene flipped, and one exact copy.
        twins = np.repeat(mates[::2] == mates[1::2], 2)
        children[twins] = flip_genes(rng, parents[mates[twins]], 1 - np.arange(twins.sum()) % 2)
        return np.vstack([search.best, search.best, children])[:population]

    first = np.zeros((population, len(candidates)), dtype=bool)
    for individual in first if len(candidates) else ():
        individual[rng.integers(len(candidates), size=rng.integers(len(candidates)) + 1)] = True
    search.evolve(first, breed, generations)

    found = search.result(notes)
    chosen = found.order[np.argsort(-merit.relevance[found.order], kind="stable")]
    chosen = merit.with_locally_predictive(chosen) if locally_predictive else chosen
    return replace(found, order=columns[chosen])


def scaled(merits: np.ndarray) -> np.ndarray:
    """Goldberg's linear scaling: the mean stays, and the best is twice the mean unless the worst hits 0."""
    mean = merits.mean()
    return np.abs(mean + mean * (merits - mean) / max(merits.max() - mean, mean - merits.min()))
