"""The selectors' ranks across data sets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from featsieve.evaluation.statistics import FEWEST_DIFFERENCES, mean_ranks, rank_test
from featsieve.reporting import table_cells as cells
from featsieve.reporting.contents import DATASETS_FOR_A_TEST
from featsieve.reporting.summary import Summary, mean_score
from featsieve.reporting.table import Row, Table, TableCell
from featsieve.reporting.words import Words, fixed, p_equals
from featsieve.target.metrics import METRICS


@dataclass
class Standings:
    ran: list[Summary]
    """Of the data sets that have results."""
    selectors: list[str]
    """Those that ran on every one of them."""

    def __post_init__(self) -> None:
        # Data sets x selectors: means over sizes and classifiers, since the best would favour more tries.
        means = [
            [mean_score(r for r in each.results if r.cell.selector == name) for name in self.selectors]
            for each in self.ran
        ]
        self.scores = np.array(means)
        merits = self.scores * np.array([[METRICS[summary.metric].sign] for summary in self.ran])
        self.ranks = mean_ranks(merits)
        self.test = rank_test(merits) if len(self.ran) >= DATASETS_FOR_A_TEST else None

    @classmethod
    def of(cls, summaries: Iterable[Summary]) -> "Standings | None":
        if len(ran := [summary for summary in summaries if summary.results]) < 2:
            return None
        shared = [name for name in ran[0].shown_selectors if all(name in each.selectors for each in ran)]
        return cls(ran, shared) if len(shared) > 1 else None

    def verdict(self, words: Words) -> str:
        if not (test := self.test):
            if len(self.selectors) == 2:
                return words("ranks.too_few_differences", n=FEWEST_DIFFERENCES)
            return words("ranks.too_few", n=DATASETS_FOR_A_TEST)
        found = words(f"ranks.{test.name}", statistic=fixed(test.statistic, 2), p=p_equals(test.p))
        if test.critical_difference:
            return words.sentences(found, words("ranks.nemenyi", cd=fixed(test.critical_difference, 2)))
        return words.sentences(found, words("ranks.differ" if test.rejects else "ranks.alike"))

    def table(self, words: Words) -> Table:
        ranks, words, rows = self.ranks.tolist(), self._shared(words), list[Row]()
        for at in np.argsort(self.ranks, kind="stable"):
            rank = TableCell(fixed(ranks[at], 2), ranks[at], bold=ranks[at] == min(ranks))
            scores = map(cells.value, self.scores[:, at], map(words.about, self.ran))
            rows.append((words.selector(self.selectors[at]), rank, *scores))
        header = words.columns("selector", "mean_rank") + [each.titles.dataset for each in self.ran]
        return Table.of(words("table.ranks"), header, rows, words("note.ranks"), self.verdict(words))

    def side_by_side(self, words: Words) -> Table:
        """Selector x data set, with one classifier at one size."""
        words, columns, notes = self._shared(words), [], [words("note.datasets")]
        for each in self.ran:
            own, results = words.about(each), [each.selectors[name].compared for name in self.selectors]
            columns.append(cells.highest_in_bold(results, own))
            notes.append(f"[{own.titles.dataset}, {own.metric(each.metric)}] {cells.setting_note(each, own)}")
        header = [words("column.selector"), *(each.titles.dataset for each in self.ran)]
        rows = zip(map(words.selector, self.selectors), *columns, strict=True)
        return Table.of(words("table.datasets"), header, rows, *notes)

    def _shared(self, words: Words) -> Words:
        """Captions say % only if every data set's metric is a percentage."""
        return words.about(min(self.ran, key=lambda summary: METRICS[summary.metric].is_percentage))
