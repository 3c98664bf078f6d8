"""Methods that weigh features against each other: neighbours and greedy criteria."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, PositiveInt

from featsieve.selectors.registry.method import BY_RANGES, Method, Option, among, family
from featsieve.selectors.registry.options import BINS, CFS, DISCRETISE, BelowOne

NEIGHBOURS = Option("n_neighbors", PositiveInt, 10, "Nearest rows of each class, or else of all rows.")
SAMPLES = Option("n_samples", PositiveInt | None, None, "Rows to visit: all up to 2,000, else 3 x 1,000.")
BINNING = DISCRETISE, BINS
UNSUPERVISED_BINNING = replace(DISCRETISE, type=Literal["equal_width", "equal_frequency"]), BINS

neighbours = family("neighbours", "relief.weights", threaded=True)
greedy = family("greedy", "greedy.criteria", adapted=BY_RANGES, sizing="prefix")
for_labels = family("greedy", "greedy.criteria", targets=("labels",), sizing="prefix")
combination = family("the papers' combinations", "greedy.criteria", sizing="prefix")

METHODS: list[Method] = [
    neighbours(
        "relieff",
        "Rewards a feature for differing in near rows where the target differs. For a number, RReliefF.",
        NEIGHBOURS,
        replace(SAMPLES, help="Rows to visit: all up to 20,000, else 4·10⁸/N of them and at least 1,000."),
        adapted=dict.fromkeys(("number", "labels"), "relief.weights:rrelieff"),
        any_categories=True,
    ),
    neighbours(
        "relieff_prob",
        "ReliefF on a term's relative frequency times the probability of the document's class.",
        NEIGHBOURS,
        SAMPLES,
        view="counts",
    ),
    greedy(
        "mrmr", "Information about the class, less the mean information shared with earlier picks.", *BINNING
    ),
    greedy(
        "mifs",
        "Information about the class, less β times all information shared with earlier picks.",
        Option("beta", Annotated[FiniteFloat, Field(ge=0)], 0.5, "β: the weight of redundancy."),
        *BINNING,
    ),
    greedy("jmi", "Joint information about the class, summed over pairs with earlier picks.", *BINNING),
    greedy(
        "cmim", "The least information about the class that is left, given any one earlier pick.", *BINNING
    ),
    for_labels(
        "d2f",
        "Information about the labels, less what earlier picks already say of each label.",
        *UNSUPERVISED_BINNING,
        slow=True,
    ),
    for_labels(
        "scls",
        "Information about the labels, scaled down by the share of a feature that earlier picks explain.",
        *UNSUPERVISED_BINNING,
    ),
    greedy(
        "mrdc",
        "rdc, less the correlations with earlier picks.",
        Option("combine", Literal["max", "avg", "sum"], "avg", "How the classes' rdc scores become one."),
        Option("signed", bool, False, "Subtract signed correlations, which rewards negative ones."),
        adapted={},
        view="counts",
        reconstructed=True,
    ),
    greedy(
        "cfs",
        "Correlation-based selection: adds features while the subset's merit rises.",
        *CFS,
        sizing="own",
        pool=2000,
    ),
    greedy(
        "fcbf",
        "Fast correlation-based filter. Drops a feature that is more like a better one than the class.",
        Option("threshold", BelowOne, 0.0, "δ: a feature's SU with the class must be above this."),
        code="greedy.merit",
        sizing="own",
        pool=2000,
    ),
    combination(
        "mrmr_relieff",
        "mRMR within each class's best terms by relieff_prob; the classes then take turns.",
        Option("per_class", PositiveInt, 200, "Terms in each class's pool."),
        Option("threshold", FiniteFloat, 0.0, "τ: a class stops when no term's mRMR score is above this."),
        Option("own_size", bool, False, "Keep every term that passes, whatever k is."),
        NEIGHBOURS,
        SAMPLES,
        threaded=True,
        view="counts",
        parts=lambda options: [{"method": "relieff_prob", **among(options, NEIGHBOURS, SAMPLES)}],
        part_options=("n_neighbors", "n_samples", "own_size"),
    ),
]
