"""Filling the page's templates. report.html is the outline, and includes the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from featsieve.audit.explanation import explain
from featsieve.audit.findings import Audit
from featsieve.config.plan import DatasetPlan
from featsieve.evaluation.choice import Exported
from featsieve.reporting import class_tables, data_quality, feature_tables, focus_tables, methods
from featsieve.reporting.answer import Answer
from featsieve.reporting.exhibits import Exhibits
from featsieve.reporting.formats import latex
from featsieve.reporting.words import visible
from featsieve.translation import translate

MOST_ROWS = 200
"""Of a table, or a list of features. There may be 20,000, and the page must stay small enough to mail."""


@dataclass
class Section:
    """What the page says of one data set. The templates answer.html and dataset.html lay it out."""

    plan: DatasetPlan
    audit: Audit
    exported: Exported | None
    exhibits: Exhibits
    excerpts: bool
    """Whether rows of the data may be shown."""

    def __post_init__(self) -> None:
        summary = self.summary = self.exhibits.summaries[self.plan.name]
        words = self.words = self.exhibits.words.about(summary)
        self.answer = Answer.of(summary, self.exported, words, self.exhibits.sheets.get(self.plan.name))
        self.explanation = explain(self.audit.findings, words.language, summary.choice.is_near_perfect)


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
