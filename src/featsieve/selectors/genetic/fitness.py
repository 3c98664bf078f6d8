"""The classifier's accuracy as a fitness, from the options that the genetic wrappers share."""

from functools import partial

from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.wrapper.validation import Score, Validation

MAX_LOGISTIC_WEIGHTS = 300
"""Past this, `auto` takes the SVM, whose cost hardly grows with the columns or the classes."""
FIXED_MODEL = {"number": "pls"}
"""The targets for which the option `classifier` has no say."""


class Accuracy:
    """The columns to search among, and the cross-validated accuracy of a subset of them."""

    def __init__(
        self,
        problem: Problem,
        *,
        classifier: str,
        c: float,
        sigma: float,
        folds: int,
        max_rows: int | None,
        max_columns: int | None,
    ) -> None:
        self.genes, notes = candidate_columns(problem, max_columns)
        self.validation = validation = Validation(problem, self.genes, folds, max_rows)
        classifier = FIXED_MODEL.get(problem.target.kind, classifier)
        n_weights = len(validation.owner) * problem.target.n_outputs(problem.y)
        small_table = problem.kind == "table" and n_weights <= MAX_LOGISTIC_WEIGHTS
        self.of: Score
        if classifier == "pls":
            self.of, model = validation.pls, "pls"
        elif classifier == "logistic" or (classifier == "auto" and small_table):
            self.of, model = validation.logistic, "logistic"
        else:
            self.of = partial(validation.svm, c=c, gamma=1 / (2 * sigma**2))
            model = "linear_svm" if validation.on_text else "gaussian_svm"
        self.notes = (*notes, *validation.notes, Note.of(f"fitness.{model}", folds=folds))
