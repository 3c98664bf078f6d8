"""Calling LightGBM and reading its trees, for the classifier `boosting` and the tree-based selectors."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_matrix, issparse

from featsieve.target.base import Target
from featsieve.target.classes import CLASSES

if TYPE_CHECKING:
    from lightgbm import Booster


def train_booster(
    x: Any,
    y: np.ndarray,
    categorical: np.ndarray,
    rounds: int,
    seed: int,
    threads: int,
    weights: np.ndarray | None = None,
    target: Target = CLASSES,
    **parameters: Any,
) -> "Booster":
    """Fit gradient-boosted trees by the target's loss. The result does not depend on `threads`.

    `x` is a sparse matrix, or a table that may hold NaN. `categorical` marks the columns of category codes.
    `weights` has one for each row. `parameters` are LightGBM's.
    """
    import lightgbm

    repeatable = {"seed": seed, "deterministic": True, "force_col_wise": True, "num_threads": threads}
    parameters = {**target.loss(y), **repeatable, "verbosity": -1, "metric": "none", **parameters}
    data = lightgbm.Dataset(
        csr_matrix(x, dtype=np.float64) if issparse(x) else x,
        y,
        weight=weights,
        categorical_feature=np.flatnonzero(categorical).tolist(),
        params=parameters,
    )
    # Otherwise LightGBM writes the model out and reads it in again.
    return lightgbm.train(parameters, data, rounds, keep_training_booster=True)


def read_trees(booster: "Booster", **kinds: type) -> list[dict[str, np.ndarray]]:
    """For each tree, the named fields of LightGBM's text format, as arrays of the given types.

    A child of -1 is leaf 0, and each split precedes its children. A field that a tree lacks is empty.
    The text is many times quicker to get than the JSON.
    """
    line = re.compile(f"\n({'|'.join(kinds)})=(.*)")
    trees = (dict(line.findall(text)) for text in booster.model_to_string().split("\nTree=")[1:])
    return [
        {name: np.array(tree.get(name, "").split(), dtype=kind) for name, kind in kinds.items()}
        for tree in trees
    ]
