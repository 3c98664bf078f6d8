"""From the name of a table to the table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from featsieve.reporting import (
    class_tables,
    column_tables,
    feature_tables,
    focus_tables,
    score_tables,
)
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.standings import Standings
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words

_ONE_FOR_A_DATASET: dict[str, Callable[[Summary, Words], Table]] = {
    "metrics": score_tables.metrics,
    "best": score_tables.best,
    "comparison": score_tables.comparison,
    "weights": score_tables.weights,
    "times": score_tables.times,
    "classes": class_tables.classes,
    **{f"class_{each}": partial(class_tables.side_by_side, measure=each) for each in class_tables.MEASURES},
    "labels": class_tables.classes,
    "label_f1": partial(class_tables.side_by_side, measure="f1"),
    "features": feature_tables.features,
    "overlap": feature_tables.overlap,
    "stability": feature_tables.stability,
    "empty": feature_tables.empty,
}
_ONE_FOR_A_SUBJECT = {
    "focus": focus_tables.gains,
    "sweep": focus_tables.sweep,
    "ablation": focus_tables.ablation,
}
_OF_COLUMNS = {"columns": column_tables.columns, "woe": column_tables.woe, "effects": column_tables.effects}


def tabulate(
    exhibit: Exhibit, summaries: Mapping[str, Summary], sheets: Mapping[str, ColumnSheet], words: Words
) -> Table:
    """The table. If there turned out to be nothing to show, it has no rows, and its header says so."""
    kind, summary = exhibit.kind, summaries.get(exhibit.dataset)

    def build(words: Words) -> Table | None:
        if not summary:
            return standings.table(words) if (standings := Standings.of(summaries.values())) else None
        if kind in _OF_COLUMNS:
            return _OF_COLUMNS[kind](sheets[exhibit.dataset], words)
        if kind == "scores":
            return score_tables.scores(summary, words, exhibit.subject, exhibit.metric)
        if kind in _ONE_FOR_A_SUBJECT:
            return _ONE_FOR_A_SUBJECT[kind](summary, words, exhibit.subject)
        return _ONE_FOR_A_DATASET[kind](summary, words) if summary.results else None

    words = words.about(summary) if summary else words
    if not (table := build(words)) or not table.rows:
        return Table(exhibit.name, [words.nothing(kind)])
    translated = build(words.in_other_language()) if words.bilingual else None
    return replace(table, second_caption=translated.caption) if translated else table
