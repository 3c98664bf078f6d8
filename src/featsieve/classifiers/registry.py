"""Every built-in classifier and regressor, as plain data. Importing this loads no numeric library."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from featsieve.target.forms import ANY_TARGET, FORMS, TargetKind


@dataclass(frozen=True)
class ClassifierEntry:
    """A classifier: the function `fit(training, **options)` in the module of the same name."""

    name: str
    options: str
    """The names of its options, separated by spaces."""
    stored_types: str = ""
    """Likewise the dataclasses that `fit` returns, as a model file names them: in snake case."""
    max_rows: int | None = None
    """By default it is fitted to a sample of this many rows, because its cost is quadratic."""
    takes_raw_cells: bool = False
    """It takes a table's missing cells and category codes as they are, with no filling or scaling."""
    flags_missing: bool = False
    """Beside a table's filled cells, it gets 0/1 columns that say which were missing."""
    draws_columns: bool = False
    """It draws columns at random by position, so it gets terms in the data's order, not by rank."""
    rounding_option: str = ""
    """The option, if any, with which it rounds its weights. Its input then needs only single precision."""
    minutes_per_gb: int = 60
    """A generous time for one fit, to ask a cluster for."""
    kinds: tuple[str, ...] = ("counts", "table")
    """The kinds of data that it takes."""
    targets: tuple[TargetKind, ...] = ("classes",)
    """Entries may share a name if they take different targets."""
    family: str = ""
    """A module that it shares with others, in which its function is `fit_<name>`."""

    @property
    def module(self) -> str:
        """It is in the package `classifiers` or `regressors`, by its first target."""
        return f"featsieve.{FORMS[self.targets[0]].learner}s.{self.family or self.name}"


_classifier = partial(ClassifierEntry, targets=("classes", "labels"))
"""Several labels go to the module's `fit_labels` if it has one, and else to `fit` one at a time."""

ENTRIES = [
    _classifier(
        "svm",
        "C class_weight bayes compact dual fit_intercept intercept_scaling loss max_iter multi_class "
        "penalty tol",
        "linear compact_linear",
        rounding_option="compact",
        flags_missing=True,
        minutes_per_gb=6,
    ),
    _classifier("svm_rbf", "C gamma class_weight tol max_iter", "kernel_svm", max_rows=20_000),
    _classifier("nb", "alpha fit_prior var_smoothing", "multinomial_bayes gaussian_bayes", minutes_per_gb=1),
    ClassifierEntry("knn", "n_neighbors metric weights", "neighbours", max_rows=100_000, minutes_per_gb=5),
    _classifier("logistic", "C class_weight fit_intercept l1_ratio max_iter solver tol", flags_missing=True),
    _classifier(
        "forest",
        "n_estimators criterion max_depth min_samples_split min_samples_leaf max_features max_leaf_nodes "
        "bootstrap max_samples class_weight",
        "forest",
        draws_columns=True,
    ),
    _classifier(
        "boosting",
        "n_estimators learning_rate num_leaves max_depth min_child_samples colsample_bytree "
        "feature_fraction_bynode subsample reg_lambda max_bin extra_trees class_weight blend",
        "boosted_trees blended_trees",
        takes_raw_cells=True,
        draws_columns=True,
    ),
]
_CLASSIFIER = {each.name: each for each in ENTRIES}
_regressor = partial(ClassifierEntry, targets=("number",))
_linear = partial(_regressor, family="linear")


def _for_a_number(name: str, not_taken: str, **changes: Any) -> ClassifierEntry:
    """The regressor that has a classifier's name, and its options but for some."""
    options = [each for each in _CLASSIFIER[name].options.split() if each not in not_taken.split()]
    return replace(_CLASSIFIER[name], options=" ".join(options), targets=("number",), **changes)


ENTRIES += [
    _regressor("blend", "kernel", "blend", takes_raw_cells=True, kinds=("table",)),
    _linear("ridge", "alpha adaptive", "linear_regressor", flags_missing=True, minutes_per_gb=6),
    _linear("lasso", "alpha l1_ratio max_iter tol", flags_missing=True),
    _linear("pls", "n_components", minutes_per_gb=6),
    _regressor("svr", "C gamma epsilon tol max_iter", "kernel_sum", max_rows=10_000),
    _for_a_number("knn", "", stored_types="neighbour_mean"),
    _for_a_number("forest", "class_weight", stored_types="forest_mean", family="trees"),
    _for_a_number("boosting", "class_weight blend", stored_types="tree_sum", family="trees"),
    ClassifierEntry("blend", "", "label_blend", max_rows=20_000, kinds=("table",), targets=("labels",)),
]
LEARNERS = {kind: {each.name: each for each in ENTRIES if kind in each.targets} for kind in FORMS}
"""The entries that take each kind of target, by name."""

EACH_LABEL = ClassifierEntry("each_label", "", "each_label")
"""No study names it. It holds another classifier's fits to several labels."""

USERS_OWN = ClassifierEntry("custom", "", draws_columns=True, targets=ANY_TARGET)
"""Stands for any `module:name` that a study gives. It is compared, and cannot be exported."""
