"""From the name of a table or a figure to what a document shows of it."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from featsieve.reporting import class_tables, column_tables, feature_tables, focus_tables, score_tables
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.standings import Standings
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words
from featsieve.target.metrics import METRICS

_OF_RESULTS: dict[str, Callable[..., Table | None]] = {
    "scores": score_tables.scores,
    "metrics": score_tables.metrics,
    "best": score_tables.best,
    "comparison": score_tables.comparison,
    "weights": score_tables.weights,
    "times": score_tables.times,
    "focus": focus_tables.gains,
    "sweep": focus_tables.sweep,
    "ablation": focus_tables.ablation,
    "classes": class_tables.classes,
    **{f"class_{each}": partial(class_tables.side_by_side, measure=each) for each in class_tables.MEASURES},
    "labels": class_tables.classes,
    "label_f1": partial(class_tables.side_by_side, measure="f1"),
    "features": feature_tables.features,
    "overlap": feature_tables.overlap,
    "stability": feature_tables.stability,
    "empty": feature_tables.empty,
}
"""Each takes a summary, the words, and the exhibit's subject and metric if it has them."""
_OF_COLUMNS = {"columns": column_tables.columns, "woe": column_tables.woe, "effects": column_tables.effects}
_ACROSS_DATASETS = {"datasets": Standings.side_by_side, "ranks": Standings.table}
_PRINTED_EFFECTS = 80


class Picture(NamedTuple):
    files: Sequence[Path]
    """A PNG, and then any vector files."""
    captions: list[str]
    """In the study's language, and if it is bilingual, in the other."""

    @property
    def dots(self) -> int:
        """The width, from the PNG's header."""
        return int.from_bytes(self.files[0].read_bytes()[16:20])

    def encoded(self, place: int) -> str:
        return b64encode(self.files[place].read_bytes()).decode()


@dataclass(frozen=True)
class Exhibits:
    words: Words
    summaries: Mapping[str, Summary]
    sheets: Mapping[str, ColumnSheet]
    names: Sequence[Exhibit]
    """The study's tables."""
    figures: Mapping[Exhibit, Sequence[Path]] = field(default_factory=dict)
    """Each figure's files, as in Picture. The PNG is empty if there was nothing to draw."""

    def table(self, exhibit: Exhibit) -> Table:
        """If there turned out to be nothing to show, it has no rows, and its header says so."""
        languages = self._languages(exhibit)
        table, translated, *_ = *(self._build(exhibit, words) for words in languages), None
        if not table or not table.rows:
            return Table(exhibit.name, [languages[0].nothing(exhibit.kind)])
        return replace(table, second_caption=translated.caption) if translated else table

    def for_print(self, exhibit: Exhibit, table: Table) -> Table:
        is_long = exhibit.kind == "effects"
        return table.first_rows(_PRINTED_EFFECTS, exhibit.dataset, self.words) if is_long else table

    def tables(self, dataset: str, *kinds: str) -> dict[str, Table]:
        """By name, those of these kinds that the study has and that have rows."""
        wanted = [e for kind in kinds for e in self.names if (e.dataset, e.kind) == (dataset, kind)]
        return {each.name: table for each in wanted if (table := self.table(each)).rows}

    def pictures(self, dataset: str, *kinds: str) -> dict[Exhibit, Picture]:
        """Those of these kinds that the study has and that show something."""
        wanted = {e: files for e, files in self.figures.items() if e.dataset == dataset and e.kind in kinds}
        return {e: Picture(own, self._captions(e)) for e, own in wanted.items() if own[0].stat().st_size}

    def _captions(self, figure: Exhibit) -> list[str]:
        summary, (kind, _, subject, _) = self.summaries.get(figure.dataset), figure
        kind = "confidence" if kind == "validation" and summary and summary.positive is None else kind
        languages = (each.by(subject) if subject in METRICS else each for each in self._languages(figure))
        featured = summary and summary.featured
        return [words(f"caption.{kind}", cell=featured and words.cell(featured)) for words in languages]

    def _languages(self, exhibit: Exhibit) -> list[Words]:
        words = self.words.about(self.summaries[exhibit.dataset]) if exhibit.dataset else self.words
        return [words, words.in_other_language()] if words.bilingual else [words]

    def _build(self, exhibit: Exhibit, words: Words) -> Table | None:
        kind, dataset, *details = exhibit
        if not dataset:
            standings = Standings.of(self.summaries.values())
            return _ACROSS_DATASETS[kind](standings, words) if standings else None
        if kind in _OF_COLUMNS:
            return _OF_COLUMNS[kind](self.sheets[dataset], words)
        summary = self.summaries[dataset]
        return _OF_RESULTS[kind](summary, words, *filter(None, details)) if summary.results else None
