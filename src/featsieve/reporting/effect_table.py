"""The table of effects, with the warnings that belong below it."""

from collections.abc import Iterator
from math import floor, isfinite, isnan, log10

from featsieve.reporting import table_cells as cells
from featsieve.reporting.column_sheet import MISSING_CELLS, ColumnSheet, Effect
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words, fixed

EVENTS_A_TERM, HIGH_VIF = 10, 10
_NAMED, _LONGEST_CATEGORY = 5, 40


def effects(sheet: ColumnSheet, words: Words) -> Table | None:
    if not (found := sheet.effects):
        return None
    several = len(found.outcomes) > 1
    rows = [
        [
            TableCell(_name(each, words)),
            *[TableCell(each.outcome)] * several,
            TableCell(words(f"effects.{each.direction}")),
            *_cells(each.alone_estimate, each.alone_low, each.alone_high, each.alone_p),
            *_cells(each.estimate, each.low, each.high, each.p),
            cells.number(each.vif, 1) if isfinite(each.vif) else cells.EMPTY,
        ]
        for each in found.rows
    ]
    header = ["columns.column", *["column.class"] * several, "effects.direction"]
    header += [f"effects.{kind}{part}" for kind in ("alone", "adjusted") for part in ("", "_interval", "_p")]
    model = words(
        "effects.each_class" if several else "effects.model", n=found.n_rows, label=found.outcomes[0]
    )
    note = words.sentences(model, words("effects.units"), *_warnings(sheet, words))
    return Table(words("effects.caption"), [*map(words, header), "VIF"], rows, note)


def _warnings(sheet: ColumnSheet, words: Words) -> Iterator[str]:
    found = sheet.effects
    assert found
    applies = {
        "best_try": not any(each.reason == "kept" for each in sheet.columns),
        "selected": True,
        "grouped": sheet.is_grouped,
        "some_columns": found.n_columns < found.n_kept,
        "some_adjusted": found.n_adjusted < found.n_columns,
        "few_events": found.n_events < EVENTS_A_TERM * found.n_terms,
    }
    yield from (words(f"effects.{key}", **dict(found)) for key in applies if applies[key])
    affected = {
        "separated": [each for each in found.rows if isnan(each.estimate) and isfinite(each.vif)],
        "collinear": [each for each in found.rows if each.vif > HIGH_VIF],
    }
    for key, some in affected.items():
        if names := list(dict.fromkeys(_name(each, words) for each in some)):
            yield words(f"effects.{key}", names=words.some(names, _NAMED))


def _name(effect: Effect, words: Words) -> str:
    category = words("columns.missing_bin") if effect.category == MISSING_CELLS else effect.category
    category = category[:_LONGEST_CATEGORY] + "…" * (len(category) > _LONGEST_CATEGORY)
    if effect.reference:
        return words("effects.against", name=effect.feature, category=category, reference=effect.reference)
    return f"{effect.feature} {category}".strip()


def _cells(estimate: float, low: float, high: float, p: float) -> list[TableCell]:
    """With the decimals that the interval's width needs: an odds ratio for one dollar may be 1.00002."""
    if isnan(estimate):
        return [cells.EMPTY] * 3
    decimals = max(1 - floor(log10(high - low)), 0) if 0 < high - low < 1e300 else 2

    def shown(value: float) -> str:
        if decimals > 8 or abs(value) >= 1e7 or (0 < abs(value) < 1e-4 and decimals < 5):
            return f"{value:.3g}".replace("-", "−")
        return fixed(value, max(decimals, 2 - floor(log10(abs(value) or 1)) - (abs(value) < 1)))

    interval = TableCell(f"[{shown(low)}, {shown(high)}]", estimate)
    return [TableCell(shown(estimate), estimate), interval, cells.p_value(p)]
