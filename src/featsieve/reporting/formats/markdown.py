"""Tables as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from featsieve.reporting.table import Table, TableCell, captions, printable
from featsieve.reporting.words import Words

# An underscore inside a word marks nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")


def write_document(path: Path, tables: Mapping[str, Table], words: Words) -> None:
    blocks = (block for n, table in enumerate(tables.values(), 1) for block in _blocks(table, n, words))
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def _blocks(table: Table, number: int, words: Words) -> Iterator[str]:
    for label, caption in captions(table, number, words):
        yield f"**{label}** {escape(caption)}"
    rule = [":-:" if numeric else ":--" for numeric in table.numeric_columns()]
    yield pipe_table([map(escape, table.header), rule, *(map(_cell, row) for row in table.rows)])
    if note := table.note(words):
        yield escape(note)


def _cell(cell: TableCell) -> str:
    """Markdown has no spans, so empty cells follow one."""
    text = escape(cell.text)
    return (f"**{text}**" if cell.bold else text) + escape(cell.marks) + " | " * (cell.span - 1)


def pipe_table(rows: Iterable[Iterable[str]]) -> str:
    """From a header, a rule and rows, all escaped already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def escape(text: object) -> str:
    """A user's words, which Markdown must not read as markup."""
    return _MARKUP.sub(r"\\\g<0>", printable(str(text)).strip())
