"""Naive Bayes for tables."""

from typing import Self

import numpy as np
from sklearn.naive_bayes import GaussianNB


class TableBayes(GaussianNB):
    """GaussianNB, in which a column of only two values has one variance for all classes.

    A flag or a category that some class lacks would have no variance there, and would outvote every other
    column.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        super().fit(X, y)
        two_valued = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)
        self.var_[:, two_valued] = X[:, two_valued].var(axis=0) + self.epsilon_
        return self
