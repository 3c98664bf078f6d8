"""A fitted pipeline as a list of steps, which is all that a template has to interpret.

The values start as a row's cells. A step reads those at the positions `inputs`, and appends its own:

- `linear`: sums with a row of `weights` for each input, times `scale`, plus `bias`. With no inputs, of terms.
- `encode`: a value for each input, by its rule: ["number", fill, low, high, mean, scale],
  ["=", fill, code], ["≥", fill, cut] or ["missing", ...].
- `trees`: the sum of the `leaves` that are reached from `roots`. A node is [input, threshold or codes that go
  left, left child, right child, child for a missing cell], and the child ~n is leaf n.
- `kernel`: for each of `vectors`, exp(-`gamma` x its squared distance from the inputs times `stretch`).
- `weigh`: the cells of a sparse table, weighted by `idf` as counts of terms are.
- `clip` and `exp`, of each input.
"""

from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier
from featsieve.classifiers.blend import LabelBlend
from featsieve.classifiers.boosted_trees import BoostedTrees
from featsieve.classifiers.boosting import BlendedTrees
from featsieve.classifiers.each_label import EachLabel
from featsieve.classifiers.forest import Forest
from featsieve.classifiers.linear import Linear
from featsieve.errors import InputError
from featsieve.learning.table_encoding import IS_MISSING, TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.predictor import Model
from featsieve.regressors.blend import Blend
from featsieve.regressors.linear import LinearRegressor
from featsieve.regressors.svr import KernelSum
from featsieve.regressors.trees import ForestMean, TreeSum
from featsieve.selectors.selection import Projection

Values = list[int]
"""Positions among the values."""


def refusal(what: str, remedy: str) -> InputError:
    return InputError(f"{what} cannot be carried over exactly. {remedy}, and run the study again.")


class Steps:
    """The `steps` of a model, and the positions of its `outputs`: one for each class, label or number."""

    def __init__(self, model: Model) -> None:
        self.steps: list[dict[str, Any]] = []
        self._model, self._size = model, len(model.inputs.column_names)
        x = [] if model.layout.kind == "text" else list(range(self._size))
        encoding = getattr(transform := model.pipeline.transform, "encoding", transform)
        if isinstance(encoding, TableEncoding):
            x = self._encode(encoding, x)
        elif isinstance(encoding, TermWeighting) and not encoding.has_unit_rows:
            raise refusal(f"`weighting: {encoding.scheme}`", "Set `weighting: tfidf` in the classifier")
        elif isinstance(encoding, TermWeighting) and model.layout.is_sparse:
            x = self._add("weigh", x, len(x), idf=encoding.idf)
        if isinstance(transform, Projection):
            x = self._linear(x, transform.axes, -transform.mean @ transform.axes)
        self.outputs = self._apply(model.pipeline.classifier, x)
        if model.head.target.kind == "classes" and len(self.outputs) == 1:
            self.outputs = self._linear(self.outputs, [[0, 1]])

    def _apply(self, fitted: Classifier, x: Values) -> Values:
        """As `fitted.preferences`, except that two classes may have a single margin."""
        match fitted:
            case Linear():
                return self._linear(x, fitted.coef.T, fitted.intercept, getattr(fitted, "step", 1))
            case LinearRegressor():
                value = self._linear(x, fitted.coef[:, None], fitted.intercept)
                return value if fitted.limits is None else self._clip(value, *fitted.limits)
            case BoostedTrees():
                outputs = range(fitted.leaf_values.shape[1])
                return [self._add("trees", x, 1, **_boosted(fitted, each))[0] for each in outputs]
            case Forest():
                total = self._add("trees", x, fitted.shares.shape[1], **_forest(fitted))
                return self._sum([total], scale=1 / len(fitted.roots))
            case TreeSum():
                return self._sum([self._apply(fitted.trees, x)], fitted.intercept)
            case ForestMean():
                return self._sum([self._apply(fitted.forest, x)], fitted.intercept, fitted.scale)
            case KernelSum():
                return self._kernel(fitted, x, np.ones(len(x)))
            case BlendedTrees():
                linear = self._apply(fitted.linear, self._encode(fitted.encoding, x, fitted.limits))
                return self._sum([self._apply(fitted.trees, x), linear])
            case LabelBlend():
                return self._sum([self._kernel(fitted, x, fitted.stretch), self._apply(fitted.forest, x)])
            case EachLabel():
                parts = [self._apply(part, x) for part in fitted.parts]
                margins = [(self._linear(each, [[-1], [1]]) if each[1:] else each)[0] for each in parts]
                return self._linear(margins, np.eye(len(fitted.fixed))[fitted.fixed == 0], fitted.fixed)
            case Blend():
                return self._blend(fitted, x)
        raise self._refusal()

    def _blend(self, blend: Blend, x: Values) -> Values:
        encoded = self._encode(blend.encoding, x, blend.limits)
        trend = [*self._linear(encoded, blend.trend.coef[:, None]), *self._apply(blend.trend, encoded)]
        parts = [self._apply(blend.linear, encoded), self._linear(trend, [[1], [-1]], blend.trend.intercept)]
        parts += [self._add("exp", self._apply(blend.logarithm, encoded), 1)] if blend.logarithm else []
        parts += [self._kernel(blend.kernel, encoded, blend.stretch)] if blend.kernel else []
        parts += [self._apply(blend.trees, x)] if blend.trees else []
        return self._sum(parts) if blend.floor is None else self._clip(self._sum(parts), blend.floor, np.inf)

    def _kernel(self, fitted: KernelSum | LabelBlend, x: Values, stretch: np.ndarray) -> Values:
        fields = {"vectors": fitted.vectors, "gamma": fitted.gamma, "stretch": stretch}
        near = self._add("kernel", x, len(fitted.coef), **fields)
        return self._linear(near, fitted.coef.reshape(len(near), -1), fitted.intercept)

    def _encode(self, encoding: TableEncoding, x: Values, limits: np.ndarray | None = None) -> Values:
        rules, scalings = list[Any](), zip(encoding.mean, encoding.scale, strict=True)
        for at, code, scaling in zip(encoding.owner, encoding.category, scalings, strict=True):
            fill = np.nan if encoding.fill is None else encoding.fill[at]
            number = "number", fill, *((-np.inf, np.inf) if limits is None else limits[:, at]), *scaling
            rules.append(number if np.isnan(code) else ("missing" if code == IS_MISSING else "=", fill, code))
        return self._add("encode", [x[at] for at in encoding.owner], len(rules), rules=rules)

    def _clip(self, x: Values, low: float, high: float) -> Values:
        return self._add("clip", x, 1, low=low, high=high)

    def _sum(self, parts: list[Values], bias: float = 0, scale: float = 1) -> Values:
        weights = np.tile(np.eye(len(parts[0]), dtype=int), (len(parts), 1))
        return self._linear([at for part in parts for at in part], weights, bias, scale)

    def _linear(self, x: Values, weights: Any, bias: Any = 0, scale: Any = 1) -> Values:
        bias, scale = (np.broadcast_to(each, len(weights[0])) for each in (bias, scale))
        return self._add("linear", x, len(bias), weights=weights, bias=bias, scale=scale)

    def _add(self, op: str, x: Values, n_outputs: int, **fields: Any) -> Values:
        if not x and op != "linear":
            raise self._refusal()
        self.steps.append({"op": op, "inputs": x, **fields})
        self._size += n_outputs
        return list(range(self._size - n_outputs, self._size))

    def _refusal(self) -> InputError:
        setting = "classifiers: [logistic]" if self._model.classes else "regressors: [ridge]"
        return refusal(f"`{self._model.about['method']}`", f"Use the default, or set `{setting}`")


def _boosted(trees: BoostedTrees, output: int) -> dict[str, Any]:
    roots, nodes, leaves = list[int](), list[Any](), list[Any]()

    def node(splits: dict[int, int], first: int, values: np.ndarray) -> int:
        """The subtree whose leftmost leaf is `first`. `splits` has each split by its `left_leaves`."""
        if not splits:
            leaves.append([float(values[first])])
            return -len(leaves)
        top = splits.pop(on_left := max(bits for bits in splits if bits >> first & 1))
        left = node({bits: at for bits, at in splits.items() if bits & on_left}, first, values)
        on_right = {bits: at for bits, at in splits.items() if bits > on_left}
        right = node(on_right, on_left.bit_length(), values)
        test = trees.left_categories[[top]].indices if np.isnan(cut := trees.threshold[top]) else cut
        nodes.append([trees.feature[top], test, left, right, left if trees.missing_goes_left[top] else right])
        return len(nodes) - 1

    for number, values in enumerate(trees.leaf_values[:, output]):
        own = np.flatnonzero(trees.tree == number * trees.leaf_values.shape[1] + output)
        roots.append(node(dict(zip(trees.left_leaves[own].tolist(), own, strict=True)), 0, values))
    return {"roots": roots, "nodes": nodes, "leaves": leaves}


def _forest(forest: Forest) -> dict[str, Any]:
    is_split = forest.feature >= 0
    number = np.where(is_split, is_split.cumsum() - 1, ~forest.left)
    # A forest rounds each cell to 32 bits. The cut is the highest 64-bit value that then still goes left.
    below = forest.threshold[is_split].astype(np.float32)
    below = np.where(below > forest.threshold[is_split], np.nextafter(below, -np.inf), below)
    cuts = (below.astype(float) + np.nextafter(below, np.inf)) / 2
    cuts = np.where(cuts.astype(np.float32) == below, cuts, np.nextafter(cuts, -np.inf))
    left, right = number[forest.left[is_split]], number[forest.right[is_split]]
    nodes = list(zip(forest.feature[is_split], cuts, left, right, right, strict=True))
    return {"roots": number[forest.roots], "nodes": nodes, "leaves": forest.shares}
