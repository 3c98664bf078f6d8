"""What the page says of one data set. The templates answer.html and dataset.html lay it out."""

from dataclasses import dataclass, replace
from functools import cached_property

from featsieve.audit.explanation import Explanation, explain
from featsieve.audit.findings import Audit
from featsieve.config.plan import DatasetPlan
from featsieve.evaluation.choice import Exported
from featsieve.reporting import (
    class_tables,
    column_tables,
    data_quality,
    feature_tables,
    focus_tables,
    methods,
)
from featsieve.reporting.answer import Answer, against_rivals
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.data_quality import how_it_was_read
from featsieve.reporting.page.curve import Curve
from featsieve.reporting.page.exhibits import Exhibits, Image
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words, visible

FEATURES_BESIDE_ANSWER = 30
MOST_ROWS = 200
"""Of a table, or a list of features. There may be 20,000, and the page must stay small enough to mail."""


@dataclass(frozen=True)
class Section:
    plan: DatasetPlan
    audit: Audit
    exported: Exported | None
    columns: ColumnSheet | None
    """A table has one, and a text has none."""
    exhibits: Exhibits
    excerpts: bool = True
    """Whether rows of the data may be shown."""

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def title(self) -> str:
        return self.summary.title

    @property
    def summary(self) -> Summary:
        return self.exhibits.summaries[self.name]

    @cached_property
    def words(self) -> Words:
        return self.exhibits.words.about(self.summary)

    @cached_property
    def answer(self) -> Answer:
        return Answer.of(self.summary, self.exported, self.words)

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.audit.findings, self.words.language, self.summary.choice.is_near_perfect)

    @property
    def how_it_was_read(self) -> list[str]:
        return how_it_was_read(self.audit, self.words)

    @property
    def refusals(self) -> dict[str, str]:
        return {self.words.selector(name): message for name, message in self.summary.refusals.items()}

    @property
    def first_features(self) -> list[str]:
        return [name for name, _ in self.listed_features[:FEATURES_BESIDE_ANSWER]]

    @property
    def listed_features(self) -> list[tuple[str, float | None]]:
        return [(visible(name), score) for name, score in self.answer.ranked_features[:MOST_ROWS]]

    @cached_property
    def curve(self) -> Curve | None:
        return Curve.of(self.summary)

    @property
    def curve_caption(self) -> str:
        assert self.curve
        words, classifier = self.words, self.words.classifier(self.curve.lead[0].cell.classifier)
        is_ringed = self.answer.recommends and any(
            each.cell == self.summary.choice.cell for each in self.curve.lead
        )
        return words.sentences(
            words("page.curve", metric=words.metric_heading(self.summary.metric), classifier=classifier),
            words("page.curve_chosen") if is_ringed else "",
            words("page.curve_of_test") if self.summary.n_inner_folds else "",
            words("page.curve_others") if self.curve.others else "",
        )

    @cached_property
    def errors(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        """For each true and predicted class, a few rows as their id and excerpt."""
        confusions: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for each in self.answer.exported.errors if self.excerpts else ():
            confusions.setdefault((each.label, each.predicted), []).append((each.id, each.text))
        return confusions

    @property
    def focus_verdicts(self) -> list[str]:
        return focus_tables.verdicts(self.summary, self.words)

    @property
    def column_tables(self) -> dict[str, Table]:
        if not self.columns:
            return {}
        tables = column_tables.tables(self.columns, self.words).items()
        return {f"{self.name}/{kind}": self._shortened(table) for kind, table in tables if table.rows}

    @property
    def confusion_table(self) -> Table:
        return class_tables.confusion(self.summary, self.words)

    @property
    def term_tables(self) -> dict[str, Table]:
        """Several labels have their terms beside their scores instead."""
        return {} if self.summary.label_features else feature_tables.term_tables(self.summary, self.words)

    @property
    def against_rivals(self) -> str:
        return against_rivals(self.summary, self.words)

    @property
    def facts(self) -> list[tuple[str, str]]:
        return list(data_quality.facts(self.audit, self.words))

    @property
    def remarks(self) -> list[tuple[str, str]]:
        return list(methods.remarks(self.plan, self.summary, self.words))

    @property
    def methods_paragraph(self) -> str:
        return methods.paragraph(self.plan, self.summary, self.audit, self.words)

    def tables(self, *kinds: str) -> dict[str, Table]:
        return {name: self._shortened(each) for name, each in self.exhibits.tables(self.name, kinds).items()}

    def images(self, *kinds: str) -> list[Image]:
        return self.exhibits.images(self.name, kinds)

    def _shortened(self, table: Table) -> Table:
        if len(table.rows) <= MOST_ROWS:
            return table
        notice = self.words("page.first_rows", n=MOST_ROWS, rows=len(table.rows), dataset=self.name)
        return replace(table, rows=table.rows[:MOST_ROWS], note=self.words.sentences(notice, table.note))
