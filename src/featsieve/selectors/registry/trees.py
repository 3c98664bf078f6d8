"""Methods that rank the columns of a table by what they add to boosted trees."""

from typing import Annotated

from pydantic import Field, PositiveInt

from featsieve.selectors.registry.method import STANDARDISED, Method, Option
from featsieve.selectors.registry.searches import Positive, TwoOrMore

MAX_ROWS = Option(
    TwoOrMore | None, 10_000, "With more rows, it samples the largest classes down to this total."
)

METHODS: list[Method] = [
    Method(
        "tree_rfe",
        "model-based",
        "Recursive elimination of the columns that add least to boosted trees. It sees interactions.",
        function="trees.elimination:tree_rfe",
        adapted={"number": STANDARDISED},
        kinds=("table",),
        any_categories=True,
        options={
            "effort": Option(Positive, 1.0, "More grows more trees, for a steadier ranking."),
            "max_rows": MAX_ROWS,
        },
    ),
    Method(
        "boruta",
        "model-based",
        "Keeps every column that adds more to boosted trees than shuffled copies of the columns do.",
        function="trees.boruta:boruta",
        adapted={"number": STANDARDISED},
        kinds=("table",),
        any_categories=True,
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
