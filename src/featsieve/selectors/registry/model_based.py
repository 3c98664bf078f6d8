"""Methods that rank by a linear model's weights, by partial least squares, or by boosted trees."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import PositiveInt

from featsieve.selectors.registry.method import Method, Option, family
from featsieve.selectors.registry.options import FOLDS, MAX_ROWS, BelowOne, Level, Positive, TwoOrMore
from featsieve.target.forms import ANY_TARGET

linear = family("model-based", "model_based.{}", view="tfidf")
BALANCED_ROWS = replace(MAX_ROWS, default=10_000, help="Above this total, the largest classes are sampled.")
AND_LABELS = ("classes", "labels")
on_tables = family("model-based", "{}", kinds=("table",), any_categories=True)
by_trees = partial(on_tables, code="trees", targets=ANY_TARGET)
PLS_COMPONENTS = Option("max_components", PositiveInt, 10, "Inner folds choose up to this many components.")
PLS = PLS_COMPONENTS, FOLDS, replace(MAX_ROWS, default=10_000)
OWN_SIZE = Option("own_size", bool, True, "Keep the subset with the least inner error; false ranks all.")
spectra = family("spectra", "spectra", targets=("number",))
by_pls = partial(spectra, view="tfidf", pool=2000)

METHODS: list[Method] = [
    linear(
        "l1",
        "An L1-penalised linear SVM (for a number, the lasso), weakened until k weights are not zero.",
        adapted={"number": "model_based.lasso:with_k_weights"},
        sizing="per_k",
    ),
    linear(
        "lasso",
        "L1-penalised logistic or linear regression, with the penalty chosen by cross-validation.",
        Option(
            "rule",
            Literal["1se", "min"],
            "1se",
            "min is the least inner error; 1se allows a standard error more.",
        ),
        replace(FOLDS, default=10),
        Option("own_size", bool, True, "False weakens the penalty until k features have a weight."),
        replace(MAX_ROWS, default=50_000, help="With more rows, own_size works on a stratified sample."),
        targets=("classes", "number"),
        sizing="per_k",
    ),
    linear(
        "rfe",
        "Recursive elimination of the features with the smallest weights in a linear SVM, or in ridge.",
        Option("step", BelowOne, 0.2, "The share dropped in a round; at least one."),
        Option("c", Positive, 1.0, "The SVM's C, and on text ridge's."),
        Option("balanced", bool, False, "Weight each class by the inverse of its size."),
        targets=("classes", "labels", "number"),
        pool=8000,
    ),
    linear(
        "sieve",
        "Adds the features that mend the errors of a linear SVM or of ridge, guided by a model on all.",
        Option(
            "c", Positive, 0.01, "The SVM's C, and on text ridge's. Less is nearer to a filter.", on_text=0.2
        ),
        Option(
            "max_columns",
            PositiveInt | None,
            8000,
            "It searches this many, the best by an SVM on all terms (a table: by ig). The rest follow.",
        ),
        targets=AND_LABELS,
        adapted={"number": "model_based.ridge_sieve:sieve"},
        sizing="prefix",
    ),
    on_tables(
        "related",
        "Keeps the columns that do better than shuffled ones: alone, adjusted, by a curve or in a pair.",
        Option("own_size", bool, True, "Keep the columns that pass; false ranks them all."),
        targets=ANY_TARGET,
    ),
    by_trees(
        "tree_rfe",
        "Recursive elimination of the columns that add least to boosted trees. It sees interactions.",
        Option("effort", Positive, 1.0, "More grows more trees, for a steadier ranking."),
        BALANCED_ROWS,
    ),
    by_trees(
        "boruta",
        "Keeps every column that adds more to boosted trees than shuffled copies of the columns do.",
        Option("alpha", Level, 0.05, "The level of the tests that confirm or reject."),
        Option("max_trials", PositiveInt, 40, "Columns still open after this many trials stay undecided."),
        Option("own_size", bool, True, "Keep the confirmed columns; false ranks them all."),
        BALANCED_ROWS,
        slow=True,
    ),
    by_pls(
        "cars",
        "Competitive adaptive reweighted sampling: features with large PLS coefficients survive each round.",
        Option("rounds", TwoOrMore, 50, "Rounds of sampling."),
        OWN_SIZE,
        *PLS,
    ),
    spectra(
        "spa",
        "Successive projections: a chain of columns, each of which overlaps least with those before it.",
        OWN_SIZE,
        Option("max_starts", PositiveInt, 1000, "With more columns, this many evenly spaced ones start."),
        MAX_ROWS,
        kinds=("table",),
        sizing="per_k",
    ),
    by_pls(
        "uve",
        "Uninformative variable elimination: how steady a PLS coefficient is over random subsets of rows.",
        Option("fits", TwoOrMore, 100, "Subsets of the rows."),
        *PLS,
    ),
    by_pls("vip", "Variable importance in projection: a feature's share of the PLS components.", *PLS),
]
