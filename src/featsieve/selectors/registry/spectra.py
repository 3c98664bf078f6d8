"""The methods that papers on spectra compare with. They need a number as the target."""

from dataclasses import replace
from functools import partial

from pydantic import PositiveInt

from featsieve.selectors.registry.method import Method, Option
from featsieve.selectors.registry.searches import VALIDATION, TwoOrMore

PLS = {
    "max_components": Option(PositiveInt, 10, "Inner folds choose up to this many components of PLS."),
    "folds": VALIDATION["folds"],
    "max_rows": replace(VALIDATION["max_rows"], default=10_000),
}
OWN_SIZE = Option(bool, True, "Keep the subset with the least inner error; false ranks the features.")
_by_pls = partial(Method, targets=("number",), view="tfidf", pool=2000)

METHODS: list[Method] = [
    _by_pls(
        "cars",
        "spectra",
        "Competitive adaptive reweighted sampling: features with large PLS coefficients survive each round.",
        function="spectra.pls:cars",
        options={"rounds": Option(TwoOrMore, 50, "Rounds of sampling."), "own_size": OWN_SIZE, **PLS},
    ),
    Method(
        "spa",
        "spectra",
        "Successive projections: a chain of columns, each of which overlaps least with those before it.",
        function="spectra.spa:spa",
        targets=("number",),
        kinds=("table",),
        sizing="per_k",
        options={
            "own_size": OWN_SIZE,
            "max_starts": Option(PositiveInt, 1000, "With more columns, this many evenly spaced ones start."),
            "max_rows": VALIDATION["max_rows"],
        },
    ),
    _by_pls(
        "uve",
        "spectra",
        "Uninformative variable elimination: how steady a PLS coefficient is over random subsets of rows.",
        function="spectra.pls:uve",
        options={"fits": Option(TwoOrMore, 100, "Subsets of the rows."), **PLS},
    ),
    _by_pls(
        "vip",
        "spectra",
        "Variable importance in projection: a feature's share of the PLS components.",
        function="spectra.pls:vip",
        options=PLS,
    ),
]
