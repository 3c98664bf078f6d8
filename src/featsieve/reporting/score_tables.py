"""The tables that compare every selector's scores and times."""

from dataclasses import replace
from itertools import chain
from math import isnan

from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import CellResult, Contrast, Summary, highest
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words, size
from featsieve.target.forms import FORMS

# For classes, each table shows those of its metrics that the data set has.
_SIDE_BY_SIDE = ["accuracy", "macro_precision", "macro_recall", "macro_f1", "roc_auc"]
_BESIDE_THE_BEST = ["accuracy", "macro_f1", "macro_precision", "macro_recall"]
_OF_TWO_CLASSES = ["accuracy", "macro_f1", "roc_auc", "ks", "nmr", "far", "crr", "mr"]


def scores(summary: Summary, words: Words, classifier: str, metric: str = "") -> Table | None:
    """Selector x size, for one classifier, by the study's metric or another."""
    every = summary.other_metrics.get(metric, []) if metric else summary.results
    results = [each for each in summary.shown(every) if each.cell.classifier == classifier]
    if not results:
        return None
    # With a focus, stars give the verdicts of its table of gains: other tests would seem to contradict it.
    gains = None if metric else summary.gains_with("selector", classifier)
    starred = {each.cell for each in results if each.below_best}
    if gains:
        starred = {each.other.cell for each in chain(*gains.rivals.values()) if each.significant}
    test, metric = summary.other_tests.get(metric, summary.test), metric or summary.metric
    words = words.by(metric)
    at = {(result.cell.selector, result.cell.k): result for result in results}
    sizes = sorted({k for _, k in at if k})
    several, span = len(summary.shown_selectors) > 1, len(sizes) or 1
    tops = {k: highest(each for each in results if k in (None, each.cell.k)).merit for k in (*sizes, None)}

    def cell(result: CellResult | None, k: int | None) -> TableCell:
        if not result:
            return cells.EMPTY
        marks = "*" * (result.cell in starred) + {1: "↑", 0: "", -1: "↓"}[result.against_all]
        return cells.score(
            result, words, several and result.merit >= tops[k] - cells.TIE, marks, 1 if k else span
        )

    rows = []
    for name in summary.shown_selectors:
        if own := at.get((name, None)):
            rows.append([TableCell(f"{words.selector(name)} ({size(own.n_features)})"), cell(own, None)])
        else:
            rows.append([TableCell(words.selector(name)), *(cell(at.get((name, k)), k) for k in sizes)])
    guess = summary.guessing[metric]
    rows.append([TableCell(words("row.guessing")), replace(cells.value(guess, words), span=span)])
    applies = {
        "bold": several,
        "own_size": any(k is None for _, k in at),
        "below_best": starred and not gains,
        "unlike_focus": starred and gains,
        "against_all": any(result.against_all for result in results),
        "unmarked": several
        and not gains
        and not starred
        and not any(result.against_all for result in results),
    }
    notes = [
        cells.spread_note(summary, words),
        *(
            words(f"note.{key}", focus=gains and words.selector(gains.best.run))
            for key in applies
            if applies[key]
        ),
        cells.significance_note(test, "column", words) if several else "",
    ]
    heading = words.metric_heading(metric)
    caption = words("table.scores", metric=heading, classifier=words.classifier(classifier))
    headings = [cells.size_heading(k, summary, words) for k in sizes] or [heading]
    return Table(caption, [words("column.selector"), *headings], rows, notes, by_selector=True)


def metrics(summary: Summary, words: Words) -> Table:
    """Selector x metric, with one classifier at one size."""
    results = [selector.compared for selector in summary.shown_selectors.values()]
    quoted, scored = FORMS[summary.target].also_quoted, results[0].metrics
    usual = [*quoted, *scored] if quoted else [name for name in _SIDE_BY_SIDE if name in scored]
    names = list(dict.fromkeys([summary.metric, *summary.other_metrics, *usual]))
    columns = [
        cells.best_in_bold((result.metrics[name] for result in results), words.by(name)) for name in names
    ]
    rows = [
        [TableCell(words.selector(result.cell.selector)), cells.count(result.n_features), *row]
        for result, *row in zip(results, *columns, strict=True)
    ]
    if quoted:
        guesses = [cells.value(summary.guessing[name], words.by(name)) for name in names]
        rows.append([TableCell(words("row.guessing")), cells.EMPTY, *guesses])
    header = words.columns("selector", "n_features") + words.metric_headings(names)
    means = cells.spread_note(summary, words, "means")
    notes = [cells.setting_note(summary, words), means, words.translated("note.metrics", "")]
    return Table(words("table.metrics"), header, rows, notes, by_selector=True)


def best(summary: Summary, words: Words) -> Table:
    """Each selector at its best classifier and size, by the other metrics too."""
    two_classes = summary.positive is not None
    results = [selector.best for selector in summary.shown_selectors.values()]
    usual = FORMS[summary.target].also_quoted or (_OF_TWO_CLASSES if two_classes else _BESIDE_THE_BEST)
    others = [name for name in usual if name in results[0].metrics and name != summary.metric]
    rows = [
        [
            TableCell(words.selector(result.cell.selector)),
            TableCell(words.classifier(result.cell.classifier)),
            cells.count(result.n_features),
            score,
            *(cells.value(result.metrics[name], words.by(name)) for name in others),
        ]
        for result, score in zip(results, cells.highest_in_bold(results, words), strict=True)
    ]
    header = words.columns("selector", "classifier", "n_features")
    header += words.metric_headings([summary.metric, *others])
    notes = [
        cells.spread_note(summary, words),
        words("note.best"),
        words("note.guessing", score=words.number(summary.guessing[summary.metric])),
        words("note.positive", label=summary.positive) if two_classes else "",
    ]
    return Table(words("table.best"), header, rows, notes, by_selector=True)


def comparison(summary: Summary, words: Words) -> Table:
    """The recommended model against each other selector."""
    assert summary.featured

    def row(each: Contrast) -> list[TableCell]:
        other = each.other
        interval = ", ".join(words.number(each.difference + side * each.margin) for side in (-1, 1))
        return [
            TableCell(words.selector(other.cell.selector)),
            cells.count(other.n_features),
            cells.score(other, words),
            cells.signed(each.difference, words),
            cells.EMPTY if isnan(each.margin) else TableCell(f"[{interval}]", each.difference),
            *map(cells.p_value, (each.p, each.adjusted_p)),
            TableCell(words("column.yes" if each.significant else "column.no")),
        ]

    header = [*words.columns("selector", "n_features"), words.metric_heading(summary.metric)]
    header += words.columns("difference", "interval", "p", "holm", "significant")
    notes = [
        words("note.comparison", score=words.score(summary.featured)),
        cells.significance_note(summary.test, "table", words),
        words("note.unadjusted"),
        words("note.other_stars") * any(c.other.below_best and not c.significant for c in summary.contrasts),
        words("note.undefined") if any(isnan(each.p) for each in summary.contrasts) else "",
    ]
    caption = words("table.comparison", cell=words.cell(summary.featured))
    return Table(caption, header, [row(each) for each in summary.contrasts], notes, by_selector=True)


def weights(summary: Summary, words: Words) -> Table:
    """Selector x term weights, at one size."""
    at, schemes = {result.cell: result for result in summary.results}, summary.weightings
    rows = []
    for name, selector in summary.shown_selectors.items():
        results = [at[selector.compared.cell.model_copy(update={"classifier": each})] for each in schemes]
        scored = cells.highest_in_bold(results, words)
        rows.append([TableCell(words.selector(name)), cells.count(results[0].n_features), *scored])
    header = words.columns("selector", "n_features")
    notes = [cells.spread_note(summary, words), words("note.bold_in_row")]
    if len(set(schemes.values())) == len(schemes):  # one classifier, so the weights alone name the columns
        header += [words(f"weights.{scheme}") for scheme in schemes.values()]
        first = next(iter(schemes))
        swept = (s.sweep.title for s in summary.sweeps if s.sweep.role == "classifier" and first in s.results)
        notes.append(words("note.weights", classifier=next(swept, words.classifier(first))))
    else:
        header += map(words.classifier, schemes)
    caption = words("table.weights", metric=words.metric_heading(summary.metric))
    return Table(caption, header, rows, notes, by_selector=True)


def times(summary: Summary, words: Words) -> Table:
    rows = [
        [
            TableCell(words.selector(name)),
            cells.count(each.compared.n_features),
            cells.seconds(each.compared_seconds),
            cells.seconds(each.compared.fit_seconds),
            cells.seconds(each.compared.predict_seconds),
        ]
        for name, each in summary.shown_selectors.items()
    ]
    header = words.columns("selector", "n_features", "select", "fit", "predict")
    notes = [
        cells.setting_note(summary, words),
        words("note.times", train=summary.n_train, test=summary.n_test),
    ]
    return Table(words("table.times"), header, rows, notes, by_selector=True)
