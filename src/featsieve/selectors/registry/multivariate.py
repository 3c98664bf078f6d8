"""Methods that weigh features against each other: neighbours and greedy criteria."""

from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, PositiveInt

from featsieve.selectors.registry.filters import BINS
from featsieve.selectors.registry.method import BY_RANGES, Method, Option

NEIGHBOURS = Option(PositiveInt, 10, "Nearest rows taken from each class; for a number, from all rows.")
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
ZERO_AS_ONE = Option(bool, True, "Count two independent features as fully redundant, as Weka does.")

METHODS: list[Method] = [
    Method(
        "relieff",
        "neighbours",
        "Rewards a feature for differing in near rows where the target differs. For a number, RReliefF.",
        function="relief.weights:relieff",
        adapted={"number": "relief.weights:rrelieff"},
        any_categories=True,
        threaded=True,
        options={
            "n_neighbors": NEIGHBOURS,
            "n_samples": Option(
                PositiveInt | None,
                None,
                "Rows to visit; by default all up to 20,000, else 4·10⁸/N of them and at least 1,000.",
            ),
        },
    ),
    Method(
        "relieff_prob",
        "neighbours",
        "ReliefF on a term's relative frequency times the probability of the document's class.",
        function="relief.weights:relieff_prob",
        threaded=True,
        kinds=("counts",),
        view="counts",
        options=PROBABILITY_RELIEF,
    ),
    Method(
        "mrmr",
        "greedy",
        "Information about the class, less the mean information shared with earlier picks.",
        function="greedy.criteria:mrmr",
        adapted=BY_RANGES,
        sizing="prefix",
        options=BINNING,
    ),
    Method(
        "mifs",
        "greedy",
        "Information about the class, less β times all information shared with earlier picks.",
        function="greedy.criteria:mifs",
        adapted=BY_RANGES,
        sizing="prefix",
        options={
            "beta": Option(Annotated[FiniteFloat, Field(ge=0)], 0.5, "β: the weight of redundancy."),
            **BINNING,
        },
    ),
    Method(
        "jmi",
        "greedy",
        "Joint information about the class, summed over pairs with earlier picks.",
        function="greedy.criteria:jmi",
        adapted=BY_RANGES,
        sizing="prefix",
        options=BINNING,
    ),
    Method(
        "cmim",
        "greedy",
        "The least information about the class that is left, given any one earlier pick.",
        function="greedy.criteria:cmim",
        adapted=BY_RANGES,
        sizing="prefix",
        options=BINNING,
    ),
    Method(
        "mrdc",
        "greedy",
        "rdc, less the correlations with earlier picks.",
        function="greedy.criteria:mrdc",
        sizing="prefix",
        kinds=("counts",),
        view="counts",
        reconstructed=True,
        options={
            "combine": Option(Literal["max", "avg", "sum"], "avg", "How the classes' rdc scores become one."),
            "signed": Option(bool, False, "Subtract signed correlations, which rewards negative ones."),
        },
    ),
    Method(
        "cfs",
        "greedy",
        "Correlation-based selection: adds features while the subset's merit rises.",
        function="greedy.criteria:cfs",
        adapted=BY_RANGES,
        sizing="own",
        pool=2000,
        options={
            "locally_predictive": Option(
                bool, False, "Then add features that say more of the class than of any chosen one."
            ),
            "zero_as_one": ZERO_AS_ONE,
        },
    ),
    Method(
        "fcbf",
        "greedy",
        "Fast correlation-based filter. Drops a feature that is more like a better one than the class.",
        function="greedy.fcbf:fcbf",
        adapted=BY_RANGES,
        sizing="own",
        pool=2000,
        options={
            "threshold": Option(
                Annotated[float, Field(ge=0, lt=1)],
                0.0,
                "δ: a feature's SU with the class must be above this.",
            ),
        },
    ),
    Method(
        "mrmr_relieff",
        "the papers' combinations",
        "mRMR within each class's best terms by relieff_prob; the classes then take turns.",
        function="greedy.criteria:mrmr_relieff",
        threaded=True,
        sizing="prefix",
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
