"""Methods made of other methods."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from featsieve.errors import InputError
from featsieve.selectors.registry.method import Method, Option, family
from featsieve.selectors.registry.options import Fusion, Majority, Positive, Ratio
from featsieve.target.forms import ANY_TARGET


def _fusion_parts(options: Mapping[str, Any]) -> list[Any]:
    """The parts, once the weights are seen to fit them."""
    parts = options["parts"]
    if options["weights"] is not None and options["ratios"] is not None:
        raise InputError("fuse: weights and ratios both set the weights. Give one of them.")
    for key, needed in (("weights", len(parts)), ("ratios", len(parts) - 1)):
        if options[key] is None:
            continue
        if options["rule"] != "rank_weighted":
            raise InputError(f"fuse: the rule {options['rule']} takes no {key}. Set rule to rank_weighted.")
        if len(options[key]) != needed:
            raise InputError(f"fuse: {len(parts)} parts need {needed} {key}, not {len(options[key])}.")
    return parts


combinator = family("combinators", targets=ANY_TARGET, any_categories=True)
combination = family("the papers' combinations", reconstructed=True)

METHODS: list[Method] = [
    combinator(
        "chain",
        "One selector narrows the features to a pool, and another chooses among them.",
        Option("pool", Any, {"method": "ig"}, "The selector that makes the pool."),
        Option(
            "pool_size", PositiveInt | None, None, "The pool's size; by default its own number, or 1,000."
        ),
        Option("then", Any, "mrmr", "The selector that chooses from the pool."),
    ),
    combinator(
        "fuse",
        "Merges several selectors' rankings.",
        Option("parts", Annotated[list[Any], Field(min_length=1)], ["ig", "chi"], "The selectors to merge."),
        Option("rule", Fusion, "rank_mean", "How to merge them."),
        Option("weights", list[Positive] | None, None, "For rank_weighted: a weight for each part."),
        Option(
            "ratios",
            list[Ratio] | None,
            None,
            "For rank_weighted: G1 ratios of each part's weight to the next one's; by default 1.2.",
        ),
        Option("depth", PositiveInt, 1000, "How far a part ranks, if it does not rank every feature."),
        code="fusion",
        parts=_fusion_parts,
    ),
    combinator(
        "stability",
        "Keeps the features that a selector picks on most halves of the rows, with a bound on false picks.",
        Option("of", Any, "l1", "The selector that is run on each half."),
        Option("pairs", PositiveInt, 25, "How often the rows are cut into two halves."),
        Option("threshold", Majority, 0.75, "The share of the runs that must pick a feature."),
        Option("false_picks", Positive, 1.0, "The bound on the expected number of false picks."),
        Option(
            "per_run", PositiveInt | None, None, "Picks in a run; by default all that false_picks allows."
        ),
        Option("own_size", bool, True, "Keep the stable features; false ranks them all by their share."),
        code="stability",
        slow=True,
    ),
    combinator(
        "taught",
        "A selector and the classifier also learn from unlabelled texts, as a teacher labels them.",
        Option("of", Any, "sieve", "The selector."),
        code="baselines:as_it_is",
        kinds=("counts",),
    ),
    combinator(
        "ppt",
        "Pruned problem transformation: a selector for classes, with each common set of labels as a class.",
        Option("of", Any, "ig", "The selector for classes."),
        Option("min_rows", PositiveInt, 6, "The rows of a rarer set of labels are left out."),
        code="each_label",
        targets=("labels",),
    ),
    combination(
        "sf_fsf",
        "Votes of mi, ig, chi and ece, weighted by the term's frequency in a class.",
        code="fusion",
        sizing="per_k",
        view="counts",
        parts=lambda options: [{"method": name} for name in ("mi", "ig", "chi", "ece")],
    ),
]
