"""A model that labels new texts or rows."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from featsieve.classifiers.linear import Linear
from featsieve.datasets.dataset import Reading
from featsieve.datasets.targets import typed_labels
from featsieve.errors import InputError, needing_packages
from featsieve.learning.plain_rows import for_scipy
from featsieve.learning.weighting import TermWeighting
from featsieve.model.answers import Answers
from featsieve.model.calibration import Calibration
from featsieve.model.drift import Profile
from featsieve.model.evidence import Evidence, NoEvidenceWarning
from featsieve.model.explanations import Reason
from featsieve.model.inputs import Columns, Terms
from featsieve.model.pipeline import Pipeline

if TYPE_CHECKING:
    from featsieve.model.scoring import Evaluation

_LIGHT_PRODUCTS = 20_000


class Predictions(NamedTuple):
    labels: np.ndarray
    scores: np.ndarray
    """With two classes, how much the positive one is preferred. With more, the winner's score."""
    reasons: list[list[Reason]]
    """For each row, the features that spoke most for its label, if they were asked for."""


@dataclass(frozen=True, repr=False)
class Model:
    """A trained classifier of texts or of table rows, as `featsieve.load_model` returns it.

    It never changes, so threads can share it.

    Attributes
    ----------
    features : list of str
        The terms or columns that it reads.
    classes : list of str
        The classes' names, sorted: as numbers if all are numbers.
    classes_ : ndarray of shape (n_classes,)
        The same classes as `predict` gives them: integers, floats or booleans if the labels were.
    positive : str or None
        Of two classes, the one that a higher score speaks for.
    threshold : float or None
        A row is positive if its score is above this. None leaves it to the classifier.
    about : dict
        The selector, the classifier and the score to expect.

    Examples
    --------
    >>> from featsieve import load_model
    >>> model = load_model("tests/model/format_2/text_svm")
    >>> model.predict(["足球，比赛，冠军", "银行，市场，价格"]).tolist()
    ['体育', '经济']
    """

    inputs: Terms | Columns
    pipeline: Pipeline
    classes: list[str]
    positive: str | None
    threshold: float | None
    reading: dict[str, Any]
    """The layout of the training files."""
    reader_keys: dict[str, Any]
    about: dict[str, Any]
    calibration: Calibration | None = None
    profile: Profile | None = None
    """Models of format 1 have neither."""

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
            One of `classes_` for each row, in order. A `NoEvidenceWarning` counts the rows that had
            nothing that the model knows.

        Examples
        --------
        >>> from featsieve import load_model
        >>> model = load_model("tests/model/format_2/text_svm")
        >>> model.predict(["足球，比赛，冠军", "足球，银行"], min_confidence=0.9).tolist()
        ['体育', None]
        """
        self.check_confidence(min_confidence)
        labels = [self.classes_[:0]]
        for batch in self.answers(data):
            found = self.classes_[batch.codes]
            if min_confidence:
                found = found.astype(object)
                found[batch.confidence < min_confidence] = None
            labels.append(found)
        return np.concatenate(labels)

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
            If the model was exported by featsieve 0.1, which stored no calibration.

        Examples
        --------
        >>> from featsieve import load_model
        >>> model = load_model("tests/model/format_2/text_svm")
        >>> model.classes
        ['=艺术', '体育', '经济']
        >>> model.predict_proba(["足球，比赛，冠军"]).round(1).tolist()
        [[0.0, 0.9, 0.0]]
        """
        self.check_calibrated()
        return np.concatenate(
            [np.zeros((0, len(self.classes))), *(each.probabilities for each in self.answers(data))]
        )

    def score(self, data: Any, labels: Any = None, **keys: Any) -> "Evaluation":
        """Measure the model on new labelled rows, and see what has drifted since training.

        Parameters
        ----------
        data : Path, or as for `predict`
            A labelled table file, or a folder or archive with a folder for each class. A `str` is a path
            too, unless `labels` is a list.
        labels : array-like of shape (n_rows,), or str, optional
            Each row's class, or the column that holds it. By default the column that did in training.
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
        from featsieve.model.scoring import evaluate

        with needing_packages():
            return evaluate(self, labelled_batches(self, data, labels, keys))

    def explain(self, data: Any, top: int = 5) -> list[list[Reason]]:
        """Find the features that spoke most for each row's label against the runner-up.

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
        codes, scores, reasons = [np.zeros(0, dtype=np.intp)], [np.zeros(0)], []
        for batch in self.answers(data):
            codes.append(batch.codes)
            scores.append(batch.scores)
            reasons += batch.reasons(explain_top) if explain_top > 0 else []
        return Predictions(self.classes_[np.concatenate(codes)], np.concatenate(scores), reasons)

    def answers(self, data: Any, evidence: Evidence | None = None) -> Iterator[Answers]:
        """What every other method is made from, a batch of rows at a time."""
        counted = evidence or Evidence()
        with needing_packages():
            for x in self.inputs.batches(data, self.layout, counted):
                yield Answers(self, self.pipeline.decide(x if self._is_light(x) else for_scipy(x)), x)
        if not evidence:
            counted.check(self.missing_shares)
            for note in counted.notes():
                warnings.warn(note, NoEvidenceWarning, stacklevel=3)

    def _is_light(self, x: Any) -> bool:
        """Whether NumPy alone labels these rows about as fast as SciPy would."""
        transform, classifier = self.pipeline.transform, self.pipeline.classifier
        is_linear = isinstance(transform, TermWeighting) and isinstance(classifier, Linear)
        return is_linear and x.nnz * len(self.classes) <= _LIGHT_PRODUCTS

    def check_calibrated(self) -> None:
        if not self.calibration:
            raise InputError(
                "this model is in format 1, which holds no probabilities. "
                "Export it again: rerun its study with this version of featsieve."
            )

    def check_confidence(self, least: float) -> None:
        if not 0 <= least <= 1:
            raise InputError(
                f"the minimum confidence is a probability from 0 to 1, such as 0.9, not {least:g}."
            )
        if least:
            self.check_calibrated()

    @property
    def features(self) -> list[str]:
        """The terms or columns that it reads."""
        return list(self.inputs.names)

    @property
    def missing_shares(self) -> dict[str, float]:
        """Each column's share of empty cells in training. Models before format 4 did not record it."""
        return self.about.get("missing_shares", {})

    @cached_property
    def classes_(self) -> np.ndarray:
        kind = self.layout.label_type
        return np.array(typed_labels(self.classes, kind), dtype=object if kind == "text" else None)

    @cached_property
    def layout(self) -> Reading:
        return Reading.model_validate(self.reading)

    def __repr__(self) -> str:
        return f"<Model: {len(self.inputs.names):,} features, {len(self.classes)} classes>"
