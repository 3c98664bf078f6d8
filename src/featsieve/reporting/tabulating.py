"""From the name of a table to the table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from featsieve.reporting import class_tables, feature_tables, focus_tables, score_tables
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.standings import Standings
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table, in_other_language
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


def tabulate(
    exhibit: Exhibit, summaries: Mapping[str, Summary], words: Words, bilingual: bool = False
) -> Table:
    """The table. If there turned out to be nothing to show, it has no rows, and its header says so."""
    table = _build(exhibit, summaries, words)
    if not table or not table.rows:
        return Table(exhibit.name, [words("note.nothing")])
    if not bilingual:
        return table
    retitled = {name: _with_translated_title(summary) for name, summary in summaries.items()}
    translated = _build(exhibit, retitled, in_other_language(words)) or table
    return replace(table, second_caption=translated.caption)


def _with_translated_title(summary: Summary) -> Summary:
    titles = summary.titles.model_copy(update={"dataset": summary.titles.dataset_translated or summary.title})
    return summary.model_copy(update={"titles": titles})


def _build(exhibit: Exhibit, summaries: Mapping[str, Summary], words: Words) -> Table | None:
    if not exhibit.dataset:
        return standings.table(words) if (standings := Standings.of(summaries.values())) else None
    summary = summaries[exhibit.dataset]
    if not summary.results:
        return None
    words = words.about(summary)
    if exhibit.kind == "scores":
        return score_tables.scores(summary, words, exhibit.subject, exhibit.metric)
    if exhibit.kind in _ONE_FOR_A_SUBJECT:
        return _ONE_FOR_A_SUBJECT[exhibit.kind](summary, words, exhibit.subject)
    return _ONE_FOR_A_DATASET[exhibit.kind](summary, words)
