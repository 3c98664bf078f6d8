"""The study's tables and figures, as the page shows them."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table
from featsieve.reporting.tabulating import tabulate
from featsieve.reporting.words import Words

MOST_ROWS = 200
"""Of a table, or a list of features. There may be 20,000, and the page must stay small enough to mail."""
_PIXELS_PER_DOT = 0.45  # 8-point type at 300 dpi becomes 15 pixels


class Image(NamedTuple):
    source: str
    width: int
    captions: list[str]
    """In the study's language, and if it is bilingual, in the other."""


@dataclass(frozen=True)
class Exhibits:
    words: Words
    summaries: Mapping[str, Summary]
    sheets: Mapping[str, ColumnSheet]
    all_tables: Sequence[Exhibit]
    figures: Mapping[Exhibit, Path]
    """Each figure's PNG file."""

    def tables(self, dataset: str, *kinds: str) -> dict[str, Table]:
        """By name, those of these kinds that the study has and that have rows."""
        own = [each for each in self.all_tables if each.dataset == dataset]
        wanted = [each for kind in kinds for each in own if each.kind == kind]
        made = {each.name: tabulate(each, self.summaries, self.sheets, self.words) for each in wanted}
        return {name: it.first_rows(MOST_ROWS, dataset, self.words) for name, it in made.items() if it.rows}

    def images(self, dataset: str, *kinds: str) -> list[Image]:
        return [self._image(each) for each in self.figures if each.dataset == dataset and each.kind in kinds]

    def _image(self, figure: Exhibit) -> Image:
        png = self.figures[figure].read_bytes()
        dots = int.from_bytes(png[16:20])  # the width, in the file's header
        languages = [self.words, self.words.in_other_language()] if self.words.bilingual else [self.words]
        captions = [self._caption(figure, words) for words in languages]
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        return Image(source, round(dots * _PIXELS_PER_DOT), captions)

    def _caption(self, figure: Exhibit, words: Words) -> str:
        summary = self.summaries.get(figure.dataset)
        words = words.about(summary) if summary else words
        if not summary or not summary.featured:
            return words(f"caption.{figure.kind}", cell="")
        caption = words(f"caption.{figure.kind}", cell=words.cell(summary.featured))
        has_band = figure.kind == "curves" and summary.n_splits > 1
        return words.sentences(caption, words("caption.spread") if has_band else "")
