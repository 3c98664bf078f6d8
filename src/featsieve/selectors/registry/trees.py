"""Methods that rank the columns of a table by what they add to boosted trees."""

from typing import Annotated

from pydantic import Field, PositiveInt

from featsieve.selectors.registry.method import STANDARDISED, Method, Option, Positive, TwoOrMore, family

MAX_ROWS = Option(
    TwoOrMore | None, 10_000, "With more rows, it samples the largest classes down to this total."
)

by_trees = family("model-based", adapted={"number": STANDARDISED}, kinds=("table",), any_categories=True)

METHODS: list[Method] = [
    by_trees(
        "tree_rfe",
        "Recursive elimination of the columns that add least to boosted trees. It sees interactions.",
        "trees.elimination",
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
