"""Reducts, components and genetic searches, with the papers' combinations of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from featsieve.selectors.registry.combinations import Ratio
from featsieve.selectors.registry.filters import BINS, FD, MI_TARGET
from featsieve.selectors.registry.method import BY_RANGES, Method, Option, Positive, Share, TwoOrMore, family
from featsieve.selectors.registry.multivariate import BINNING, ZERO_AS_ONE
from featsieve.target.forms import ANY_TARGET

FD_POOL = {
    **FD,
    "pool_size": Option(PositiveInt | None, None, "The top terms by fd, in place of the threshold."),
}
FRACTAL_POOL = 300


def _max_columns(default: int) -> Option:
    help = "With more columns, only this many of the best are searched. On text the pool does this."
    return Option(PositiveInt | None, default, help, on_text=None)


def _max_rows(default: int | None, on_text: Any = ...) -> Option:
    return Option(TwoOrMore | None, default, "With more rows, it works on a stratified sample.", on_text)


def _evolution(population: int, generations: int) -> dict[str, Option]:
    return {
        "population": Option(TwoOrMore, population, "Individuals in a generation."),
        "generations": Option(NonNegativeInt, generations, "Generations after the first, random one."),
    }


ROUGH_SET = {
    **BINNING,
    "discretise": Option(
        BINNING["discretise"].type | None, None, "By default mdl, or equal_frequency if mdl cuts no column."
    ),
    "max_pairs": Option(NonNegativeInt, 200_000, "With more pairs of rows, the matrix-free form runs."),
}
FRACTAL = {
    "own_size": Option(bool, True, "Keep ⌊D2⌋ + 1 features; false ranks them all.", on_text=False),
    "include_label": Option(bool, False, "Count the class among the coordinates."),
    "max_rows": _max_rows(10_000),
}
COMPONENTS = {
    "standardise": Option(bool, True, "Scale a table's numeric columns to variance 1; false only centres."),
    "max_components": Option(PositiveInt, 1000, "The most components computed, whatever k is.", on_text=300),
    "max_terms": Option(
        PositiveInt | None, 20_000, "On text, only this many of the commonest terms are read."
    ),
    "max_rows": _max_rows(None, on_text=50_000),
}
VALIDATION = {"folds": Option(TwoOrMore, 5, "Inner folds of the training rows."), "max_rows": _max_rows(1000)}
ACCURACY = {
    "classifier": Option(
        Literal["svm", "logistic", "auto"],
        "svm",
        "Whose accuracy is the fitness; auto is logistic on a small table, else svm. A number takes PLS.",
    ),
    "c": Option(Positive, 13.7, "The SVM's penalty C.", on_text=1.0),
    "sigma": Option(
        Positive, 10.6, "The width σ of the SVM's Gaussian kernel. On text the kernel is linear."
    ),
    **VALIDATION,
    "max_columns": _max_columns(200),
}
CROSSOVER = Option(Share, 0.8, "The chance that a pair is crossed.")


def _after_fd(options: Mapping[str, Any], then: dict[str, Any]) -> dict[str, Any]:
    then |= {key: value for key, value in options.items() if key not in FD_POOL}
    return {"method": "chain", "pool": _fd(options), "pool_size": options["pool_size"], "then": then}


def _fd(options: Mapping[str, Any]) -> dict[str, Any]:
    return {"method": "fd", **{key: options[key] for key in FD}}


def _fd_fractal(options: Mapping[str, Any]) -> dict[str, Any]:
    max_columns = options["pool_size"] or FRACTAL_POOL
    return _after_fd(options, {"method": "fractal", "tie_break": _fd(options), "max_columns": max_columns})


def _g1_parts(options: Mapping[str, Any]) -> list[Any]:
    categories = {"max_categories": options.get("max_categories")}
    total_mi = {"method": "total_mi", "mi_target": options["mi_target"], **categories}
    criteria = [{"method": "relieff"}, {"method": "fisher", **categories}, total_mi]
    return [{"method": "fuse", "parts": criteria, "rule": "rank_weighted", "ratios": options["ratios"]}]


reduct = family("reducts and components", adapted=BY_RANGES, reconstructed=True)
components = family("reducts and components", components=True, threaded=True, view="tfidf")
genetic = family("genetic", sizing="own", slow=True)
wrapper = family(
    "genetic", targets=("classes", "number"), sizing="own", slow=True, threaded=True, view="tfidf", pool=200
)
combination = family("the papers' combinations", reconstructed=True)

METHODS: list[Method] = [
    reduct(
        "rough_set",
        "A rough-set reduct: it tells the training rows apart, with no feature to spare.",
        "reducts.rough_set",
        sizing="own",
        options=ROUGH_SET,
        pool=1000,
    ),
    reduct(
        "fractal",
        "Drops the features that change the data's fractal dimension least. It ignores the labels.",
        "reducts.fractal",
        options={
            **FRACTAL,
            "max_columns": _max_columns(FRACTAL_POOL),
            "tie_break": Option(
                Any, None, "A selector whose worst feature goes first on ties.", on_text={"method": "ig"}
            ),
        },
        parts=lambda options: [options["tie_break"]] if options["tie_break"] else [],
        part_options=("tie_break",),
        pool=FRACTAL_POOL,
    ),
    components(
        "pca",
        "Principal components; on text, the truncated SVD of TF-IDF.",
        "components",
        targets=ANY_TARGET,
        options={"minor": Option(bool, False, "Take the components of least variance first."), **COMPONENTS},
    ),
    components(
        "rgpca",
        "Principal components, major or minor, chosen by rough-set reduction and class separation.",
        "components",
        options={
            "own_size": Option(bool, False, "Keep only the reduct."),
            "bins": replace(BINS, default=3, help="Equal-frequency bins for each component."),
            **COMPONENTS,
        },
        reconstructed=True,
    ),
    genetic(
        "cfs_ga",
        "A genetic search for the subset of highest CFS merit.",
        "genetic.methods",
        adapted=BY_RANGES,
        options={
            **_evolution(20, 20),
            "crossover": replace(CROSSOVER, default=0.6),
            "mutation": Option(Share, 0.033, "The chance that a gene flips."),
            "zero_as_one": ZERO_AS_ONE,
            "locally_predictive": Option(bool, False, "Afterwards add locally predictive features."),
            "max_columns": _max_columns(1000),
        },
        pool=1000,
    ),
    wrapper(
        "ga",
        "The simple genetic search for the subset on which an SVM is most accurate.",
        "genetic.methods",
        options={
            **_evolution(30, 100),
            "crossover": CROSSOVER,
            "mutation": Option(Share | None, None, "The chance that a gene flips; by default 1 / genes."),
            **ACCURACY,
        },
    ),
    wrapper(
        "ga_sensitivity",
        "A genetic search guided by each feature's effect, with adaptive mutation and annealing.",
        "genetic.methods",
        options={
            **_evolution(30, 100),
            "crossover": CROSSOVER,
            "mutation": Option(Share, 0.1, "P0: the first mutation rate."),
            "elite": Option(Share, 0.4, "The share of the parents that is sure to mate."),
            "size_reward": Option(Share, 0.00077, "a: the fitness earned by each dropped feature."),
            "stall_limit": Option(
                NonNegativeInt, 5, "Generations without a gain before a loss may be accepted."
            ),
            **ACCURACY,
        },
        reconstructed=True,
    ),
    wrapper(
        "varclus_ga",
        "Clusters the variables, then a genetic search within each cluster and among the winners.",
        "genetic.methods",
        options={
            "clusters": Option(PositiveInt | None, 4, "Null splits until no second eigenvalue is above 1."),
            **_evolution(20, 30),
            "mutation": Option(Share, 0.1, "The chance that one gene of a child flips."),
            **ACCURACY,
            "classifier": replace(ACCURACY["classifier"], default="auto"),
        },
    ),
    combination(
        "g1_fusion",
        "Fuses relieff, fisher and total_mi with G1 weights, and keeps the prefix that an SVM does best on.",
        "wrapper",
        threaded=True,
        view="tfidf",
        options={
            "own_size": Option(bool, True, "Keep the best prefix; false gives the plain ranking."),
            "ratios": Option(
                Annotated[list[Ratio], Field(min_length=2, max_length=2)] | None,
                None,
                "The weight of relieff over fisher's, and of fisher over total_mi's; by default 1.2.",
            ),
            "mi_target": MI_TARGET,
            "max_prefix": Option(PositiveInt, 1000, "The longest prefix that is tried."),
            **VALIDATION,
        },
        parts=_g1_parts,
        part_options=("ratios", "mi_target"),
        pool=1000,
    ),
    combination(
        "fd_rough_set",
        "A rough-set reduct of the terms that pass feature distinguishability.",
        sizing="own",
        kinds=("counts",),
        view="counts",
        options={**FD_POOL, "max_pairs": ROUGH_SET["max_pairs"]},
        recipe=lambda options: _after_fd(options, {"method": "rough_set"}),
    ),
    combination(
        "fd_fractal",
        "Fractal-dimension reduction of the terms that pass feature distinguishability.",
        kinds=("counts",),
        view="counts",
        options={**FD_POOL, **FRACTAL},
        recipe=_fd_fractal,
    ),
]
