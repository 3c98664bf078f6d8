"""Methods that rank by a linear model's weights, or by what the columns add to boosted trees."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from featsieve.selectors.registry.method import (
    STANDARDISED,
    BelowOne,
    Method,
    Option,
    Positive,
    TwoOrMore,
    family,
)
from featsieve.target.forms import ANY_TARGET

linear = family("model-based", view="tfidf")
MAX_ROWS = Option(
    TwoOrMore | None, 10_000, "With more rows, it samples the largest classes down to this total."
)
AND_LABELS = ("classes", "labels")
by_trees = family(
    "model-based", targets=AND_LABELS, adapted={"number": STANDARDISED}, kinds=("table",), any_categories=True
)

METHODS: list[Method] = [
    linear(
        "l1",
        "An L1-penalised linear SVM (for a number, the lasso), weakened until k weights are not zero.",
        "model_based.l1",
        adapted={"number": "model_based.lasso:linear_l1"},
        sizing="per_k",
    ),
    linear(
        "lasso",
        "L1-penalised logistic or linear regression, with the penalty chosen by cross-validation.",
        "model_based.lasso:logistic_lasso",
        adapted={"number": "model_based.lasso:linear_lasso"},
        sizing="per_k",
        options={
            "rule": Option(
                Literal["1se", "min"],
                "1se",
                "min is the least inner error; 1se allows a standard error more.",
            ),
            "folds": Option(TwoOrMore, 10, "Inner folds of the training rows."),
            "own_size": Option(bool, True, "False weakens the penalty until k features have a weight."),
            "max_rows": Option(
                TwoOrMore | None, 50_000, "With more rows, own_size works on a stratified sample."
            ),
        },
    ),
    linear(
        "rfe",
        "Recursive elimination of the features with the smallest weights in a linear SVM, or in ridge.",
        "model_based.rfe",
        targets=AND_LABELS,
        adapted={"number": "model_based.rfe:ridge_rfe"},
        options={
            "step": Option(BelowOne, 0.2, "The share dropped in a round; at least one."),
            "c": Option(Positive, 1.0, "The SVM's C, and on text ridge's."),
            "balanced": Option(bool, False, "Weight each class by the inverse of its size."),
        },
        pool=8000,
    ),
    linear(
        "sieve",
        "Adds the features that mend the errors of a linear SVM or of ridge, guided by a model on all.",
        "model_based.sieve",
        targets=AND_LABELS,
        adapted={"number": "model_based.ridge_sieve:sieve"},
        sizing="prefix",
        options={
            "c": Option(
                Positive, 0.01, "The SVM's C, and on text ridge's. Less is nearer to a filter.", on_text=0.2
            ),
            "max_columns": Option(
                PositiveInt | None,
                8000,
                "It searches this many, the best by an SVM on all terms (a table: by ig). The rest follow.",
            ),
        },
    ),
    family("model-based", targets=ANY_TARGET, kinds=("table",), any_categories=True)(
        "related",
        "Keeps the columns that do better than shuffled ones: alone, adjusted, by a curve or in a pair.",
        "related",
        options={"own_size": Option(bool, True, "Keep the columns that pass; false ranks them all.")},
    ),
    by_trees(
        "tree_rfe",
        "Recursive elimination of the columns that add least to boosted trees. It sees interactions.",
        "trees.importance",
        options={
            "effort": Option(Positive, 1.0, "More grows more trees, for a steadier ranking."),
            "max_rows": MAX_ROWS,
        },
    ),
    by_trees(
        "boruta",
        "Keeps every column that adds more to boosted trees than shuffled copies of the columns do.",
        "trees.boruta",
        slow=True,
        options={
            "alpha": Option(
                Annotated[float, Field(gt=0, lt=0.5)], 0.05, "The level of the tests that confirm or reject."
            ),
            "max_trials": Option(
                PositiveInt, 40, "Columns still open after this many trials stay undecided."
            ),
            "own_size": Option(bool, True, "Keep the confirmed columns; false ranks them all."),
            "max_rows": MAX_ROWS,
        },
    ),
]
