"""Reducts, components and genetic searches, with the papers' combinations of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from featsieve.selectors.registry.method import BY_RANGES, Method, Option, among, family
from featsieve.selectors.registry.options import (
    BINS,
    CFS,
    FD,
    FOLDS,
    MAX_ROWS,
    MI_TARGET,
    Binning,
    Positive,
    Ratio,
    Share,
    TwoOrMore,
)
from featsieve.target.forms import ANY_TARGET

FD_POOL = *FD, Option("pool_size", PositiveInt | None, None, "The top terms by fd, not those that pass.")
FRACTAL_POOL = 300
MAX_COLUMNS = Option(
    "max_columns",
    PositiveInt | None,
    200,
    "With more columns, only this many of the best are searched. On text the pool does this.",
    on_text=None,
)
MAX_PAIRS = Option("max_pairs", NonNegativeInt, 200_000, "With more pairs of rows, it uses no matrix.")
FRACTAL = (
    Option("own_size", bool, True, "Keep ⌊D2⌋ + 1 features; false ranks them all.", on_text=False),
    Option("include_label", bool, False, "Count the class among the coordinates."),
    replace(MAX_ROWS, default=10_000),
)
COMPONENTS = (
    Option("standardise", bool, True, "Scale a table's numeric columns to variance 1; false only centres."),
    Option("max_components", PositiveInt, 1000, "The most components computed, whatever k is.", on_text=300),
    Option("max_terms", PositiveInt | None, 20_000, "On text, only this many commonest terms are read."),
    replace(MAX_ROWS, default=None, on_text=50_000),
)
POPULATION = Option("population", TwoOrMore, 30, "Individuals in a generation.")
GENERATIONS = Option("generations", NonNegativeInt, 100, "Generations after the first, random one.")
CROSSOVER = Option("crossover", Share, 0.8, "The chance that a pair is crossed.")
BREEDING = POPULATION, GENERATIONS, CROSSOVER
CLASSIFIER = Option(
    "classifier",
    Literal["svm", "logistic", "auto"],
    "svm",
    "Whose accuracy is the fitness; auto is logistic on a small table, else svm. A number takes PLS.",
)
ACCURACY = (
    Option("c", Positive, 13.7, "The SVM's penalty C.", on_text=1.0),
    Option("sigma", Positive, 10.6, "The width σ of the SVM's Gaussian kernel. Text has a linear one."),
    FOLDS,
    MAX_ROWS,
    MAX_COLUMNS,
)


def _after_fd(options: Mapping[str, Any], method: str) -> dict[str, Any]:
    pool = {"method": "fd", **among(options, *FD)}
    then = {"method": method} | {key: options[key] for key in options if key not in among(options, *FD_POOL)}
    if method == "fractal":
        then |= {"tie_break": pool, "max_columns": options["pool_size"] or FRACTAL_POOL}
    return {"method": "chain", "pool": pool, "pool_size": options["pool_size"], "then": then}


def _g1_parts(options: Mapping[str, Any]) -> list[Any]:
    categories = {"max_categories": options.get("max_categories")}
    total_mi = {"method": "total_mi", "mi_target": options["mi_target"], **categories}
    criteria = [{"method": "relieff"}, {"method": "fisher", **categories}, total_mi]
    return [{"method": "fuse", "parts": criteria, "rule": "rank_weighted", "ratios": options["ratios"]}]


reduct = family("reducts and components", "reducts.{}", adapted=BY_RANGES, reconstructed=True)
components = family("reducts and components", "components", components=True, threaded=True, view="tfidf")
genetic = family("genetic", "genetic.methods", sizing="own", slow=True)
wrapper = partial(genetic, targets=("classes", "number"), threaded=True, view="tfidf", pool=200)
combination = family("the papers' combinations", reconstructed=True)

METHODS: list[Method] = [
    reduct(
        "rough_set",
        "A rough-set reduct: it tells the training rows apart, with no feature to spare.",
        Option(
            "discretise", Binning | None, None, "By default mdl, or equal_frequency if mdl cuts no column."
        ),
        BINS,
        MAX_PAIRS,
        sizing="own",
        pool=1000,
    ),
    reduct(
        "fractal",
        "Drops the features that change the data's fractal dimension least. It ignores the labels.",
        *FRACTAL,
        replace(MAX_COLUMNS, default=FRACTAL_POOL),
        Option(
            "tie_break", Any, None, "A selector whose worst goes first on ties.", on_text={"method": "ig"}
        ),
        parts=lambda options: [options["tie_break"]] if options["tie_break"] else [],
        part_options=("tie_break",),
        pool=FRACTAL_POOL,
    ),
    components(
        "pca",
        "Principal components; on text, the truncated SVD of TF-IDF.",
        Option("minor", bool, False, "Take the components of least variance first."),
        *COMPONENTS,
        targets=ANY_TARGET,
    ),
    components(
        "rgpca",
        "Principal components, major or minor, chosen by rough-set reduction and class separation.",
        Option("own_size", bool, False, "Keep only the reduct."),
        replace(BINS, default=3, help="Equal-frequency bins for each component."),
        *COMPONENTS,
        reconstructed=True,
    ),
    genetic(
        "cfs_ga",
        "A genetic search for the subset of highest CFS merit.",
        replace(POPULATION, default=20),
        replace(GENERATIONS, default=20),
        replace(CROSSOVER, default=0.6),
        Option("mutation", Share, 0.033, "The chance that a gene flips."),
        *CFS,
        replace(MAX_COLUMNS, default=1000),
        adapted=BY_RANGES,
        pool=1000,
    ),
    wrapper(
        "ga",
        "The simple genetic search for the subset on which an SVM is most accurate.",
        *BREEDING,
        Option("mutation", Share | None, None, "The chance that a gene flips; by default 1 / genes."),
        CLASSIFIER,
        *ACCURACY,
    ),
    wrapper(
        "ga_sensitivity",
        "A genetic search guided by each feature's effect, with adaptive mutation and annealing.",
        *BREEDING,
        Option("mutation", Share, 0.1, "P0: the first mutation rate."),
        Option("elite", Share, 0.4, "The share of the parents that is sure to mate."),
        Option("size_reward", Share, 0.00077, "a: the fitness earned by each dropped feature."),
        Option("stall_limit", NonNegativeInt, 5, "Generations without a gain before a loss may be accepted."),
        CLASSIFIER,
        *ACCURACY,
        reconstructed=True,
    ),
    wrapper(
        "varclus_ga",
        "Clusters the variables, then a genetic search within each cluster and among the winners.",
        Option("clusters", PositiveInt | None, 4, "Null splits until no second eigenvalue is above 1."),
        replace(POPULATION, default=20),
        replace(GENERATIONS, default=30),
        Option("mutation", Share, 0.1, "The chance that one gene of a child flips."),
        replace(CLASSIFIER, default="auto"),
        *ACCURACY,
    ),
    combination(
        "g1_fusion",
        "Fuses relieff, fisher and total_mi with G1 weights, and keeps the prefix that an SVM does best on.",
        Option("own_size", bool, True, "Keep the best prefix; false gives the plain ranking."),
        Option(
            "ratios",
            Annotated[list[Ratio], Field(min_length=2, max_length=2)] | None,
            None,
            "The weight of relieff over fisher's, and of fisher over total_mi's; by default 1.2.",
        ),
        MI_TARGET,
        Option("max_prefix", PositiveInt, 1000, "The longest prefix that is tried."),
        FOLDS,
        MAX_ROWS,
        code="wrapper",
        threaded=True,
        view="tfidf",
        parts=_g1_parts,
        part_options=("ratios", "mi_target"),
        pool=1000,
    ),
    combination(
        "fd_rough_set",
        "A rough-set reduct of the terms that pass feature distinguishability.",
        *FD_POOL,
        MAX_PAIRS,
        sizing="own",
        view="counts",
        recipe=lambda options: _after_fd(options, "rough_set"),
    ),
    combination(
        "fd_fractal",
        "Fractal-dimension reduction of the terms that pass feature distinguishability.",
        *FD_POOL,
        *FRACTAL,
        view="counts",
        recipe=lambda options: _after_fd(options, "fractal"),
    ),
]
