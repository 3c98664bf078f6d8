"""A data set's results in brief, as plain text for a terminal or a notebook."""

from featsieve.audit.explanation import explain
from featsieve.audit.findings import Audit
from featsieve.evaluation.choice import Exported
from featsieve.reporting.answer import Answer
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.data_quality import how_it_was_read
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words, visible

_MOST_SELECTORS, _NAMED_COLUMNS = 12, 8


def answer_lines(
    summary: Summary, exported: Exported | None, audit: Audit, sheet: ColumnSheet | None, words: Words
) -> list[str]:
    """The headline, the rest of the answer, the smaller models, and what the audit found."""
    words = words.about(summary)
    answer, reading = Answer.of(summary, exported, words, sheet), audit.reading
    lines = answer.sentences()
    if smaller := [words("answer.trade_off", **each._asdict()) for each in answer.trade_offs]:
        lines += [words("terminal.smaller"), *(f"  - {each}" for each in smaller)]
    # A data set of the catalog has a credit, and a known label.
    if reading.label_column and not reading.credit:
        key = "terminal.predicting_from" if reading.text_columns else "terminal.predicting"
        if reading.text_columns and audit.columns:
            key = "terminal.predicting_beside"
        texts, columns = words.listed(reading.text_columns), words.some(list(audit.columns), _NAMED_COLUMNS)
        label = words.some(reading.label_columns, _NAMED_COLUMNS) or reading.label_column
        lines.append(words(key, label=label, texts=texts, columns=columns))
    lines += how_it_was_read(audit, words)
    lines += explain(audit.findings, words.language, summary.choice.is_near_perfect).lines()
    return list(map(visible, lines))


def best_rows(summary: Summary, words: Words) -> list[list[str]]:
    """Headings, and then each selector's best result from the highest down."""
    words = words.about(summary)
    headings = [words(f"terminal.{name}") for name in ("selector", "classifier", "features")]
    ranked = sorted(summary.shown_selectors.values(), key=lambda selector: -selector.best.merit)
    shown = [each.best for place, each in enumerate(ranked) if place < _MOST_SELECTORS or each.is_baseline]
    rows = []
    for best in shown:
        names = words.selector(best.cell.selector), words.classifier(best.cell.classifier)
        spread = f" ± {words.scale.text(best.sd, 1, best.score):>4}" * (summary.n_splits > 1)
        score = words.scale.text(best.score, 1) + spread
        rows.append([*map(visible, names), f"{best.n_features:,.0f}", score])
    if len(shown) < len(ranked):
        rows.append([words("terminal.more", n=len(ranked) - len(shown)), "", "", ""])
    return [[*headings, words.metric(summary.metric)], *rows]
