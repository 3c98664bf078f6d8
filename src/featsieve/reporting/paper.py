"""The few tables and figures that a paper needs, each holding every data set."""

from collections.abc import Sequence
from dataclasses import replace

from featsieve.reporting.contents import Exhibit
from featsieve.reporting.exhibits import Exhibits, Picture
from featsieve.reporting.table import Table, TableCell


def tables(exhibits: Exhibits, wanted: Sequence[Exhibit]) -> list[Table]:
    """The tables that differ only in their data set become one."""
    words, alike = exhibits.words, dict[str, dict[Exhibit, Table]]()
    titles = {"dataset": words("label.each"), "dataset_translated": words.in_other_language()("label.each")}
    unnamed = {
        name: summary.model_copy(update={"titles": summary.titles.model_copy(update=titles)})
        for name, summary in exhibits.summaries.items()
    }
    for exhibit in wanted:
        if (table := replace(exhibits, summaries=unnamed).table(exhibit)).rows:
            alike.setdefault(table.caption, {})[exhibit] = exhibits.for_print(exhibit, table)
    return [
        _stacked([(_title(exhibits, name), table) for name, table in some.items()])
        if len(some) > 1
        else exhibits.for_print(first := next(iter(some)), exhibits.table(first))
        for some in alike.values()
    ]


def figures(exhibits: Exhibits, wanted: Sequence[Exhibit]) -> list[list[tuple[str, Picture]]]:
    """For each figure, its pictures with their data sets' titles. They share their captions."""
    alike: dict[tuple, list[tuple[str, Picture]]] = {}
    for each in wanted:
        if picture := exhibits.pictures(each.dataset, each.kind).get(each):
            key = each.subject, picture.captions[0]
            alike.setdefault(key, []).append((_title(exhibits, each), picture))
    return list(alike.values())


def _title(exhibits: Exhibits, exhibit: Exhibit) -> str:
    return exhibits.summaries[exhibit.dataset].titles.dataset if exhibit.dataset else ""


def _stacked(parts: Sequence[tuple[str, Table]]) -> Table:
    """Each data set's rows below its own headings. A note that holds for only some of them names each."""
    width, rows = max(len(table.header) for _, table in parts), []
    for title, table in parts:
        blanks = [""] * (width - len(table.header))
        rows.append([TableCell(text, heads=True) for text in (title, *table.header[1:], *blanks)])
        rows += [[*row, *map(TableCell, blanks)] for row in table.rows]
    first = parts[0][1]
    shared = [note for note in first.notes if all(note in table.notes for _, table in parts)]
    own = [f"[{name}] {note}" for name, table in parts for note in table.notes if note not in ("", *shared)]
    return replace(first, header=[cell.text for cell in rows[0]], rows=rows[1:], notes=shared + own)
