"""The methods that papers on spectra compare with. They need a number as the target."""

from dataclasses import replace

from pydantic import PositiveInt

from featsieve.selectors.registry.method import Method, Option, TwoOrMore, family
from featsieve.selectors.registry.searches import VALIDATION

PLS = {
    "max_components": Option(PositiveInt, 10, "Inner folds choose up to this many components of PLS."),
    "folds": VALIDATION["folds"],
    "max_rows": replace(VALIDATION["max_rows"], default=10_000),
}
OWN_SIZE = Option(bool, True, "Keep the subset with the least inner error; false ranks the features.")

by_pls = family("spectra", "spectra", targets=("number",), view="tfidf", pool=2000)
on_tables = family("spectra", targets=("number",), kinds=("table",))

METHODS: list[Method] = [
    by_pls(
        "cars",
        "Competitive adaptive reweighted sampling: features with large PLS coefficients survive each round.",
        options={"rounds": Option(TwoOrMore, 50, "Rounds of sampling."), "own_size": OWN_SIZE, **PLS},
    ),
    on_tables(
        "spa",
        "Successive projections: a chain of columns, each of which overlaps least with those before it.",
        "spectra",
        sizing="per_k",
        options={
            "own_size": OWN_SIZE,
            "max_starts": Option(PositiveInt, 1000, "With more columns, this many evenly spaced ones start."),
            "max_rows": VALIDATION["max_rows"],
        },
    ),
    by_pls(
        "uve",
        "Uninformative variable elimination: how steady a PLS coefficient is over random subsets of rows.",
        options={"fits": Option(TwoOrMore, 100, "Subsets of the rows."), **PLS},
    ),
    by_pls("vip", "Variable importance in projection: a feature's share of the PLS components.", options=PLS),
]
