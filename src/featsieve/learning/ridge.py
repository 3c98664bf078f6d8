"""Ridge regression on a dense table. One decomposition gives every penalty's leave-one-out errors."""

import numpy as np

PENALTIES = np.logspace(-8, 3, 34)
"""Those tried, as multiples of a row's mean squared length. Spectra need the smallest."""
WORK = 4e8
"""A fit can afford so many rows that rows x columns² is about this."""


def affordable_rows(n_columns: int, fewest: int = 2000) -> int:
    return max(int(WORK / n_columns**2), fewest)


def eigen(products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues that are more than rounding error, and their vectors."""
    values, vectors = np.linalg.eigh(products)
    real = values > max(1e-12 * values.max(initial=0), 1e-20)
    return values[real], vectors[:, real]


class Ridge:
    """`scores` are the principal components of the centred table `x`, each scaled to length 1."""

    def __init__(self, x: np.ndarray) -> None:
        self.x, is_tall = x - x.mean(axis=0), len(x) > x.shape[1]
        self.variances, axes = eigen(self.x.T @ self.x if is_tall else self.x @ self.x.T)
        self.scores = self.x @ (axes / np.sqrt(self.variances)) if is_tall else axes

    def tuned(self, y: np.ndarray) -> tuple[float, np.ndarray]:
        """The best penalty for rows x outputs, and each row's error in a fit to the other rows.

        Two losses are added to choose it: the leave-one-out error, which is erratic on few rows, and the
        marginal likelihood's, which misses a faint signal in a spectrum.
        """
        y, n_rows = y - y.mean(axis=0), len(y)
        penalties, loadings = PENALTIES * self.variances.sum() / n_rows, self.scores.T @ y
        # Penalties x components: the share of each component that the fit keeps.
        kept = self.variances / (self.variances + penalties[:, None])
        freedom = 1 - 1 / n_rows - kept @ np.square(self.scores).T

        def errors(at: int) -> np.ndarray:
            return (y - self.scores @ (kept[at, :, None] * loadings)) / freedom[at, :, None]

        left_out = [np.square(errors(at)).sum() for at in range(len(kept))]
        unexplained = np.square(y).sum() - kept @ np.square(loadings).sum(axis=1)
        logs = np.log(np.maximum([left_out, unexplained], 1e-300)).sum(axis=0)
        best = int(np.argmin((n_rows - 1) * logs - np.log1p(-kept).sum(axis=1)))
        return float(penalties[best]), errors(best)

    def solve(self, y: np.ndarray, penalty: float) -> np.ndarray:
        """Rows x outputs. Their product with `x` is the fit's weights."""
        return (self.scores / (self.variances + penalty)) @ (self.scores.T @ y)
