"""From term counts, or from a table with no missing cell, to a preference for each class."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.evaluation.classifiers import preferences
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.classifiers import Classifier, Neighbours
from featsieve.selectors.selection import Projection

Transform = TermWeighting | TableEncoding | Projection


@dataclass(frozen=True)
class Pipeline:
    transform: Transform
    classifier: Classifier

    def preferences(self, x: Any) -> np.ndarray:
        """Rows x classes; the highest wins."""
        cosine = isinstance(self.classifier, Neighbours) and self.classifier.is_cosine
        return preferences(self.classifier, encode(self.transform, x, cosine))


def encode(transform: Transform, x: Any, cosine: bool) -> Any:
    """A cosine search takes rows of any length. Scaling them first would round its ties differently."""
    return transform.scale(x) if cosine and isinstance(transform, TermWeighting) else transform.apply(x)
