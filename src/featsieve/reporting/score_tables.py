"""The tables that compare every selector's scores and times."""

from dataclasses import replace
from itertools import chain
from math import isnan

from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import CellResult, Contrast, Summary, highest
from featsieve.reporting.table import Row, Table, TableCell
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
    every_gain = summary.focus.gains if summary.focus and summary.focus.role == "selector" else []
    gains = next((each for each in every_gain if each.partner == classifier and not metric), None)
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
        is_best = several and result.merit >= tops[k] - cells.TIE
        return cells.score(result, words, is_best, marks, 1 if k else span)

    rows: list[Row] = [
        [f"{words.selector(name)} ({size(own.n_features)})", cell(own, None)]
        if (own := at.get((name, None)))
        else [words.selector(name), *(cell(at.get((name, k)), k) for k in sizes)]
        for name in summary.shown_selectors
    ]
    rows.append([words("row.guessing"), replace(cells.value(summary.guessing[metric], words), span=span)])
    has_arrows = any(result.against_all for result in results)
    applies = {
        "bold": several,
        "own_size": any(k is None for _, k in at),
        "unlike_focus" if gains else "below_best": starred,
        "against_all": has_arrows,
        "unmarked": several and not (gains or starred or has_arrows),
    }
    focus, heading = gains and words.selector(gains.best.run), words.metric_heading(metric)
    return Table.of(
        words("table.scores", classifier=words.classifier(classifier)),
        [words("column.selector"), *([cells.size_heading(k, summary, words) for k in sizes] or [heading])],
        rows,
        cells.spread_note(summary, words),
        *(words(f"note.{key}", focus=focus) for key in applies if applies[key]),
        words.holm(test, "column") * several,
    )


def metrics(summary: Summary, words: Words) -> Table:
    """Selector x metric, with one classifier at one size."""
    results = [selector.compared for selector in summary.shown_selectors.values()]
    quoted, scored = FORMS[summary.target].also_quoted, results[0].metrics
    usual = [*quoted, *scored] if quoted else [name for name in _SIDE_BY_SIDE if name in scored]
    names = list(dict.fromkeys([summary.metric, *summary.other_metrics, *usual]))
    columns = [cells.best_in_bold([each.metrics[name] for each in results], words.by(name)) for name in names]
    rows = [_row(result, words, *scores) for result, *scores in zip(results, *columns, strict=True)]
    if quoted:
        guesses = (cells.value(summary.guessing[name], words.by(name)) for name in names)
        rows.append([words("row.guessing"), cells.EMPTY, *guesses])
    header = words.columns("selector", "n_features") + words.metric_headings(names)
    notes = cells.setting_note(summary, words), cells.spread_note(summary, words, "means")
    return Table.of(words("table.metrics"), header, rows, *notes, words.translated("note.metrics", ""))


def best(summary: Summary, words: Words) -> Table:
    """Each selector at its best classifier and size, by the other metrics too."""
    two_classes = summary.positive is not None
    results = [selector.best for selector in summary.shown_selectors.values()]
    usual = FORMS[summary.target].also_quoted or (_OF_TWO_CLASSES if two_classes else _BESIDE_THE_BEST)
    others = [name for name in usual if name in results[0].metrics and name != summary.metric]
    rows = []
    for result, score in zip(results, cells.highest_in_bold(results, words), strict=True):
        selector, n_features = _row(result, words)
        scores = (cells.value(result.metrics[name], words.by(name)) for name in others)
        rows.append((selector, words.classifier(result.cell.classifier), n_features, score, *scores))
    header = words.columns("selector", "classifier", "n_features")
    header += words.metric_headings([summary.metric, *others])
    guess = words("note.guessing", score=words.number(summary.guessing[summary.metric]))
    notes = words("note.best"), guess, words("note.positive", label=summary.positive) * two_classes
    return Table.of(words("table.best"), header, rows, cells.spread_note(summary, words), *notes)


def comparison(summary: Summary, words: Words) -> Table:
    """The recommended model against each other selector."""
    assert summary.featured

    def row(each: Contrast) -> Row:
        ends = ", ".join(words.number(each.difference + side * each.margin) for side in (-1, 1))
        interval = cells.EMPTY if isnan(each.margin) else TableCell(f"[{ends}]", each.difference)
        scores = cells.score(each.other, words), cells.signed(each.difference, words), interval
        tests = map(cells.p_value, (each.p, each.adjusted_p))
        return _row(each.other, words, *scores, *tests, cells.yes_or_no(each.significant, words))

    header = [*words.columns("selector", "n_features"), words.metric_heading(summary.metric)]
    return Table.of(
        words("table.comparison", cell=words.cell(summary.featured)),
        header + words.columns("difference", "interval", "p", "holm", "significant"),
        map(row, summary.contrasts),
        words("note.comparison", score=words.score(summary.featured)),
        words.holm(summary.test),
        words("note.unadjusted"),
        words("note.other_stars") * any(c.other.below_best and not c.significant for c in summary.contrasts),
        words("note.undefined") * any(isnan(each.p) for each in summary.contrasts),
    )


def weights(summary: Summary, words: Words) -> Table:
    """Selector x term weights, at one size."""
    at, schemes, rows = {result.cell: result for result in summary.results}, summary.weightings, []
    for selector in summary.shown_selectors.values():
        results = [at[selector.compared.cell.model_copy(update={"classifier": each})] for each in schemes]
        rows.append(_row(results[0], words, *cells.highest_in_bold(results, words)))
    header = words.columns("selector", "n_features")
    notes = [cells.spread_note(summary, words), words("note.bold_in_row")]
    if len(set(schemes.values())) == len(schemes):  # one classifier, so the weights alone name the columns
        header += [words(f"weights.{scheme}") for scheme in schemes.values()]
        first = next(iter(schemes))
        swept = (s.sweep.title for s in summary.sweeps if s.sweep.role == "classifier" and first in s.results)
        notes.append(words("note.weights", classifier=next(swept, words.classifier(first))))
    else:
        header += map(words.classifier, schemes)
    return Table.of(words("table.weights"), header, rows, *notes)


def times(summary: Summary, words: Words) -> Table:
    rows = []
    for each in summary.shown_selectors.values():
        seconds = each.compared_seconds, each.compared.fit_seconds, each.compared.predict_seconds
        rows.append(_row(each.compared, words, *map(cells.seconds, seconds)))
    header = words.columns("selector", "n_features", "select", "fit", "predict")
    note = words("note.times", train=summary.n_train, test=summary.n_test)
    return Table.of(words("table.times"), header, rows, cells.setting_note(summary, words), note)


def _row(result: CellResult, words: Words, *more: TableCell | str) -> Row:
    """One that starts with the result's selector and size."""
    return [words.selector(result.cell.selector), cells.count(result.n_features), *more]
