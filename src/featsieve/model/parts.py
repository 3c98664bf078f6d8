"""What a model is made of, and how it answers a batch of rows. `Model` adds the public methods."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.classifiers.linear import Linear
from featsieve.datasets.dataset import Reading
from featsieve.errors import needing_packages
from featsieve.learning.plain_rows import for_scipy
from featsieve.learning.weighting import TermWeighting
from featsieve.model.drift import Profile
from featsieve.model.evidence import Evidence, NoEvidenceWarning
from featsieve.model.heads import ClassHead, Head
from featsieve.model.inputs import Columns, Terms
from featsieve.model.intervals import Intervals
from featsieve.model.label_head import LabelHead
from featsieve.model.pipeline import Decisions, Pipeline
from featsieve.target.forms import TargetKind

HEADS: dict[TargetKind, type[Head]] = {"classes": ClassHead, "number": Intervals, "labels": LabelHead}
_LIGHT_PRODUCTS = 20_000

Batch = tuple[Any, Decisions]
"""Some rows' features, and the pipeline's own decisions. The head makes answers of those."""


@dataclass(frozen=True, repr=False)
class ModelParts:
    inputs: Terms | Columns
    pipeline: Pipeline
    head: Head
    reading: dict[str, Any]
    """The layout of the training files."""
    reader_keys: dict[str, Any]
    about: dict[str, Any]
    profile: Profile | None = None
    """Models of format 1 have none."""

    def batches(self, data: Any, evidence: Evidence | None = None) -> Iterator[Batch]:
        """Run the pipeline on raw input. Without `evidence` to count them in, it warns of unknown rows."""
        counted = evidence or Evidence()
        with needing_packages():
            for x in self.inputs.batches(data, self.layout, counted):
                yield x, self.pipeline.decide(x if self._is_light(x) else for_scipy(x))
        if not evidence:
            counted.check(self.missing_shares)
            for note in counted.notes():
                warnings.warn(note, NoEvidenceWarning, stacklevel=3)

    @cached_property
    def no_rows(self) -> Decisions:
        """With these the head gives the shape of an answer, or refuses, before any input is read."""
        return Decisions(self.head.target.parse([]), np.zeros((0, len(self.head.target.names) or 1)))

    @property
    def features(self) -> list[str]:
        """The terms or columns that it reads."""
        return list(self.inputs.names)

    @property
    def missing_shares(self) -> dict[str, float]:
        """Each column's share of empty cells in training. Models before format 4 did not record it."""
        return self.about.get("missing_shares", {})

    @cached_property
    def layout(self) -> Reading:
        return Reading.model_validate(self.reading)

    def _is_light(self, x: Any) -> bool:
        """Whether NumPy alone labels these rows about as fast as SciPy would."""
        transform, classifier = self.pipeline.transform, self.pipeline.classifier
        if not (isinstance(transform, TermWeighting) and isinstance(classifier, Linear)):
            return False
        return x.nnz * max(len(classifier.coef), 2) <= _LIGHT_PRODUCTS
