"""A model that labels new texts or rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from featsieve.datasets.targets import typed_labels
from featsieve.errors import needing_packages
from featsieve.model.explanations import Reason, effects, strongest
from featsieve.model.heads import ClassHead
from featsieve.model.intervals import COVERAGE
from featsieve.model.parts import ModelParts
from featsieve.model.pipeline import Decisions

if TYPE_CHECKING:  # prediction alone must start quickly
    from featsieve.model.evaluation import Evaluation


class Predictions(NamedTuple):
    labels: np.ndarray
    scores: np.ndarray
    """With two classes, how much the positive one is preferred. With more, the winner's score.

    For a number, the number again.
    """
    reasons: list[list[Reason]]
    """For each row, the features that spoke most for its label, if they were asked for."""


@dataclass(frozen=True, repr=False)
class Model(ModelParts):
    """A trained model of texts or of table rows, as `featsieve.load_model` returns it.

    It never changes, so threads can share it.

    Attributes
    ----------
    features : list of str
        The terms or columns that it reads.
    classes : list of str
        The classes' names, sorted: as numbers if all are numbers. A model of a number has none.
    classes_ : ndarray of shape (n_classes,)
        The same classes as `predict` gives them: integers, floats or booleans if the labels were.
    positive : str or None
        Of two classes, the one that a higher score speaks for.
    threshold : float or None
        A row is positive if its score is above this. None leaves it to the classifier.
    about : dict
        The selector, the classifier and the score to expect.
    """

    def predict(self, data: Any, min_confidence: float = 0) -> np.ndarray:
        """Label texts or rows.

        Parameters
        ----------
        data : str, iterable of str, DataFrame, dict, list of dicts or array
            Texts, or a table of pandas, polars or Arrow with the training columns. Columns are matched by
            name; those of an array by their order in the training file.
        min_confidence : float, default=0
            A row whose label has a lower probability than this gets None. `about["coverage"]` says how
            many rows that leaves, and how many of those are right.

        Returns
        -------
        labels : ndarray of shape (n_rows,)
            One of `classes_` for each row, in order, a float for a number, or a list of labels.
            A `NoEvidenceWarning` counts the rows that had nothing that the model knows.

        Examples
        --------
        >>> from featsieve import load_model
        >>> model = load_model("tests/model/format_2/text_svm")
        >>> model.predict(["足球，比赛，冠军", "足球，银行"], min_confidence=0.9).tolist()
        ['体育', None]
        """
        return np.concatenate([self._labels(each, min_confidence) for each in self._decisions(data)])

    def predict_proba(self, data: Any) -> np.ndarray:
        """Give each class's probability, as calibrated on out-of-fold scores.

        Parameters
        ----------
        data : as for `predict`

        Returns
        -------
        probabilities : ndarray of shape (n_rows, n_classes)
            The columns are in the order of `classes_`. They hold for classes as common as in training.
            `predict` may give another class than the most probable: it favours small classes, and follows
            `threshold`. With two classes, the model card gives the probability at which the label changes.

        Raises
        ------
        InputError
            If the model predicts a number, or was exported by featsieve 0.1, which stored no calibration.

        Examples
        --------
        >>> from featsieve import load_model
        >>> model = load_model("tests/model/format_2/text_svm")
        >>> model.classes
        ['=艺术', '体育', '经济']
        >>> model.predict_proba(["足球，比赛，冠军"]).round(1).tolist()
        [[0.0, 0.9, 0.0]]
        """
        return np.concatenate([self.head.probabilities(each) for each in self._decisions(data)])

    def predict_interval(self, data: Any, coverage: float = COVERAGE) -> np.ndarray:
        """Give a range for each row's number, from the model's out-of-fold errors.

        Parameters
        ----------
        data : as for `predict`
        coverage : float, default=0.9
            The share of new rows whose true value should lie inside, if they are like the training rows.

        Returns
        -------
        intervals : ndarray of shape (n_rows, 2)
            The lowest and the highest value.

        Raises
        ------
        InputError
            If the model does not predict a number, or had too few rows for so high a coverage.
        """
        return np.concatenate([self.head.intervals(each, coverage) for each in self._decisions(data)])

    def score(self, data: Any, labels: Any = None, **keys: Any) -> "Evaluation":
        """Measure the model on new labelled rows, and see what has drifted since training.

        Parameters
        ----------
        data : Path, or as for `predict`
            A labelled table file, or a folder or archive with a folder for each class. A `str` is a path
            too, unless `labels` is a list.
        labels : array-like of shape (n_rows,), or str, optional
            Each row's label, or the column that holds it. By default the column that did in training.
        **keys
            For a file, keys that describe it as in a study, such as `text`, `encoding` or `sheet`.

        Returns
        -------
        evaluation : Evaluation
            Its `score`, `metrics`, `confusion`, `promised` and `drift`. `print` gives the report of
            `featsieve evaluate`, and `float` the score by the study's metric.

        Examples
        --------
        >>> from featsieve import load_model
        >>> model = load_model("tests/model/format_2/text_svm")
        >>> evaluation = model.score(["足球，冠军", "银行，市场", "足球，比赛"], ["体育", "经济", "经济"])
        >>> round(evaluation.metrics["accuracy"], 2)
        0.67
        >>> evaluation.confusions
        [('经济', '体育', 1)]
        """
        from featsieve.model.labelled import labelled_batches
        from featsieve.model.scoring import Scoring

        with needing_packages():
            return Scoring(self, labelled_batches(self, data, labels, keys)).evaluation()

    def explain(self, data: Any, top: int = 5) -> list[list[Reason]]:
        """Find the features that spoke most for each row's label against the runner-up.

        For a number, they are the features that raise or lower it most.

        Parameters
        ----------
        data : as for `predict`
        top : int, default=5
            The most features to give for a row.

        Returns
        -------
        reasons : list of lists of (feature, effect)
            For each row, the strongest first.
        """
        return self.decide(data, top).reasons

    def decide(self, data: Any, explain_top: int = 0) -> Predictions:
        """Label texts or rows, and give the scores and reasons too.

        Parameters
        ----------
        data : as for `predict`
        explain_top : int, default=0
            The most reasons to give for a row.

        Returns
        -------
        predictions : Predictions
            Its `labels`, `scores` and `reasons` each have an entry for each row.
        """
        decided, reasons = [self.no_rows], list[list[Reason]]()
        for x, decisions in self.batches(data):
            decided.append(decisions)
            found = effects(self.pipeline, self.head, x, decisions) if explain_top > 0 else ()
            reasons += (strongest(self.head, self.inputs.names, *row, explain_top) for row in found)
        labels = np.concatenate([self._labels(each) for each in decided])
        return Predictions(labels, np.concatenate([self.head.scores(each) for each in decided]), reasons)

    @property
    def classes(self) -> list[str]:
        return self.head.target.names

    @cached_property
    def classes_(self) -> np.ndarray:
        kind = self.layout.label_type
        return np.array(typed_labels(self.classes, kind), dtype=object if kind == "text" else None)

    @property
    def positive(self) -> str | None:
        return self.head.target.positive

    @property
    def threshold(self) -> float | None:
        return self.head.threshold if isinstance(self.head, ClassHead) else None

    def _decisions(self, data: Any) -> Iterator[Decisions]:
        return chain([self.no_rows], map(itemgetter(1), self.batches(data)))

    def _labels(self, decisions: Decisions, min_confidence: float = 0) -> np.ndarray:
        labels = self.head.typed(self.head.predicted(decisions), self.classes_)
        return self.head.if_confident(labels, decisions, min_confidence, None)

    def __repr__(self) -> str:
        predicts = f"{len(self.classes)} {self.head.target.kind}" if self.classes else "a number"
        return f"<Model: {len(self.inputs.names):,} features, {predicts}>"
