"""Methods made of other methods."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from featsieve.errors import InputError
from featsieve.selectors.registry.method import Method, Option, Positive, family
from featsieve.target.forms import ANY_TARGET

Ratio = Annotated[float, Field(ge=1, allow_inf_nan=False)]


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
        options={
            "pool": Option(Any, {"method": "ig"}, "The selector that makes the pool."),
            "pool_size": Option(
                PositiveInt | None, None, "Features in the pool; by default its own number, or 1,000."
            ),
            "then": Option(Any, "mrmr", "The selector that chooses from the pool."),
        },
    ),
    combinator(
        "fuse",
        "Merges several selectors' rankings.",
        "fusion",
        sizing_if={("rule", "vote"): "per_k", ("rule", "intersection"): "per_k"},
        parts=_fusion_parts,
        options={
            "parts": Option(
                Annotated[list[Any], Field(min_length=1)], ["ig", "chi"], "The selectors to merge."
            ),
            "rule": Option(
                Literal["rank_mean", "rank_weighted", "score_mean", "vote", "intersection"],
                "rank_mean",
                "How to merge them.",
            ),
            "weights": Option(list[Positive] | None, None, "For rank_weighted: a weight for each part."),
            "ratios": Option(
                list[Ratio] | None,
                None,
                "For rank_weighted: G1 ratios of each part's weight to the next one's; by default 1.2.",
            ),
            "depth": Option(PositiveInt, 1000, "How far a part ranks, if it does not rank every feature."),
        },
    ),
    combinator(
        "stability",
        "Keeps the features that a selector picks on most halves of the rows, with a bound on false picks.",
        "stability",
        slow=True,
        options={
            "of": Option(Any, "l1", "The selector that is run on each half."),
            "pairs": Option(PositiveInt, 25, "How often the rows are cut into two halves."),
            "threshold": Option(
                Annotated[float, Field(gt=0.5, le=1)], 0.75, "The share of the runs that must pick a feature."
            ),
            "false_picks": Option(Positive, 1.0, "The bound on the expected number of false picks."),
            "per_run": Option(
                PositiveInt | None,
                None,
                "Features that a run picks; by default the most that false_picks allows.",
            ),
            "own_size": Option(bool, True, "Keep the stable features; false ranks them all by their share."),
        },
    ),
    combinator(
        "taught",
        "A selector and the classifier also learn from unlabelled texts, as a teacher labels them.",
        "baselines:as_it_is",
        kinds=("counts",),
        options={"of": Option(Any, "sieve", "The selector.")},
    ),
    combinator(
        "ppt",
        "Pruned problem transformation: a selector for classes, with each common set of labels as a class.",
        "each_label",
        targets=("labels",),
        options={
            "of": Option(Any, "ig", "The selector for classes."),
            "min_rows": Option(PositiveInt, 6, "The rows of a rarer set of labels are left out."),
        },
    ),
    combination(
        "sf_fsf",
        "Votes of mi, ig, chi and ece, weighted by the term's frequency in a class.",
        "fusion",
        sizing="per_k",
        kinds=("counts",),
        view="counts",
        parts=lambda options: [{"method": name} for name in ("mi", "ig", "chi", "ece")],
    ),
]
