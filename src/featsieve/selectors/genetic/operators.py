"""Selection, crossover and mutation, each on a whole population at once."""

import numpy as np
from numpy.random import Generator


def roulette(rng: Generator, weights: np.ndarray, size: int) -> np.ndarray:
    """Positions drawn with replacement, in proportion to the weights; uniformly if all are 0."""
    total = weights.sum()
    return rng.choice(len(weights), size, p=weights / total if total > 0 else None)


def one_point_crossover(
    rng: Generator, parents: np.ndarray, rate: float, cut_weights: np.ndarray | None = None
) -> np.ndarray:
    """Cross rows 0 and 1, 2 and 3, and so on. `cut_weights[i]` weighs the cut just after gene i."""
    n_pairs, n_genes = len(parents) // 2, parents.shape[1]
    cuts = roulette(rng, np.zeros(n_genes - 1) if cut_weights is None else cut_weights, n_pairs)
    swapped = (np.arange(n_genes) > cuts[:, None]) & (rng.random((n_pairs, 1)) < rate)
    first, second = slice(0, 2 * n_pairs, 2), slice(1, 2 * n_pairs, 2)
    children = parents.copy()
    children[first] = np.where(swapped, parents[second], parents[first])
    children[second] = np.where(swapped, parents[first], parents[second])
    return children


def flip_each_gene(rng: Generator, population: np.ndarray, rate: float) -> np.ndarray:
    return population ^ (rng.random(population.shape) < rate)


def flip_genes(
    rng: Generator, population: np.ndarray, flips: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Flip `flips[i]` genes of individual i, drawn by roulette. A gene drawn twice flips back."""
    rows = np.repeat(np.arange(len(population)), flips)
    genes = roulette(rng, np.zeros(population.shape[1]) if weights is None else weights, len(rows))
    mutants = population.copy()
    np.logical_xor.at(mutants, (rows, genes), True)
    return mutants
