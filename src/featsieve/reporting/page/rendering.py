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
    excerpts: bool = True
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

    @property
    def refusals(self) -> dict[str, str]:
        return {self.words.selector(name): message for name, message in self.summary.refusals.items()}

    @property
    def listed_features(self) -> list[tuple[str, float | None]]:
        return [(visible(name), score) for name, score in self.answer.ranked_features[:MOST_ROWS]]

    @cached_property
    def errors(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        """For each true and predicted class, a few rows as their id and excerpt."""
        confusions: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for each in self.answer.exported.errors if self.excerpts else ():
            confusions.setdefault((each.label, each.predicted), []).append((each.id, each.text))
        return confusions


def render(
    title: str | None, sections: Sequence[Section], exhibits: Exhibits, versions: Mapping[str, str]
) -> str:
    """The whole page, which needs no other file."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for module in (class_tables, data_quality, feature_tables, focus_tables, latex, methods):
        environment.globals[module.__name__.rpartition(".")[2]] = module
    environment.globals["translate"] = translate
    return environment.get_template("report.html").render(
        title=title, datasets=sections, exhibits=exhibits, versions=versions, most_rows=MOST_ROWS
    )
