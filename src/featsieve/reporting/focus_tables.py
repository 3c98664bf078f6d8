"""The tables about one method: its gains over its rivals, its sweeps and its ablations."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

from featsieve.config.variants import Role, displayed, is_number
from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import BestValue, CellResult, Contrast, Gains, Summary, mean_score
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words


def gains(summary: Summary, words: Words, classifier: str) -> Table | None:
    """Rival x size. `classifier` is empty if the focus is itself a classifier."""
    focus = summary.focus
    found = next((each for each in focus.gains if classifier in ("", each.partner)), None) if focus else None
    if not focus or not found or not found.rivals:
        return None
    every = [each for contrasts in found.rivals.values() for each in contrasts]
    sizes = cells.sizes_among(each.k for each in every)
    rows = [
        [
            TableCell(cells.title(focus.role, rival, words)),
            *cells.in_columns({c.k: cells.signed(c.difference, words, _star(c)) for c in contrasts}, sizes),
            cells.signed(_mean_gain(contrasts), words),
            *map(cells.count, wins_ties_losses(contrasts)),
        ]
        for rival, contrasts in found.rivals.items()
    ]
    if len(rows) > 1:
        means = [_mean_gain([each for each in every if each.k == k]) for k in sizes] + [_mean_gain(every)]
        totals = map(cells.count, wins_ties_losses(every))
        signed = (cells.signed(mean, words) for mean in means)
        rows.append([TableCell(words("row.all_rivals")), *signed, *totals])
    header = [words("column.rival"), *(cells.size_heading(k, summary, words) for k in sizes)]
    header += [words(f"column.{name}") for name in ("mean", "wins", "ties", "losses")]
    note = words.sentences(
        words("note.gains"),
        cells.significance_note(summary.test, "table", words),
        _picking_note(found.best, summary, words) if len(focus.runs) > 1 else "",
    )
    method = cells.title(focus.role, found.best.run, words)
    return Table(_caption("gains", method, focus.role, found.partner, summary, words), header, rows, note)


def sweep(summary: Summary, words: Words, name: str) -> Table | None:
    """Value x size."""
    if not (found := next((each for each in summary.sweeps if each.sweep.name == name), None)):
        return None
    swept, best = found.sweep, found.best
    sizes = cells.sizes_among(result.cell.k for results in found.results.values() for result in results)
    rows = [
        [
            *(
                TableCell(displayed(option, value), value if is_number(value) else None, bold=run == best.run)
                for option, value in zip(swept.options, swept.members[run], strict=True)
            ),
            *_score_cells(results, sizes, words),
        ]
        for run, results in found.results.items()
    ]
    header = [*swept.symbols, *(cells.size_heading(k, summary, words) for k in sizes), words("column.mean")]
    key = "note.best_by_inner_folds" if summary.n_inner_folds else "note.best_value"
    note = words.sentences(
        cells.spread_note(summary, words),
        words(key, run=cells.title(swept.role, best.run, words), score=words.number(best.score)),
    )
    caption = _caption(
        "sweep", swept.title, swept.role, found.partner, summary, words, options=words.series(swept.symbols)
    )
    return Table(caption, header, rows, note)


def ablation(summary: Summary, words: Words, name: str) -> Table | None:
    """Variant x size, below the whole method."""
    if not (found := next((each for each in summary.ablations if each.ablation.name == name), None)):
        return None
    role = found.ablation.role
    method = cells.title(role, found.ablation.whole, words)
    variants = {label: {each.other.cell.k: each for each in tests} for label, tests in found.variants.items()}
    sizes = cells.sizes_among(chain((result.cell.k for result in found.whole), *variants.values()))
    rows = [[TableCell(method), *_score_cells(found.whole, sizes, words), cells.EMPTY]]
    for label, by_size in variants.items():
        *scores, mean = _score_cells([each.other for each in by_size.values()], sizes, words)
        stars = {k: _star(contrast) for k, contrast in by_size.items()}
        marked = (replace(cell, marks=stars.get(k, "")) for k, cell in zip(sizes, scores, strict=True))
        change = cells.signed(-_mean_gain(found.variants[label]), words)
        rows.append([TableCell(label), *marked, mean, change])
    header = [words("column.variant"), *(cells.size_heading(k, summary, words) for k in sizes)]
    header += [words("column.mean"), words("column.change")]
    note = words.sentences(
        cells.spread_note(summary, words),
        words("note.ablation"),
        cells.significance_note(summary.test, "table", words),
    )
    return Table(_caption("ablation", method, role, found.partner, summary, words), header, rows, note)


def verdicts(summary: Summary, words: Words) -> list[str]:
    """How the focus did with its first classifier, in sentences: in all, and then against each rival."""
    if not (focus := summary.focus) or not (found := focus.gains[0]).rivals:
        return []
    words = words.about(summary)
    wins, ties, losses = wins_ties_losses([each for tests in found.rivals.values() for each in tests])
    overall = words(
        "focus.overall",
        method=cells.title(focus.role, found.best.run, words),
        partner=cells.partner_title(focus.role, found.partner, words),
        wins=wins,
        ties=ties,
        losses=losses,
    )
    picking = _picking_note(found.best, summary, words) if len(focus.runs) > 1 else ""
    return [
        words.sentences(overall, picking),
        *(_verdict(found, rival, focus.role, words) for rival in found.rivals),
    ]


def wins_ties_losses(contrasts: Sequence[Contrast]) -> tuple[int, int, int]:
    """A difference that is not significant is a tie."""
    decided = [each.difference > 0 for each in contrasts if each.significant]
    return sum(decided), len(contrasts) - len(decided), len(decided) - sum(decided)


def _verdict(found: Gains, rival: str, role: Role, words: Words) -> str:
    contrasts, gain = found.rivals[rival], cells.signed(_mean_gain(found.rivals[rival]), words).text
    sentences = [words("focus.gain", rival=cells.title(role, rival, words), gain=gain)]
    for side, is_ahead in (("better", True), ("worse", False)):
        if ks := [each.k for each in contrasts if each.significant and (each.difference > 0) == is_ahead]:
            sentences.append(
                words(f"focus.{side}_at", sizes=words.series(ks)) if ks[0] else words(f"focus.{side}")
            )
    return words.sentences(*sentences, words("focus.alike") if len(sentences) == 1 else "")


def _caption(
    kind: str, method: str, role: Role, partner: str, summary: Summary, words: Words, **more: str
) -> str:
    metric = words.metric(summary.metric) if kind == "gains" else words.metric_heading(summary.metric)
    partner = cells.partner_title(role, partner, words)
    return words(f"table.{kind}", method=method, partner=partner, metric=metric, **more)


def _score_cells(results: Sequence[CellResult], sizes: Sequence[int | None], words: Words) -> list[TableCell]:
    """The score at each size, and their mean."""
    by_size = {result.cell.k: cells.score(result, words) for result in results}
    return [*cells.in_columns(by_size, sizes), cells.value(mean_score(results), words)]


def _picking_note(best: BestValue, summary: Summary, words: Words) -> str:
    if summary.n_inner_folds:
        return words("note.picked_by_inner_folds")
    return words("note.picked", optimism=words.number(best.optimism))


def _mean_gain(contrasts: Sequence[Contrast]) -> float:
    return fmean(each.difference for each in contrasts)


def _star(contrast: Contrast) -> str:
    return "*" if contrast.significant else ""
