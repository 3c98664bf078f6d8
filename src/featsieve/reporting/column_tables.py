"""The column sheet as two tables: a row for each column of the data, and a row for each WoE bin."""

from datetime import datetime, timedelta
from math import isinf

from featsieve.reporting import table_cells as cells
from featsieve.reporting.column_sheet import Column, ColumnSheet, WoeBin
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words

_NAMED_CATEGORIES = 12
_STATISTICS = {
    "chosen": (100, 0),
    "missing": (100, 1),
    "auc": (1, 3),
    "spearman": (1, 3),
    "iv": (1, 3),
    "psi": (1, 3),
    "association": (1, 2),
}
"""Fields of a Column, each with the factor and the decimals that it is shown with."""


def columns(sheet: ColumnSheet, words: Words) -> Table:
    known = [key for key in _STATISTICS if any(getattr(column, key) is not None for column in sheet.columns)]
    has_limits = any(column.failed_limit for column in sheet.columns)

    def statistic(column: Column, key: str) -> TableCell:
        value, (factor, decimals) = getattr(column, key), _STATISTICS[key]
        return cells.number(None if value is None else factor * value, decimals)

    rows = [
        [
            TableCell(column.name, bold=column.reason == "kept"),
            TableCell(words("column.yes" if column.reason == "kept" else "column.no")),
            TableCell(_why(column, words)),
            TableCell(words.translated(f"evidence.{column.evidence}", "")),
            cells.number(column.rank, 0),
            *(statistic(column, key) for key in known),
            *[TableCell(column.failed_limit)] * has_limits,
        ]
        for column in sheet.columns
    ]
    header = ["column", "kept", "why", "evidence", "rank", *known, *["failed_limit"] * has_limits]
    note = words.sentences(
        words("columns.exported" if sheet.is_exported else "columns.not_exported"),
        words("columns.evidence_note"),
        words("columns.rows", n=sheet.n_rows),
        *(words(f"columns.{key}_note") for key in ("chosen", "auc", "spearman") if key in known),
        words("columns.test_psi_note" if sheet.has_test_part else "columns.psi_note") * ("psi" in known),
        words("columns.limit_note") * has_limits,
    )
    caption = words("columns.caption")
    return Table(caption, [words(f"columns.{key}") for key in header], rows, note)


def _why(column: Column, words: Words) -> str:
    if column.reason == "audit":
        return words.translated(f"why.{column.detail}", words("why.audit"))
    return words(f"why.{column.reason}", other=column.detail)


def woe(sheet: ColumnSheet, words: Words) -> Table:
    rows = [
        [
            TableCell(column.name),
            TableCell(_bin_label(each, column.kind == "date", words)),
            cells.number(each.rows, 0),
            cells.number(each.positives, 0),
            cells.number(100 * each.positives / each.rows, 1),
            cells.number(each.woe, 3),
            cells.number(each.iv, 4),
        ]
        for column in sheet.columns
        for each in column.bins
    ]
    header = [words(f"columns.{key}") for key in ("column", "bin", "n", "positives", "rate", "woe", "iv")]
    n_binned = sum(bool(column.bins) for column in sheet.columns)
    is_cut = any(column.iv is not None and not column.bins for column in sheet.columns)
    note = words.sentences(
        words("columns.woe_note", label=sheet.positive),
        words("columns.some_binned", n=n_binned) if is_cut else "",
    )
    return Table(words("columns.woe_caption"), header, rows, note)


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
