"""The tables about one method: its gains over its rivals, its sweeps and its ablations."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

from featsieve.config.variants import OTHER_ROLE, Role, displayed, is_number
from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import BestValue, CellResult, Contrast, Focus, Gains, Summary, mean_score
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words


def gains(summary: Summary, words: Words, classifier: str = "") -> Table | None:
    """Rival x size. `classifier` is empty if the focus is itself a classifier."""
    focus = summary.focus
    found = next((each for each in focus.gains if classifier in ("", each.partner)), None) if focus else None
    if not focus or not found or not found.rivals:
        return None
    every = [each for contrasts in found.rivals.values() for each in contrasts]
    sizes = cells.sizes_among(each.k for each in every)
    rows = [
        [
            TableCell(words.title(focus.role, rival)),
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
    header += words.columns("mean", "wins", "ties", "losses")
    notes = [
        words("note.gains"),
        cells.significance_note(summary.test, "table", words),
        _picking_note(focus, summary, words),
    ]
    swept = (each.sweep.title for each in summary.sweeps if list(each.sweep.members) == focus.runs)
    method = next(swept, words.title(focus.role, found.best.run))
    return Table(_caption("gains", method, focus.role, found.partner, summary, words), header, rows, notes)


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
    notes = [
        cells.spread_note(summary, words),
        words(key, run=words.title(swept.role, best.run), score=words.number(best.score)),
        _other_value_note(swept.role, list(found.results), best, summary, words),
    ]
    caption = _caption(
        "sweep", swept.title, swept.role, found.partner, summary, words, options=words.series(swept.symbols)
    )
    return Table(caption, header, rows, notes)


def ablation(summary: Summary, words: Words, name: str) -> Table | None:
    """Variant x size, below the whole method."""
    if not (found := next((each for each in summary.ablations if each.ablation.name == name), None)):
        return None
    role = found.ablation.role
    method = words.title(role, found.ablation.whole)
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
    notes = [
        cells.spread_note(summary, words),
        words("note.ablation"),
        cells.significance_note(summary.test, "table", words),
    ]
    return Table(_caption("ablation", method, role, found.partner, summary, words), header, rows, notes)


def verdicts(summary: Summary, words: Words) -> list[str]:
    """How the focus did with its first classifier, in sentences: in all, and then against each rival."""
    if not (focus := summary.focus) or not (found := focus.gains[0]).rivals:
        return []
    words = words.about(summary)
    wins, ties, losses = wins_ties_losses([each for tests in found.rivals.values() for each in tests])
    overall = words(
        "focus.overall",
        method=words.title(focus.role, found.best.run),
        partner=words.title(OTHER_ROLE[focus.role], found.partner),
        metric=words.metric(summary.metric),
        wins=wins,
        ties=ties,
        losses=losses,
    )
    other_value = _other_value_note(focus.role, focus.runs, found.best, summary, words)
    overall = words.sentences(overall, _picking_note(focus, summary, words), other_value)
    return [overall, *(_verdict(found, rival, focus.role, words) for rival in found.rivals)]


def wins_ties_losses(contrasts: Sequence[Contrast]) -> tuple[int, int, int]:
    """A difference that is not significant is a tie."""
    decided = [each.difference > 0 for each in contrasts if each.significant]
    return sum(decided), len(contrasts) - len(decided), len(decided) - sum(decided)


def _verdict(found: Gains, rival: str, role: Role, words: Words) -> str:
    contrasts, gain = found.rivals[rival], cells.signed(_mean_gain(found.rivals[rival]), words).text
    sentences = [words("focus.gain", rival=words.title(role, rival), gain=gain)]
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
    partner = words.title(OTHER_ROLE[role], partner)
    return words(f"table.{kind}", method=method, partner=partner, metric=metric, **more)


def _score_cells(results: Sequence[CellResult], sizes: Sequence[int | None], words: Words) -> list[TableCell]:
    """The score at each size, and their mean."""
    by_size = {result.cell.k: cells.score(result, words) for result in results}
    return [*cells.in_columns(by_size, sizes), cells.value(mean_score(results), words)]


def _picking_note(focus: Focus, summary: Summary, words: Words) -> str:
    best, key = focus.gains[0].best, "note.picked_by_inner_folds" if summary.n_inner_folds else "note.picked"
    note = words(key, run=words.title(focus.role, best.run), optimism=words.number(best.optimism))
    return note if len(focus.runs) > 1 else ""


def _other_value_note(role: Role, runs: list[str], best: BestValue, summary: Summary, words: Words) -> str:
    """Why the recommended model has another value than the sweep's best, if it has."""
    chosen = getattr(summary.choice.cell, role, "")
    return words("note.other_value", run=words.title(role, chosen)) * (chosen in runs and chosen != best.run)


def _mean_gain(contrasts: Sequence[Contrast]) -> float:
    return fmean(each.difference for each in contrasts)


def _star(contrast: Contrast) -> str:
    return "*" if contrast.significant else ""
