"""The default for a table: a weighted mean of four simple models, each of which suits some tables.

Boosted trees suit many rows, ridge suits spectra and few rows, ridge on the logarithm suits a skewed
target, and a kernel suits smooth curves. Their errors on held-out rows set the weights.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from featsieve.classifiers.base import Regressor, Training
from featsieve.classifiers.boosted_trees import weighted_sum
from featsieve.classifiers.boosting import encoding_and_limits, grow
from featsieve.learning.kernel import Kernel
from featsieve.learning.ridge import Ridge, affordable_rows, eigen
from featsieve.learning.table_encoding import TableEncoding
from featsieve.regressors.linear import LinearRegressor
from featsieve.regressors.svr import KernelSum
from featsieve.regressors.trees import TreeSum, try_trees
from featsieve.regressors.tuning import standardised

SHRINKAGE = 25
"""The weights are pulled towards equal shares with the force of this many rows."""
VECTORS, GAMMA = 200, 0.08
"""The kernel is centred on this many rows. Its gamma is this over the rows' total variance."""
MOST_ROWS = 50_000
"""The smooth parts are fitted to a sample of this many rows."""


@dataclass(frozen=True)
class Blend(Regressor):
    """The sum of its parts, which already carry their weights. A part with no weight is None."""

    encoding: TableEncoding
    limits: np.ndarray
    """Each column's training range, widened by itself on each side. The smooth parts see no cell beyond."""
    linear: LinearRegressor
    trend: LinearRegressor
    """Trees and kernels level off outside their training rows. Its excess over its limits is added."""
    logarithm: LinearRegressor | None
    """It predicts the logarithm of its part."""
    kernel: KernelSum | None
    stretch: np.ndarray
    """The kernel sees each encoded column times this."""
    trees: TreeSum | None
    floor: float | None
    """0 if no training target is negative."""

    def values(self, x: np.ndarray) -> np.ndarray:
        encoded = self.encoding.apply(x.clip(*self.limits))
        total = self.linear.values(encoded) + self.trend.unbounded(encoded) - self.trend.values(encoded)
        total += np.exp(self.logarithm.values(encoded)) if self.logarithm else 0
        total += self.kernel.values(encoded * self.stretch) if self.kernel else 0
        total += self.trees.values(x) if self.trees else 0
        return total if self.floor is None else np.maximum(total, self.floor)

    @property
    def rows_held(self) -> int:
        return self.kernel.rows_held if self.kernel else 0


class _Fit(NamedTuple):
    coef: np.ndarray
    intercept: float
    left_out: np.ndarray
    """Each row's prediction by a fit to the other rows."""


def fit(training: Training, kernel: bool = True) -> Blend:
    """Without `kernel`, the model holds no training row."""
    if not isinstance(kernel, bool):
        raise ValueError(f"kernel must be true or false, not {kernel!r}.")
    scaled, mean, scale = standardised(training)
    trial = try_trees(scaled, {})
    # The trees' held-out rows come first, so that every sample holds them.
    rng = np.random.default_rng(training.seed)
    others = rng.permutation(np.delete(np.arange(len(training.y)), trial.rows))
    rows = np.concatenate([rng.permutation(trial.rows), others])[:MOST_ROWS]
    encoding, limits = encoding_and_limits(training)
    x, y = encoding.apply(training.x[rows]), training.y[rows]

    floor = 0.0 if training.y.min() >= 0 < training.y.max() else None
    shift = _shift(training.y) if floor is not None else 0
    linear, *logs = _ridge(x, [y] if floor is None else [y, np.log(y + shift)])
    predictions = {"linear": linear.left_out}
    if logs:
        # The mean of a skewed target lies above the exponential of its logarithm's mean.
        top = np.log(training.y.max() + shift)
        typical = np.exp(np.minimum(logs[0].left_out, top))
        factor = (y[: len(typical)].mean() + shift) / typical.mean()
        predictions["logarithm"] = factor * typical - shift
    # Columns that the trees use count for more in a distance.
    stretch = (trial.gains / (trial.gains.mean() or 1) + 0.05)[encoding.owner] ** 0.25
    if kernel:
        vectors = rng.permutation(len(x))[:VECTORS]
        curve, predictions["kernel"] = _kernel_ridge(x * stretch, y, vectors)

    checked = np.argsort(rows[: len(trial.rows)])
    errors = {name: (each[checked] - y[checked]) / scale for name, each in predictions.items()}
    weights = shrunk_weights(errors | {"trees": trial.errors[np.argsort(trial.rows)]})
    intercept = weights["linear"] * linear.intercept - weights.get("logarithm", 0) * shift
    plain = LinearRegressor(weights["linear"] * linear.coef, intercept)
    # The more a straight line explains, the further it is trusted.
    straight = weights["linear"] + weights.get("logarithm", 0)
    slope = (1 - straight) * min(2 * straight, 1) * linear.coef
    trend = LinearRegressor(slope, 0.0, np.quantile(x @ slope, [0, 1]))
    logarithm = smooth = trees = None
    if weight := weights.get("logarithm"):
        offset = np.log(weight * factor)
        bounds = np.array([-np.inf, top + offset])
        logarithm = LinearRegressor(logs[0].coef, logs[0].intercept + offset, bounds)
    if weight := weights.get("kernel"):
        smooth = replace(curve, coef=weight * curve.coef, intercept=weight * curve.intercept)
    if weight := weights["trees"]:
        trees = TreeSum(weighted_sum({grow(scaled, trial.settings): weight * scale}), weight * mean)
    return Blend(encoding, 2 * limits - limits[::-1], plain, trend, logarithm, smooth, stretch, trees, floor)


def shrunk_weights(errors: dict[str, np.ndarray]) -> dict[str, float]:
    """The non-negative weights with sum 1 that make the blend's errors least, given each part's errors.

    The pull towards equal shares is in units of the best part's error, so it cannot prop up a far worse one.
    """
    from scipy.optimize import nnls

    table = np.column_stack(list(errors.values()))
    least = np.sqrt(np.square(table).mean(axis=0).min()) + 1e-12
    system = np.vstack([table / least, np.sqrt(SHRINKAGE) * np.eye(len(errors)), np.ones(len(errors))])
    # Only the last equation keeps the weights from 0, so it sets their sum and not their ratios.
    weights = nnls(system, np.arange(len(system)) == len(system) - 1)[0]
    return dict(zip(errors, (weights / weights.sum()).tolist(), strict=True))


def _shift(y: np.ndarray) -> float:
    """What is added before the logarithm: nothing unless there are zeros, and then a small positive value."""
    return 0.0 if y.min() > 0 else float(np.quantile(y[y > 0], 0.1))


def _ridge(x: np.ndarray, targets: list[np.ndarray]) -> list[_Fit]:
    """Ridge for each target, on the first rows."""
    x = x[: affordable_rows(x.shape[1])]
    ridge, fits = Ridge(x), []
    for y in (each[: len(x), None] for each in targets):
        penalty, errors = ridge.tuned(y)
        coef = ridge.solve(y - y.mean(), penalty)[:, 0] @ ridge.x
        fits.append(_Fit(coef, float(y.mean() - x.mean(axis=0) @ coef), (y - errors)[:, 0]))
    return fits


def _kernel_ridge(x: np.ndarray, y: np.ndarray, vectors: np.ndarray) -> tuple[KernelSum, np.ndarray]:
    """Kernel ridge regression that uses only the rows `vectors` (Nyström), with its left-out predictions."""
    gamma = GAMMA / (float(x.var(axis=0).sum()) or 1)
    similarity = Kernel(x[vectors], gamma)
    variances, axes = eigen(similarity(x[vectors]))
    whitening = axes / np.sqrt(variances)
    [found] = _ridge(similarity(x[: affordable_rows(VECTORS)]) @ whitening, [y])
    return KernelSum(x[vectors], whitening @ found.coef, found.intercept, gamma), found.left_out
