"""The tables about one method: its gains over its rivals, its sweeps and its ablations."""

from collections.abc import Collection, Sequence
from itertools import chain
from statistics import fmean

from featsieve.config.variants import OTHER_ROLE, Role, displayed, is_number
from featsieve.evaluation.choice import Cell
from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import BestValue, CellResult, Contrast, Focus, Gains, Summary, mean_score
from featsieve.reporting.table import Row, Table, TableCell
from featsieve.reporting.words import Words


def gains(summary: Summary, words: Words, classifier: str = "") -> Table | None:
    """Rival x size. `classifier` is empty if the focus is itself a classifier."""
    focus = summary.focus
    found = next((each for each in focus.gains if classifier in ("", each.partner)), None) if focus else None
    if not focus or not found or not found.rivals:
        return None
    tests = [(words.title(focus.role, rival), own) for rival, own in found.rivals.items()]
    gained = [{c.k: cells.signed(c.difference, words, "*" * c.significant) for c in own} for _, own in tests]
    if len(tests) > 1:
        tests.append((words("row.all_rivals"), every := list(chain(*found.rivals.values()))))
        gained.append({c.k: _mean_gain([each for each in every if each.k == c.k], words) for c in every})
    sizes, lines = cells.by_size(gained, summary, words)
    rows: list[Row] = [
        (rival, *line, _mean_gain(own, words), *map(cells.count, wins_ties_losses(own)))
        for (rival, own), line in zip(tests, lines, strict=True)
    ]
    swept = (each.sweep.title for each in summary.sweeps if list(each.sweep.members) == focus.runs)
    method = next(swept, words.title(focus.role, found.best.run))
    caption = words("table.gains", **_names(method, focus.role, found.partner, words))
    header = [words("column.rival"), *sizes, *words.columns("mean", "wins", "ties", "losses")]
    notes = words("note.gains"), words.holm(summary.test), _picking_note(focus, summary, words)
    return Table.of(caption, header, rows, *notes)


def sweep(summary: Summary, words: Words, name: str) -> Table | None:
    """Value x size."""
    if not (found := next((each for each in summary.sweeps if each.sweep.name == name), None)):
        return None
    swept, best, rows = found.sweep, found.best, []
    headings, lines = _scores(list(found.results.values()), summary, words)
    for run, line in zip(found.results, lines, strict=True):
        values = zip(swept.options, swept.members[run], strict=True)
        named = [TableCell(displayed(o, v), v if is_number(v) else None, run == best.run) for o, v in values]
        rows.append(named + line)
    names = _names(swept.title, swept.role, found.partner, words)
    key = "note.best_by_inner_folds" if summary.n_inner_folds else "note.best_value"
    return Table.of(
        words("table.sweep", **names, options=words.series(swept.symbols)),
        [*swept.symbols, *headings],
        rows,
        cells.spread_note(summary, words),
        words(key, run=words.title(swept.role, best.run), score=words.number(best.score)),
        _other_value_note(swept.role, list(found.results), best, summary, words),
    )


def ablation(summary: Summary, words: Words, name: str) -> Table | None:
    """Variant x size, below the whole method."""
    if not (found := next((each for each in summary.ablations if each.ablation.name == name), None)):
        return None
    role, tests = found.ablation.role, found.variants.values()
    method = words.title(role, found.ablation.whole)
    starred = {each.other.cell for each in chain(*tests) if each.significant}
    curves = [found.whole, *([each.other for each in own] for own in tests)]
    headings, lines = _scores(curves, summary, words, starred)
    changes = [cells.EMPTY, *(_mean_gain(own, words, sign=-1) for own in tests)]
    rows: list[Row] = [(a, *b, c) for a, b, c in zip([method, *found.variants], lines, changes, strict=True)]
    header = [words("column.variant"), *headings, words("column.change")]
    notes = cells.spread_note(summary, words), words("note.ablation"), words.holm(summary.test)
    caption = words("table.ablation", **_names(method, role, found.partner, words))
    return Table.of(caption, header, rows, *notes)


def verdicts(summary: Summary, words: Words) -> list[str]:
    """How the focus did with its first classifier, in sentences: in all, and then against each rival."""
    if not (focus := summary.focus) or not (found := focus.gains[0]).rivals:
        return []
    wins, ties, losses = wins_ties_losses([*chain(*found.rivals.values())])
    names = _names(words.title(focus.role, found.best.run), focus.role, found.partner, words)
    overall = words("focus.overall", **names, wins=wins, ties=ties, losses=losses)
    other_value = _other_value_note(focus.role, focus.runs, found.best, summary, words)
    overall = words.sentences(overall, _picking_note(focus, summary, words), other_value)
    return [overall, *(_verdict(found, rival, focus.role, words) for rival in found.rivals)]


def wins_ties_losses(contrasts: Sequence[Contrast]) -> tuple[int, int, int]:
    """A difference that is not significant is a tie."""
    decided = [each.difference > 0 for each in contrasts if each.significant]
    return sum(decided), len(contrasts) - len(decided), len(decided) - sum(decided)


def _verdict(found: Gains, rival: str, role: Role, words: Words) -> str:
    contrasts, gain = found.rivals[rival], _mean_gain(found.rivals[rival], words).text
    sentences = [words("focus.gain", rival=words.title(role, rival), gain=gain)]
    for side, is_ahead in (("better", True), ("worse", False)):
        if ks := [each.k for each in contrasts if each.significant and (each.difference > 0) == is_ahead]:
            sentences.append(words(f"focus.{side}_at" if ks[0] else f"focus.{side}", sizes=words.series(ks)))
    return words.sentences(*sentences, words("focus.alike") if len(sentences) == 1 else "")


def _names(method: str, role: Role, partner: str, words: Words) -> dict[str, str]:
    return {"method": method, "partner": words.title(OTHER_ROLE[role], partner)}


def _scores(
    curves: Sequence[Sequence[CellResult]], summary: Summary, words: Words, starred: Collection[Cell] = ()
) -> tuple[list[str], list[list[TableCell]]]:
    """Headings, and each curve's score at each size and its mean."""
    scored = [{r.cell.k: cells.score(r, words, marks="*" * (r.cell in starred)) for r in c} for c in curves]
    sizes, lines = cells.by_size(scored, summary, words)
    means = (cells.value(mean_score(own), words) for own in curves)
    return [*sizes, words("column.mean")], [[*line, mean] for line, mean in zip(lines, means, strict=True)]


def _picking_note(focus: Focus, summary: Summary, words: Words) -> str:
    best, key = focus.gains[0].best, "note.picked_by_inner_folds" if summary.n_inner_folds else "note.picked"
    names = _names(words.title(focus.role, best.run), focus.role, focus.gains[0].partner, words)
    return words(key, **names, optimism=words.number(best.optimism)) * (len(focus.runs) > 1)


def _other_value_note(role: Role, runs: list[str], best: BestValue, summary: Summary, words: Words) -> str:
    """Why the recommended model has another value than the sweep's best, if it has."""
    chosen = getattr(summary.choice.cell, role, "")
    return words("note.other_value", run=words.title(role, chosen)) * (chosen in runs and chosen != best.run)


def _mean_gain(contrasts: Sequence[Contrast], words: Words, sign: int = 1) -> TableCell:
    return cells.signed(sign * fmean(each.difference for each in contrasts), words)
