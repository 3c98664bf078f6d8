"""The options and the types that several families share."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from featsieve.selectors.registry.method import Option

Share = Annotated[float, Field(ge=0, le=1)]
BelowOne = Annotated[float, Field(ge=0, lt=1)]
Level = Annotated[float, Field(gt=0, lt=0.5)]
Majority = Annotated[float, Field(gt=0.5, le=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Ratio = Annotated[float, Field(ge=1, allow_inf_nan=False)]
TwoOrMore = Annotated[int, Field(ge=2)]
Combine = Literal["max", "avg", "sum", "round_robin"]
Fusion = Literal["rank_mean", "rank_weighted", "score_mean", "vote", "intersection"]
Binning = Literal["equal_width", "equal_frequency", "mdl"]

COMBINE = Option("combine", Combine, "max", "How the scores for each class or label become one ranking.")
BINS = Option("bins", Annotated[int, Field(ge=2, le=256)], 10, "Bins for each numeric column of a table.")
DISCRETISE = Option("discretise", Binning, "equal_width", "How to bin a table's numeric columns.")
MI_TARGET = Option("mi_target", Literal["features", "class"], "features", "What the information is about.")
FOLDS = Option("folds", TwoOrMore, 5, "Inner folds of the training rows.")
MAX_ROWS = Option("max_rows", TwoOrMore | None, 1000, "With more rows, it works on a stratified sample.")
CFS = (
    Option("locally_predictive", bool, False, "Add what says more of the class than of any chosen feature."),
    Option("zero_as_one", bool, True, "Count two independent features as fully redundant, as Weka does."),
)
FD = (
    Option("min_count", PositiveInt, 3, "n: a document counts if it holds the term this often."),
    Option("threshold", NonNegativeFloat, 0.09, "ω: as a chain's pool, it keeps the terms that reach this."),
)
