"""A result as text, as HTML for a notebook, and as a figure. The words and drawings are the report's."""

from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

import pandas as pd

from featsieve.api.dataset_result import DatasetResult
from featsieve.api.stored_code import without_stored_files
from featsieve.config.report import ReportSettings
from featsieve.errors import InputError, suggest
from featsieve.reporting.brief import answer_lines, best_rows
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.words import Words, visible
from featsieve.target.forms import FORMS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS_PER_INCH = 110


def as_text(results: DatasetResult, words: Words) -> str:
    lines, caption, best = _parts(results, words)
    return "\n".join(lines if best.empty else [*lines, "", caption, best.to_string(index=False)])


def as_html(results: DatasetResult, words: Words) -> str:
    (headline, *lines), caption, best = _parts(results, words)
    parts = [f"<p><strong>{escape(headline)}</strong></p>"]
    parts += [f'<div style="white-space: pre-wrap">{escape(line)}</div>' for line in lines]
    parts += [] if best.empty else [f"<p>{escape(caption)}</p>", best.to_html(index=False, border=0)]
    # These classes keep a notebook from reading the text between two dollar signs as a formula.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _parts(results: DatasetResult, words: Words) -> tuple[list[str], str, pd.DataFrame]:
    """The answer's lines, and the caption and table of each selector's best result."""
    summary, words = results.summary, words.about(results.summary)
    lines = answer_lines(summary, results.exported, results.audit, words)
    lines += [
        visible(words("page.refused", selector=words.selector(name), message=without_stored_files(message)))
        for name, message in summary.refusals.items()
    ]
    header, *rows = best_rows(summary, words)
    caption = words("terminal.best", dataset=summary.dataset)
    return lines, caption, pd.DataFrame(rows, columns=header)


def figure(kind: str, results: DatasetResult, words: Words, settings: ReportSettings) -> "Figure":
    from featsieve.reporting.figures.canvas import house_style, notice
    from featsieve.reporting.figures.drawing import draw

    summary, name = results.summary, results.summary.dataset
    kinds = ("curves", *FORMS[summary.target].figures, "time", "convergence")
    exhibits = {each: Exhibit(each, name) for each in kinds}
    exhibits |= {each.sweep.name: Exhibit("sweep", name, each.sweep.name) for each in summary.sweeps}
    if kind not in exhibits:
        raise InputError(f"there is no figure {kind!r}. {suggest(kind, exhibits)}")
    png = BytesIO()
    with house_style():
        drawing = draw(exhibits[kind], {name: summary}, words, settings, results.column_sheet)
        drawn: Any = drawing.figure if drawing else notice(words("note.nothing"))
        drawn.savefig(png, format="png")
    # A notebook shows a figure by itself only once pyplot has been used.
    drawn._repr_png_ = lambda: (png.getvalue(), {"width": round(_PIXELS_PER_INCH * drawn.get_figwidth())})
    return drawn
