"""Filling the page's templates. report.html is the outline, and includes the others."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from featsieve.reporting.answer import against_rivals
from featsieve.reporting.class_tables import confusion
from featsieve.reporting.data_quality import facts, how_it_was_read
from featsieve.reporting.feature_tables import term_tables
from featsieve.reporting.focus_tables import verdicts
from featsieve.reporting.formats import latex
from featsieve.reporting.methods import paragraph, remarks
from featsieve.reporting.page import curve
from featsieve.reporting.page.exhibits import Exhibits
from featsieve.reporting.page.section import Section

_FOR_TEMPLATES = (
    against_rivals,
    confusion,
    facts,
    how_it_was_read,
    paragraph,
    remarks,
    term_tables,
    verdicts,
)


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
    environment.globals.update({function.__name__: function for function in _FOR_TEMPLATES})
    return environment.get_template("report.html").render(
        title=title,
        datasets=sections,
        exhibits=exhibits,
        versions=versions,
        words=exhibits.words,
        latex=latex.source,
        plot=curve,
    )
