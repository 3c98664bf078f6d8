"""Filters, which score each feature alone, and the baselines."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from featsieve.selectors.registry.method import (
    AS_CLASSES,
    BY_RANGES,
    EACH_LABEL,
    Method,
    Option,
    Positive,
    Share,
    TwoOrMore,
    family,
)
from featsieve.target.forms import ANY_TARGET

Combine = Literal["max", "avg", "sum", "round_robin"]
COMBINE_HELP = "How the scores for each class against the rest, or for each label, become one ranking."
BY_MAX = {"combine": Option(Combine, "max", COMBINE_HELP)}
BY_AVG = {"combine": Option(Combine, "avg", COMBINE_HELP)}
BY_LABEL = {"labels": EACH_LABEL}
BY_ANY_CLASSES = {**BY_RANGES, "labels": AS_CLASSES}
BINS = Option(Annotated[int, Field(ge=2, le=256)], 10, "Bins for each numeric column of a table.")
MI_TARGET = Option(Literal["features", "class"], "features", "What the information is about.")
FD = {
    "min_count": Option(PositiveInt, 3, "n: a document counts if it holds the term this often."),
    "threshold": Option(NonNegativeFloat, 0.09, "ω: as a chain's pool, it keeps the terms that reach this."),
}

on_presence = family("term filters", "filters.presence", kinds=("counts",), adapted=BY_LABEL)
on_counts = family("term filters", "filters.counts", kinds=("counts",), adapted=BY_LABEL, view="counts")
on_any_data = family("term filters", "filters.contingency", adapted={**BY_RANGES, **BY_LABEL})
table_filter = family("table filters", adapted=BY_LABEL)
baseline = family("baselines", targets=ANY_TARGET, any_categories=True)

METHODS: list[Method] = [
    on_presence("df", "Document frequency.", adapted=BY_ANY_CLASSES),
    on_counts("wf", "Word frequency: the term's total count.", adapted=BY_ANY_CLASSES),
    on_any_data(
        "ig",
        "Information gain: mutual information with the class. On a table, of MDL bins or categories.",
        options={"combine": Option(Combine | None, None, f"{COMBINE_HELP} Null scores all classes at once.")},
    ),
    on_any_data(
        "chi",
        "Pearson's χ² of presence and absence. On a table, of MDL bins or categories.",
        options={
            "combine": Option(
                Combine | None, None, f"{COMBINE_HELP} On a table, null scores all at once.", on_text="max"
            )
        },
    ),
    on_presence("mi", "Pointwise mutual information, which favours rare terms.", options=BY_MAX),
    on_presence(
        "mi_corrected",
        "Pointwise mutual information times P(term | class).",
        options=BY_MAX,
        reconstructed=True,
    ),
    on_presence("ece", "Expected cross entropy: the presence half of information gain."),
    on_counts(
        "fd",
        "Feature distinguishability: how far one class leads in documents that repeat the term.",
        options=BY_MAX | FD,
        reconstructed=True,
    ),
    on_counts(
        "rdc",
        "Relative discrimination criterion: rate differences at each term count.",
        options=BY_AVG,
        reconstructed=True,
    ),
    on_presence("bns", "Bi-normal separation.", options=BY_MAX),
    on_presence("dfs", "Distinguishing feature selector."),
    on_presence("gini", "The Gini index for text."),
    on_presence("odds_ratio", "The smoothed log odds ratio.", options=BY_MAX),
    on_presence("ndm", "Normalised difference measure.", options=BY_AVG),
    on_presence("mmr", "Max-min ratio.", options=BY_AVG),
    on_counts("cmfs", "Comprehensive measure: P(term | class)·P(class | term).", options=BY_MAX),
    on_presence("gss", "Galavotti-Sebastiani-Simi coefficient.", options=BY_MAX),
    on_presence(
        "igfss",
        "A global ranking, with an equal quota of terms for and against each class.",
        "filters.presence",
        sizing="per_k",
        adapted={"labels": AS_CLASSES},
        parts=lambda options: [{"method": options["ranking"]}],
        part_options=("ranking",),
        options={
            "ranking": Option(Literal["ig", "dfs", "gini"], "ig", "The global ranking."),
            "negative_share": Option(Share, 0.2, "nfr: the share of a quota for terms against the class."),
        },
    ),
    table_filter(
        "fisher",
        "Variance between classes over variance within them. It ranks as the ANOVA F does.",
        "filters.shared_variance",
        view="tfidf",
    ),
    table_filter(
        "correlation",
        "The size of a feature's correlation with the number.",
        "filters.shared_variance",
        targets=("number",),
        view="tfidf",
        options={"coefficient": Option(Literal["pearson", "spearman"], "pearson", "Of values, or of ranks.")},
    ),
    table_filter(
        "gain_ratio",
        "Information gain over the entropy of the feature's own MDL bins, categories or presence.",
        "filters.contingency",
        adapted={**BY_RANGES, **BY_LABEL},
    ),
    table_filter(
        "iv",
        "Information value: how differently the class and the rest are spread over a column's bins.",
        "filters.evidence",
        kinds=("table",),
        any_categories=True,
        options={
            "bins": replace(BINS, help="The most bins, besides those of large categories and missing cells."),
            **BY_MAX,
        },
    ),
    table_filter(
        "screen",
        "Keeps the columns within limits on information value, drift, correlation and variance inflation.",
        "screen",
        kinds=("table",),
        sizing="own",
        adapted=BY_ANY_CLASSES,
        any_categories=True,
        options={
            "min_iv": Option(NonNegativeFloat, 0.02, "The least information value."),
            "max_psi": Option(Positive | None, 0.25, "The most drift within the training rows, by `time`."),
            "max_correlation": Option(Share, 0.7, "The most association with a kept column of higher IV."),
            "max_vif": Option(Annotated[float, Field(ge=1)] | None, 5.0, "The most variance inflation."),
            "bins": BINS,
            "max_columns": Option(PositiveInt | None, 1000, "Only this many columns, by IV, are compared."),
        },
    ),
    table_filter(
        "total_mi",
        "The sum of a feature's mutual information with the other features.",
        "filters.total_information",
        adapted=BY_ANY_CLASSES,
        pool=1000,
        reconstructed=True,
        options={
            "mi_target": MI_TARGET,
            "bins": BINS,
            "max_partners": Option(
                TwoOrMore, 2000, "With more features, the sum is estimated from this many."
            ),
        },
    ),
    baseline("all", "Every feature.", "baselines:every_feature", sizing="own"),
    baseline("random", "A seeded random order.", "baselines:random_order"),
]
