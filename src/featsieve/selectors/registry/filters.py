"""Filters, which score each feature alone, and the baselines."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from featsieve.selectors.registry.method import AS_CLASSES, BY_RANGES, EACH_LABEL, Method, Option, family
from featsieve.selectors.registry.options import BINS, COMBINE, FD, MI_TARGET, Positive, Share, TwoOrMore
from featsieve.target.forms import ANY_TARGET

BY_AVG = replace(COMBINE, default="avg")
AT_ONCE = replace(COMBINE, type=COMBINE.type | None, default=None)
BY_LABEL = {"labels": EACH_LABEL}
BY_ANY_CLASSES = {**BY_RANGES, "labels": AS_CLASSES}

on_presence = family("term filters", "filters.presence", kinds=("counts",), adapted=BY_LABEL)
on_counts = family("term filters", "filters.counts", adapted=BY_LABEL, view="counts")
on_any_data = family("term filters", "filters.contingency", adapted={**BY_RANGES, **BY_LABEL})
table_filter = family("table filters", "filters.shared_variance", adapted=BY_LABEL)
on_tables = partial(table_filter, kinds=("table",), any_categories=True)
baseline = family("baselines", targets=ANY_TARGET, any_categories=True)

METHODS: list[Method] = [
    on_presence("df", "Document frequency.", adapted=BY_ANY_CLASSES),
    on_counts("wf", "Word frequency: the term's total count.", adapted=BY_ANY_CLASSES),
    on_any_data(
        "ig",
        "Information gain: mutual information with the class. On a table, of MDL bins or categories.",
        replace(AT_ONCE, help=f"{COMBINE.help} Null scores all classes at once."),
    ),
    on_any_data(
        "chi",
        "Pearson's χ² of presence and absence. On a table, of MDL bins or categories.",
        replace(AT_ONCE, help=f"{COMBINE.help} On a table, null scores all at once.", on_text="max"),
    ),
    on_presence("mi", "Pointwise mutual information, which favours rare terms.", COMBINE),
    on_presence(
        "mi_corrected", "Pointwise mutual information times P(term | class).", COMBINE, reconstructed=True
    ),
    on_presence("ece", "Expected cross entropy: the presence half of information gain."),
    on_counts(
        "fd",
        "Feature distinguishability: how far one class leads in documents that repeat the term.",
        COMBINE,
        *FD,
        reconstructed=True,
    ),
    on_counts(
        "rdc",
        "Relative discrimination criterion: rate differences at each term count.",
        BY_AVG,
        reconstructed=True,
    ),
    on_presence("bns", "Bi-normal separation.", COMBINE),
    on_presence("dfs", "Distinguishing feature selector."),
    on_presence("gini", "The Gini index for text."),
    on_presence("odds_ratio", "The smoothed log odds ratio.", COMBINE),
    on_presence("ndm", "Normalised difference measure.", BY_AVG),
    on_presence("mmr", "Max-min ratio.", BY_AVG),
    on_counts("cmfs", "Comprehensive measure: P(term | class)·P(class | term).", COMBINE),
    on_presence("gss", "Galavotti-Sebastiani-Simi coefficient.", COMBINE),
    on_presence(
        "igfss",
        "A global ranking, with an equal quota of terms for and against each class.",
        Option("ranking", Literal["ig", "dfs", "gini"], "ig", "The global ranking."),
        Option("negative_share", Share, 0.2, "nfr: the share of a quota for terms against the class."),
        sizing="per_k",
        adapted={"labels": AS_CLASSES},
        parts=lambda options: [{"method": options["ranking"]}],
        part_options=("ranking",),
    ),
    table_filter(
        "fisher",
        "Variance between classes over variance within them. It ranks as the ANOVA F does.",
        view="tfidf",
    ),
    table_filter(
        "correlation",
        "The size of a feature's correlation with the number.",
        Option("coefficient", Literal["pearson", "spearman"], "pearson", "Of values, or of ranks."),
        targets=("number",),
        view="tfidf",
    ),
    table_filter(
        "gain_ratio",
        "Information gain over the entropy of the feature's own MDL bins, categories or presence.",
        code="filters.contingency",
        adapted={**BY_RANGES, **BY_LABEL},
    ),
    on_tables(
        "iv",
        "Information value: how differently the class and the rest are spread over a column's bins.",
        replace(BINS, help="The most bins, besides those of large categories and missing cells."),
        COMBINE,
        code="filters.evidence",
    ),
    on_tables(
        "screen",
        "Keeps the columns within limits on information value, drift, correlation and variance inflation.",
        Option("min_iv", NonNegativeFloat, 0.02, "The least information value."),
        Option("max_psi", Positive | None, 0.25, "The most drift within the training rows, by `time`."),
        Option("max_correlation", Share, 0.7, "The most association with a kept column of higher IV."),
        Option("max_vif", Annotated[float, Field(ge=1)] | None, 5.0, "The most variance inflation."),
        BINS,
        Option("max_columns", PositiveInt | None, 1000, "Only this many columns, by IV, are compared."),
        code="screen",
        sizing="own",
        adapted=BY_ANY_CLASSES,
    ),
    table_filter(
        "total_mi",
        "The sum of a feature's mutual information with the other features.",
        MI_TARGET,
        BINS,
        Option("max_partners", TwoOrMore, 2000, "With more features, the sum is estimated from this many."),
        code="filters.total_information",
        adapted=BY_ANY_CLASSES,
        pool=1000,
        reconstructed=True,
    ),
    baseline("all", "Every feature.", code="baselines:every_feature", sizing="own"),
    baseline("random", "A seeded random order.", code="baselines:random_order"),
]
