"""Tables as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from featsieve.reporting.table import Entry, Table, printable
from featsieve.reporting.words import Words

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]")


def write_document(path: Path, tables: Iterable[Table], words: Words) -> None:
    blocks = (block for number, table in enumerate(tables, 1) for block in _blocks(table, number, words))
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def _blocks(table: Table, number: int, words: Words) -> Iterator[str]:
    yield f"**{words('label.table', n=number)}** {_escape(table.caption)}"
    rule = [":-:" if numeric else ":--" for numeric in table.numeric_columns()]
    rows = [map(_escape, table.header), rule, *(map(_entry, row) for row in table.grid())]
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if table.note:
        yield words("label.note") + _escape(table.note)


def _entry(entry: Entry) -> str:
    text = _escape(entry.text)
    return (f"**{text}**" if entry.bold else text) + _escape(entry.marks)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
