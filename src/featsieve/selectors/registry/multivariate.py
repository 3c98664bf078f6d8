"""Methods that weigh features against each other: neighbours and greedy criteria."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, PositiveInt

from featsieve.selectors.registry.filters import BINS
from featsieve.selectors.registry.method import BY_RANGES, BelowOne, Method, Option, family

NEIGHBOURS = Option(PositiveInt, 10, "Nearest rows taken from each class; for other targets, from all rows.")
PROBABILITY_RELIEF = {
    "n_neighbors": NEIGHBOURS,
    "n_samples": Option(
        PositiveInt | None, None, "Rows to visit; by default all up to 2,000, else three samples of 1,000."
    ),
}
BINNING = {
    "discretise": Option(
        Literal["equal_width", "equal_frequency", "mdl"],
        "equal_width",
        "How to bin a table's numeric columns.",
    ),
    "bins": BINS,
}
UNSUPERVISED_BINNING = BINNING | {
    "discretise": replace(BINNING["discretise"], type=Literal["equal_width", "equal_frequency"])
}
ZERO_AS_ONE = Option(bool, True, "Count two independent features as fully redundant, as Weka does.")

neighbours = family("neighbours", "relief.weights", threaded=True)
greedy = family("greedy", "greedy.criteria", adapted=BY_RANGES, sizing="prefix")
for_labels = family("greedy", "greedy.criteria", targets=("labels",), sizing="prefix")
combination = family("the papers' combinations", "greedy.criteria", sizing="prefix")

METHODS: list[Method] = [
    neighbours(
        "relieff",
        "Rewards a feature for differing in near rows where the target differs. For a number, RReliefF.",
        adapted=dict.fromkeys(("number", "labels"), "relief.weights:rrelieff"),
        any_categories=True,
        options={
            "n_neighbors": NEIGHBOURS,
            "n_samples": Option(
                PositiveInt | None,
                None,
                "Rows to visit; by default all up to 20,000, else 4·10⁸/N of them and at least 1,000.",
            ),
        },
    ),
    neighbours(
        "relieff_prob",
        "ReliefF on a term's relative frequency times the probability of the document's class.",
        kinds=("counts",),
        view="counts",
        options=PROBABILITY_RELIEF,
    ),
    greedy(
        "mrmr",
        "Information about the class, less the mean information shared with earlier picks.",
        options=BINNING,
    ),
    greedy(
        "mifs",
        "Information about the class, less β times all information shared with earlier picks.",
        options={
            "beta": Option(Annotated[FiniteFloat, Field(ge=0)], 0.5, "β: the weight of redundancy."),
            **BINNING,
        },
    ),
    greedy(
        "jmi", "Joint information about the class, summed over pairs with earlier picks.", options=BINNING
    ),
    greedy(
        "cmim",
        "The least information about the class that is left, given any one earlier pick.",
        options=BINNING,
    ),
    for_labels(
        "d2f",
        "Information about the labels, less what earlier picks already say of each label.",
        slow=True,
        options=UNSUPERVISED_BINNING,
    ),
    for_labels(
        "scls",
        "Information about the labels, scaled down by the share of a feature that earlier picks explain.",
        options=UNSUPERVISED_BINNING,
    ),
    greedy(
        "mrdc",
        "rdc, less the correlations with earlier picks.",
        adapted={},
        kinds=("counts",),
        view="counts",
        reconstructed=True,
        options={
            "combine": Option(Literal["max", "avg", "sum"], "avg", "How the classes' rdc scores become one."),
            "signed": Option(bool, False, "Subtract signed correlations, which rewards negative ones."),
        },
    ),
    greedy(
        "cfs",
        "Correlation-based selection: adds features while the subset's merit rises.",
        sizing="own",
        pool=2000,
        options={
            "locally_predictive": Option(
                bool, False, "Then add features that say more of the class than of any chosen one."
            ),
            "zero_as_one": ZERO_AS_ONE,
        },
    ),
    greedy(
        "fcbf",
        "Fast correlation-based filter. Drops a feature that is more like a better one than the class.",
        "greedy.merit",
        sizing="own",
        pool=2000,
        options={
            "threshold": Option(BelowOne, 0.0, "δ: a feature's SU with the class must be above this."),
        },
    ),
    combination(
        "mrmr_relieff",
        "mRMR within each class's best terms by relieff_prob; the classes then take turns.",
        threaded=True,
        kinds=("counts",),
        view="counts",
        parts=lambda options: [
            {"method": "relieff_prob", **{key: options[key] for key in PROBABILITY_RELIEF}}
        ],
        part_options=(*PROBABILITY_RELIEF, "own_size"),
        options={
            "per_class": Option(PositiveInt, 200, "Terms in each class's pool."),
            "threshold": Option(
                FiniteFloat, 0.0, "τ: a class stops when no term's mRMR score is above this."
            ),
            "own_size": Option(bool, False, "Keep every term that passes, whatever k is."),
            **PROBABILITY_RELIEF,
        },
    ),
]
