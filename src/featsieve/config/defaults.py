"""The selectors and the classifiers of a study that names none."""

from typing import Any

from featsieve.target.forms import FORMS, TargetKind

_RELATED_ONLY = [
    *(
        {"name": name, "method": "chain", "pool": {"method": "related"}, "then": name}
        for name in ("tree_rfe", "sieve")
    ),
    {"name": "related", "max_features": 100},  # all that pass, which on a narrow table may exceed every k
]
DEFAULT_SELECTORS: dict[TargetKind, dict[str, list[Any]]] = {
    "classes": {"text": ["chi", "sieve"], "table": _RELATED_ONLY},
    "number": {"text": ["correlation", "sieve"], "table": _RELATED_ONLY},
    "labels": {"text": ["chi", "sieve"], "table": ["ig", "sieve"]},
}
DEFAULT_REGRESSORS: dict[str, list[dict[str, Any]]] = {
    # The study's folds choose the penalty. Inner folds would favour a weak one, as they also chose the terms.
    "text": [
        {"name": "ridge", "adaptive": True, "alpha": 1},
        {"name": "strong_ridge", "method": "ridge", "adaptive": True, "alpha": 3},
    ],
    "table": [{"name": "blend"}],
}
BASELINES = ("all", "random")


def default_learners(
    kind: str, target: TargetKind, metric: str, has_few_labels: bool = False
) -> list[dict[str, Any]]:
    """Those of a study that names none. Small classes are weighted as far as the metric rewards it."""
    if FORMS[target].learner == "regressor":
        return DEFAULT_REGRESSORS[kind]
    if target == "labels":  # their thresholds do the work of weights, which overfit a rare label
        return [{"name": "svm", "C": "auto", "compact": True} if kind == "text" else {"name": "blend"}]
    by_metric = {"accuracy": None, "balanced_accuracy": "balanced", "macro_recall": "balanced"}
    class_weight = by_metric.get(metric, "balanced" if has_few_labels else "sqrt")
    if kind == "text":
        svm = {"name": "svm", "C": "auto", "class_weight": class_weight, "bayes": "auto", "compact": True}
        # Among few texts most terms are rare, so IDF cannot tell those that matter from the others.
        return [svm | {"weighting": "tf_bdc"} if has_few_labels else svm]
    return [
        {"name": "boosting", "class_weight": class_weight, "blend": True},
        {"name": "logistic", "C": "auto", "class_weight": class_weight},
    ]
