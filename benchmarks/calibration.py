"""Log loss on held-out rows: our calibration against CalibratedClassifierCV, for every classifier.

    python -m benchmarks.calibration [data set ...]

FEATSIEVE_DATA names the folder of real data. At most 3,000 rows are drawn, and 40% are held out. Both sides
use the same classifier on the same features: every column, or the 1,000 commonest terms. Ours is one model,
calibrated as an export does. The peer is scikit-learn's default: a sigmoid, and the mean of five models.
"""

import sys
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from benchmarks.corpora import located
from featsieve import Segmenter, load_dataset
from featsieve.classifiers.base import Training, margins_as_preferences
from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.learning.weighting import document_counts
from featsieve.model.calibration import Calibration, log_loss
from featsieve.model.fitting import fit_pipelines, take_columns
from featsieve.target.base import score_of
from featsieve.target.classes import coded
from featsieve.text.counting import count_terms

TARGET, MOST_ROWS, TERMS = 1.05, 3000, 1000
DATA: dict[str, dict[str, Any]] = {
    "waimai": {"path": "short_zh/waimai_10k.csv"},
    "titles": {"path": "short_zh/thucnews_titles/dev.txt", "text": 1, "label": 2},
    "csl": {"path": "csl/test.tsv"},
    "credit": {"path": "arff/credit-g.arff"},
    "bank": {"path": "tables/bank-additional.csv", "label": "y"},
    "ionosphere": {"path": "arff/ionosphere.arff"},
    "segment": {"path": "tables/segment-challenge.arff"},
    "sogou": {"path": "sogou/sogouc_10x300.tar.xz"},
    "iris": {"path": "arff/iris.arff"},
}


class Ours(ClassifierMixin, BaseEstimator):
    """One of featsieve's classifiers, for scikit-learn."""

    def __init__(self, method: str, categorical: np.ndarray | None) -> None:
        self.method, self.categorical = method, categorical

    def fit(self, x: Any, y: np.ndarray) -> Self:
        self.classes_, ranked = np.unique(y), Training(x, y, None, self.categorical)
        spec = ClassifierSpec.resolve({"method": self.method})
        [(self.pipeline_, self.places_)] = fit_pipelines(ranked, np.arange(x.shape[1]), [x.shape[1]], spec)
        return self

    def predict(self, x: Any) -> np.ndarray:
        return self.pipeline_.decide(take_columns(x, self.places_)).predicted

    def decision_function(self, x: Any) -> np.ndarray:
        decisions = self.pipeline_.decide(take_columns(x, self.places_))
        return score_of(decisions.preferences) if len(self.classes_) == 2 else decisions.preferences


class OursAsProbabilities(Ours):
    """scikit-learn calibrates naive Bayes from its probabilities, not from their logarithms."""

    def decision_function(self, x: Any) -> np.ndarray:
        probabilities = np.exp(self.pipeline_.decide(take_columns(x, self.places_)).preferences)
        return probabilities[:, 1] if len(self.classes_) == 2 else probabilities


def load(name: str) -> tuple[Any, np.ndarray, np.ndarray | None]:
    """The features, the class codes, and which columns of a table are categorical."""
    data = load_dataset(**located(DATA[name]))
    rows = np.random.default_rng(0).permutation(len(data))[:MOST_ROWS]
    y = coded(data.labels)[1][rows]
    if data.table is None:
        counts = count_terms(Segmenter(tokens="mixed"), [data.inputs[row] for row in rows]).counts
        return counts[:, np.sort(np.argsort(-document_counts(counts))[:TERMS])], y, None
    categorical = (data.table.dtypes == "category").to_numpy()
    cells = data.table.apply(lambda c: c.cat.codes.where(c.notna()) if c.dtype == "category" else c)
    return cells.to_numpy(dtype=float)[rows], y, categorical


def log_losses(method: str, x: Any, y: np.ndarray, categorical: np.ndarray | None) -> tuple[float, float]:
    train, test, y_train, y_test = train_test_split(x, y, test_size=0.4, stratify=y, random_state=0)
    folds, ours = StratifiedKFold(5, shuffle=True, random_state=0), Ours(method, categorical)
    out_of_fold = cross_val_predict(ours, train, y_train, cv=folds, method="decision_function")
    calibration = Calibration.fit(margins_as_preferences(out_of_fold), y_train)
    preferences = margins_as_preferences(ours.fit(train, y_train).decision_function(test))
    peer = CalibratedClassifierCV(
        OursAsProbabilities(method, categorical) if method == "nb" else ours, cv=folds
    )
    theirs = peer.fit(train, y_train).predict_proba(test)
    return log_loss(calibration.probabilities(preferences), y_test), log_loss(theirs, y_test)


def main() -> None:
    warnings.simplefilter("ignore")
    print(f"{'data':12}{'classifier':10}{'ours':>8}{'peer':>8}{'ratio':>8} (target {TARGET} or less)")
    for name in sys.argv[1:] or DATA:
        data = load(name)
        for method in LEARNERS["classes"]:
            ours, theirs = log_losses(method, *data)
            print(f"{name:12}{method:10}{ours:8.3f}{theirs:8.3f}{ours / theirs:8.2f}", flush=True)


if __name__ == "__main__":
    main()
