"""The column sheet as three tables: of the data's columns, of their WoE bins, and of their effects."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from math import floor, isfinite, isinf, isnan, log10

from featsieve.reporting import table_cells as cells
from featsieve.reporting.column_sheet import MISSING_CELLS, Column, ColumnSheet, Effect, Effects, WoeBin
from featsieve.reporting.table import Row, Table, TableCell
from featsieve.reporting.words import Words, fixed

EVENTS_A_TERM, HIGH_VIF = 10, 10
_NAMED_CATEGORIES, _NAMED_TERMS, _LONGEST_CATEGORY = 12, 5, 40
_STATISTICS = {"chosen": (100, 0), "missing": (100, 1)}
_STATISTICS |= dict.fromkeys(("auc", "spearman", "iv", "psi"), (1, 3)) | {"association": (1, 2)}
"""Fields of a Column, each with the factor and the decimals that it is shown with."""


def columns(sheet: ColumnSheet, words: Words) -> Table:
    known = [key for key in _STATISTICS if any(getattr(column, key) is not None for column in sheet.columns)]
    has_limits = any(column.failed_limit for column in sheet.columns)

    def row(column: Column) -> Iterator[TableCell | str]:
        is_kept, evidence = column.reason == "kept", words.translated(f"evidence.{column.evidence}", "")
        yield from (TableCell(column.name, bold=is_kept), cells.yes_or_no(is_kept, words))
        yield from (_why(column, words), evidence, cells.number(column.rank, 0))
        for key in known:
            value, (factor, decimals) = getattr(column, key), _STATISTICS[key]
            yield cells.number(None if value is None else factor * value, decimals)
        yield from [column.failed_limit] * has_limits

    header = ["column", "kept", "why", "evidence", "rank", *known, *["failed_limit"] * has_limits]
    return Table.of(
        words("columns.caption"),
        [words(f"columns.{key}") for key in header],
        map(row, sheet.columns),
        words("columns.exported" if sheet.is_exported else "columns.not_exported"),
        words("columns.evidence_note"),
        words("columns.rows", n=sheet.n_rows),
        *(words(f"columns.{key}_note") for key in ("chosen", "auc", "spearman") if key in known),
        words("columns.test_psi_note" if sheet.has_test_part else "columns.psi_note") * ("psi" in known),
        words("columns.limit_note") * has_limits,
    )


def _why(column: Column, words: Words) -> str:
    if column.reason == "audit":
        return words.translated(f"why.{column.detail}", words("why.audit"))
    return words(f"why.{column.reason}", other=column.detail)


def woe(sheet: ColumnSheet, words: Words) -> Table:
    rows, binned = list[Row](), [column for column in sheet.columns if column.bins]
    for column in binned:
        for each in column.bins:
            figures = each.rows, each.positives, 100 * each.positives / each.rows, each.woe, each.iv
            label = _bin_label(each, column.kind == "date", words)
            rows.append((column.name, label, *map(cells.number, figures, (0, 0, 1, 3, 4))))
    header = [words(f"columns.{key}") for key in ("column", "bin", "n", "positives", "rate", "woe", "iv")]
    is_cut = len(binned) < sum(column.iv is not None for column in sheet.columns)
    note, cut = words("columns.woe_note", label=sheet.positive), words("columns.some_binned", n=len(binned))
    return Table.of(words("columns.woe_caption"), header, rows, note, cut * is_cut)


def _bin_label(woe_bin: WoeBin, is_date: bool, words: Words) -> str:
    if woe_bin.low is None or woe_bin.high is None:
        return words.some(woe_bin.categories, _NAMED_CATEGORIES) or words("columns.missing_bin")
    low, high = (_edge(each, is_date) for each in (woe_bin.low, woe_bin.high))
    return f"({low}, {high}{')' if isinf(woe_bin.high) else ']'}"


def _edge(value: float, is_date: bool) -> str:
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    if is_date:  # days since 1970
        return f"{datetime(1970, 1, 1) + timedelta(value):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return f"{value:.10g}"


def effects(sheet: ColumnSheet, words: Words) -> Table | None:
    if not (found := sheet.effects):
        return None
    several = len(found.outcomes) > 1
    rows: list[Row] = [
        (
            _term(each, words),
            *[each.outcome] * several,
            *_estimate(each.alone_estimate, each.alone_low, each.alone_high, each.alone_p),
            *_estimate(each.estimate, each.low, each.high, each.p),
            words(f"effects.{each.direction}"),
            cells.number(each.vif if isfinite(each.vif) else None, 1),
        )
        for each in found.rows
    ]
    keys = [f"effects.{kind}{part}" for kind in ("alone", "adjusted") for part in ("", "_interval", "_p")]
    header = map(words, ["columns.column", *["column.class"] * several, *keys, "effects.direction"])
    return Table.of(words("effects.caption"), [*header, "VIF"], rows, *_notes(found, sheet, words))


def _notes(found: Effects, sheet: ColumnSheet, words: Words) -> Iterator[str]:
    applies = {
        "each_class" if len(found.outcomes) > 1 else "model": True,
        "units": True,
        "best_try": not any(each.reason == "kept" for each in sheet.columns),
        "selected": True,
        "grouped": sheet.is_grouped,
        "some_columns": found.n_columns < found.n_kept,
        "some_adjusted": found.n_adjusted < found.n_columns,
        "few_events": found.n_events < EVENTS_A_TERM * found.n_terms,
    }
    fields = dict(found, n=found.n_rows, label=found.outcomes[0])
    yield from (words(f"effects.{key}", **fields) for key in applies if applies[key])
    affected = {
        "separated": [each for each in found.rows if isnan(each.estimate) and isfinite(each.vif)],
        "collinear": [each for each in found.rows if each.vif > HIGH_VIF],
    }
    for key, some in affected.items():
        if names := list(dict.fromkeys(_term(each, words) for each in some)):
            yield words(f"effects.{key}", names=words.some(names, _NAMED_TERMS))


def _term(effect: Effect, words: Words) -> str:
    category = words("columns.missing_bin") if effect.category == MISSING_CELLS else effect.category
    category = category[:_LONGEST_CATEGORY] + "…" * (len(category) > _LONGEST_CATEGORY)
    if effect.reference:
        return words("effects.against", name=effect.feature, category=category, reference=effect.reference)
    return f"{effect.feature} {category}".strip()


def _estimate(estimate: float, low: float, high: float, p: float) -> list[TableCell]:
    """With the decimals that the interval's width needs: an odds ratio for one dollar may be 1.00002."""
    if isnan(estimate):
        return [cells.EMPTY] * 3
    decimals = max(1 - floor(log10(high - low)), 0) if 0 < high - low < 1e300 else 2

    def shown(value: float) -> str:
        if decimals > 8 or abs(value) >= 1e7 or 0 < abs(value) < 1e-4:
            return f"{value:.3g}".replace("-", "−")
        return fixed(value, max(decimals, 2 - floor(log10(abs(value) or 1)) - (abs(value) < 1)))

    interval = TableCell(f"[{shown(low)}, {shown(high)}]", estimate)
    return [TableCell(shown(estimate), estimate), interval, cells.p_value(p)]
