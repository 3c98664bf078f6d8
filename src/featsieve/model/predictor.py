"""A model that labels new texts or rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from featsieve.datasets.dataset import Reading
from featsieve.evaluation.classifiers import decisions
from featsieve.model.explanations import Reason, explain
from featsieve.model.inputs import Columns, Terms
from featsieve.model.pipeline import Pipeline


class Predictions(NamedTuple):
    labels: np.ndarray
    scores: np.ndarray
    """With two classes, how much the positive one is preferred. With more, the winner's score."""
    reasons: list[list[Reason]]
    """For each row, the features that spoke most for its label, if they were asked for."""


@dataclass(frozen=True, repr=False)
class Model:
    """Takes texts (a list, any iterable, or a DataFrame with the training columns) or a table."""

    inputs: Terms | Columns
    pipeline: Pipeline
    classes: list[str]
    positive: str | None
    threshold: float | None
    """A row is positive if its score is above this. None leaves it to the classifier."""
    reading: dict[str, Any]
    """The layout of the training files."""
    reader_keys: dict[str, Any]
    about: dict[str, Any]
    """The selector, the classifier and the score to expect."""

    def predict(self, data: Any) -> np.ndarray:
        """A label for each text or row, in order."""
        return self.decide(data).labels

    def explain(self, data: Any, top: int = 5) -> list[list[Reason]]:
        """For each text or row, the features that spoke most for its label against the runner-up."""
        return self.decide(data, top).reasons

    def decide(self, data: Any, explain_top: int = 0) -> Predictions:
        """Labels, scores and, with `explain_top`, that many reasons for each."""
        codes, scores, reasons = [np.zeros(0, dtype=np.intp)], [np.zeros(0)], []
        for x in self.inputs.batches(data, self.layout):
            preferences = self.pipeline.preferences(x)
            predicted, score = self.verdicts(preferences)
            codes.append(predicted)
            scores.append(score)
            if explain_top > 0:
                reasons += explain(self.pipeline, self.inputs, x, preferences, predicted, explain_top)
        labels = np.array(self.classes, dtype=object)[np.concatenate(codes)]
        return Predictions(labels, np.concatenate(scores), reasons)

    def verdicts(self, preferences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Class codes and scores, from the classifier's preferences."""
        predicted, score = decisions(preferences)
        if self.positive is None:
            return predicted, score
        positive = self.classes.index(self.positive)
        score = score if positive else 0.0 - score
        if self.threshold is not None:
            predicted = np.where(score > self.threshold, positive, 1 - positive)
        return predicted, score

    @property
    def features(self) -> list[str]:
        """The terms or columns that it reads."""
        return list(self.inputs.names)

    @cached_property
    def layout(self) -> Reading:
        return Reading.model_validate(self.reading)

    def __repr__(self) -> str:
        return f"<Model: {len(self.inputs.names):,} features, {len(self.classes)} classes>"
