"""From the name of a table to the table."""

from collections.abc import Mapping

from featsieve.reporting import feature_tables, score_tables
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.standings import Standings
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words

_OF_A_DATASET = {
    "best": score_tables.best,
    "comparison": score_tables.comparison,
    "classes": score_tables.classes,
    "empty": score_tables.empty,
    "features": feature_tables.features,
    "overlap": feature_tables.overlap,
    "stability": feature_tables.stability,
}


def tabulate(exhibit: Exhibit, summaries: Mapping[str, Summary], words: Words) -> Table:
    """A table for which there turned out to be nothing to show has no rows, and a note that says so."""
    table = None
    if not exhibit.dataset:
        table = standings.table(words) if (standings := Standings.of(summaries.values())) else None
    elif (summary := summaries[exhibit.dataset]).results:
        if exhibit.classifier:
            table = score_tables.scores(summary, words, exhibit.classifier)
        else:
            table = _OF_A_DATASET[exhibit.kind](summary, words)
    return table if table and table.rows else Table(exhibit.name, [words("note.nothing")])
