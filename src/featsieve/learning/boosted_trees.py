"""Calling LightGBM and reading its trees, for the classifier `boosting` and the tree-based selectors."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_matrix, issparse

from featsieve.target.base import Target

if TYPE_CHECKING:
    from lightgbm import Booster, Dataset

FIELDS = {
    **dict.fromkeys(["threshold", "internal_value", "leaf_value"], float),
    **dict.fromkeys(["num_leaves", "split_feature", "decision_type", "left_child", "right_child"], int),
    **dict.fromkeys(["num_cat", "cat_boundaries", "cat_threshold"], int),
}


def binned(x: Any, categorical: np.ndarray, like: "Dataset | None" = None, **parameters: Any) -> "Dataset":
    """`x` is sparse, or a table that may hold NaN. `categorical` marks the columns of category codes.

    It takes the bins of `like` if that is given. `parameters` are LightGBM's.
    """
    import lightgbm

    x = csr_matrix(x, dtype=np.float64) if issparse(x) else x
    nominal, parameters = np.flatnonzero(categorical).tolist(), {"verbosity": -1} | parameters
    return lightgbm.Dataset(x, reference=like, categorical_feature=nominal, params=parameters)


def train_booster(
    data: "Dataset", y: np.ndarray, weights: np.ndarray, target: Target, rounds: int, **parameters: Any
) -> "Booster":
    """Fit gradient-boosted trees by the target's loss. The result does not depend on `num_threads`."""
    import lightgbm

    fixed = {"deterministic": True, "force_col_wise": True, "verbosity": -1, "metric": "none"}
    data = data.set_label(y).set_weight(weights)
    # Otherwise LightGBM writes the model out and reads it in again.
    return lightgbm.train(target.loss(y) | fixed | parameters, data, rounds, keep_training_booster=True)


def read_trees(*boosters: "Booster") -> dict[str, np.ndarray]:
    """The FIELDS of LightGBM's text format, which is many times quicker to get than its JSON.

    Each is an array, with a row for each tree that has the field, padded with zeros.
    A child of -1 is leaf 0, and each split precedes its children. `is_split` tells splits from padding.
    """
    text, fields = "".join(booster.model_to_string() for booster in boosters), {}
    for name, kind in FIELDS.items():
        lines = re.findall(f"\n{name}=(.*)", text)
        sizes = np.array([line.count(" ") + bool(line) for line in lines], dtype=int)
        fields[name] = np.zeros((len(lines), sizes.max(initial=0)), dtype=kind)
        is_given = np.arange(fields[name].shape[1]) < sizes[:, None]
        fields[name][is_given] = np.fromstring(" ".join(filter(None, lines)), dtype=kind, sep=" ")
    n_splits = fields["num_leaves"] - 1
    return fields | {"is_split": np.arange(n_splits.max()) < n_splits}


def sums_below(trees: dict[str, np.ndarray], of_leaves: np.ndarray) -> np.ndarray:
    """Trees x nodes: the sum of `of_leaves` (trees x leaves) below each node. A child's number indexes it."""
    left, right, each = trees["left_child"], trees["right_child"], np.arange(len(of_leaves))
    sums = np.hstack([np.zeros(left.shape, of_leaves.dtype), of_leaves[:, ::-1]])
    for split in reversed(range(left.shape[1])):
        sums[:, split] = sums[each, left[:, split]] + sums[each, right[:, split]]
    return sums
