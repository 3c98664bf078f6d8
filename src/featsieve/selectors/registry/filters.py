"""Filters, which score each feature alone, and the baselines."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from featsieve.selectors.registry.method import BY_RANGES, Method, Option
from featsieve.target.forms import ANY_TARGET

Combine = Literal["max", "avg", "sum", "round_robin"]
COMBINE_HELP = "How the scores for each class against the rest become one ranking."
BY_TURNS: Any = {("combine", "round_robin"): "prefix"}

BINS = Option(Annotated[int, Field(ge=2, le=256)], 10, "Bins for each numeric column of a table.")


def _term_filter(
    name: str,
    summary: str,
    combine: Combine | None = None,
    *,
    on_counts: bool = False,
    reconstructed: bool = False,
    **options: Option,
) -> Method:
    """A filter on presence bits or raw counts. With a default class rule, it scores each class."""
    return Method(
        name,
        "term filters",
        summary,
        function=f"filters.{'counts' if on_counts else 'presence'}:{name}",
        sizing_if=BY_TURNS,
        kinds=("counts",),
        view="counts" if on_counts else "presence",
        options={"combine": Option(Combine, combine, COMBINE_HELP), **options} if combine else options,
        reconstructed=reconstructed,
    )


METHODS: list[Method] = [
    replace(_term_filter("df", "Document frequency."), adapted=BY_RANGES),
    replace(_term_filter("wf", "Word frequency: the term's total count.", on_counts=True), adapted=BY_RANGES),
    Method(
        "ig",
        "term filters",
        "Information gain: mutual information with the class. On a table, of MDL bins or categories.",
        function="filters.presence:ig",
        adapted=BY_RANGES,
        sizing_if=BY_TURNS,
        options={"combine": Option(Combine | None, None, f"{COMBINE_HELP} Null scores all classes at once.")},
    ),
    Method(
        "chi",
        "term filters",
        "Pearson's χ² of presence and absence. On a table, of MDL bins or categories.",
        function="filters.presence:chi",
        adapted=BY_RANGES,
        sizing_if=BY_TURNS,
        options={
            "combine": Option(
                Combine | None, None, f"{COMBINE_HELP} On a table, null scores all at once.", on_text="max"
            )
        },
    ),
    _term_filter("mi", "Pointwise mutual information, which favours rare terms.", "max"),
    _term_filter(
        "mi_corrected", "Pointwise mutual information times P(term | class).", "max", reconstructed=True
    ),
    _term_filter("ece", "Expected cross entropy: the presence half of information gain."),
    _term_filter(
        "fd",
        "Feature distinguishability: how far one class leads in documents that repeat the term.",
        "max",
        on_counts=True,
        reconstructed=True,
        min_count=Option(PositiveInt, 3, "n: a document counts if it holds the term this often."),
        threshold=Option(NonNegativeFloat, 0.09, "ω: as a chain's pool, it keeps the terms that reach this."),
    ),
    _term_filter(
        "rdc",
        "Relative discrimination criterion: rate differences at each term count.",
        "avg",
        on_counts=True,
        reconstructed=True,
    ),
    _term_filter("bns", "Bi-normal separation.", "max"),
    _term_filter("dfs", "Distinguishing feature selector."),
    _term_filter("gini", "The Gini index for text."),
    _term_filter("odds_ratio", "The smoothed log odds ratio.", "max"),
    _term_filter("ndm", "Normalised difference measure.", "avg"),
    _term_filter("mmr", "Max-min ratio.", "avg"),
    _term_filter("cmfs", "Comprehensive measure: P(term | class)·P(class | term).", "max", on_counts=True),
    _term_filter("gss", "Galavotti-Sebastiani-Simi coefficient.", "max"),
    Method(
        "igfss",
        "term filters",
        "A global ranking, with an equal quota of terms for and against each class.",
        function="filters.igfss:igfss",
        sizing="per_k",
        kinds=("counts",),
        parts=lambda options: [{"method": options["ranking"]}],
        part_options=("ranking",),
        options={
            "ranking": Option(Literal["ig", "dfs", "gini"], "ig", "The global ranking."),
            "negative_share": Option(
                Annotated[float, Field(ge=0, le=1)],
                0.2,
                "nfr: the share of a quota for terms against the class.",
            ),
        },
    ),
    Method(
        "fisher",
        "table filters",
        "Variance between classes over variance within them. It ranks as the ANOVA F does.",
        function="filters.fisher:fisher",
        view="tfidf",
    ),
    Method(
        "correlation",
        "table filters",
        "The size of a feature's correlation with the number.",
        function="filters.correlation:correlation",
        targets=("number",),
        view="tfidf",
        options={"coefficient": Option(Literal["pearson", "spearman"], "pearson", "Of values, or of ranks.")},
    ),
    Method(
        "gain_ratio",
        "table filters",
        "Information gain over the entropy of the feature's own MDL bins, categories or presence.",
        function="filters.presence:gain_ratio",
        adapted=BY_RANGES,
    ),
    Method(
        "iv",
        "table filters",
        "Information value: how differently the class and the rest are spread over a column's bins.",
        function="filters.evidence:iv",
        sizing_if=BY_TURNS,
        kinds=("table",),
        any_categories=True,
        options={
            "bins": replace(BINS, help="The most bins of a column, besides one for its missing cells."),
            "combine": Option(Combine, "max", COMBINE_HELP),
        },
    ),
    Method(
        "total_mi",
        "table filters",
        "The sum of a feature's mutual information with the other features.",
        function="filters.total_information:total_mi",
        adapted=BY_RANGES,
        pool=1000,
        reconstructed=True,
        options={
            "mi_target": Option(Literal["features", "class"], "features", "What the information is about."),
            "bins": BINS,
            "max_partners": Option(
                Annotated[int, Field(ge=2)], 2000, "With more features, the sum is estimated from this many."
            ),
        },
    ),
    Method(
        "all",
        "baselines",
        "Every feature.",
        function="baselines:every_feature",
        targets=ANY_TARGET,
        sizing="own",
        any_categories=True,
    ),
    Method(
        "random",
        "baselines",
        "A seeded random order.",
        function="baselines:random_order",
        targets=ANY_TARGET,
        any_categories=True,
    ),
]
