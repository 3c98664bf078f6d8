"""Filling the page's templates. report.html is the outline, and includes the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from featsieve.audit.explanation import Explanation, explain
from featsieve.audit.findings import Audit
from featsieve.config.plan import DatasetPlan
from featsieve.evaluation.choice import Exported
from featsieve.reporting import class_tables, data_quality, feature_tables, focus_tables, methods
from featsieve.reporting.answer import Answer
from featsieve.reporting.exhibits import Exhibits
from featsieve.reporting.formats import latex
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words, visible
from featsieve.translation import translate

MOST_ROWS = 200
"""Of a table, or a list of features. There may be 20,000, and the page must stay small enough to mail."""


@dataclass(frozen=True)
class Section:
    """What the page says of one data set. The templates answer.html and dataset.html lay it out."""

    plan: DatasetPlan
    audit: Audit
    exported: Exported | None
    exhibits: Exhibits
    excerpts: bool
    """Whether rows of the data may be shown."""

    @property
    def summary(self) -> Summary:
        return self.exhibits.summaries[self.plan.name]

    @cached_property
    def words(self) -> Words:
        return self.exhibits.words.about(self.summary)

    @cached_property
    def answer(self) -> Answer:
        return Answer.of(self.summary, self.exported, self.words, self.exhibits.sheets.get(self.plan.name))

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.audit.findings, self.words.language, self.summary.choice.is_near_perfect)


def render(
    title: str | None, sections: Sequence[Section], exhibits: Exhibits, versions: Mapping[str, str]
) -> str:
    """The whole page, which needs no other file."""
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.loader = FileSystemLoader(Path(__file__).with_name("templates"))
    for module in (class_tables, data_quality, feature_tables, focus_tables, latex, methods):
        jinja.globals[module.__name__.rpartition(".")[2]] = module
    jinja.globals |= {"map": map, "translate": translate, "visible": visible, "most_rows": MOST_ROWS}
    template = jinja.get_template("report.html")
    return template.render(title=title, datasets=sections, exhibits=exhibits, versions=versions)
