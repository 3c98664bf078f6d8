"""JSON Lines, or one JSON list of objects."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.streams import TextFile, check_document
from featsieve.datasets.tables.sheet import SAMPLE_ROWS, Row, Sheet, take_sample
from featsieve.datasets.targets import label_cell
from featsieve.errors import InputError

_JSON = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)  # numbers are typed by column
# JSON can spell half a surrogate pair, as in a text cut inside an emoji, and nothing could store that.
_HALF_PAIR = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_DEEPEST = 5
_LIST_START, _NEXT_ITEM = re.compile(r"\s*\[\s*"), re.compile(r"\s*,\s*|(\s*\]\s*\[)+\s*")


class JsonLines(Sheet):
    """An object a line, or one list of objects, or a list a line."""

    format = "jsonl"

    def __init__(self, file: TextFile, source: Source) -> None:
        super().__init__(file, source)
        self._paths: set[str] = set()
        first = take_sample(self._objects())
        if not any(first):
            raise InputError(f"{self.path} is empty. Check `path`.")
        self._keys = list(dict.fromkeys(chain.from_iterable(first)))
        self.set_names(self._keys)
        self.nested = frozenset(i for i, key in enumerate(self._keys) if key in self._paths)
        self.sample = list(map(self._row, first))

    def rows(self) -> Iterator[Row]:
        known = set(self._keys)
        for record in self._objects():
            for key in sorted(record.keys() - known):
                self.skipped[key] = "unused_column", f"{key} (in none of the first {SAMPLE_ROWS:,} rows)"
            yield self._row(record)

    def _row(self, record: dict[str, Any]) -> Row:
        row: list[Any] = list(map(record.get, self._keys))
        for i, cell in enumerate(row):
            if type(cell) is not str:
                if isinstance(cell, list):
                    self.lists.add(i)
                row[i] = label_cell(cell) if i == self.label_at else as_text(cell)
        return row

    def _flattened(self, record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
        """Each key of an inner object becomes a column of its own, such as meta.topic."""
        flat: dict[str, Any] = {}
        for key, value in record.items():
            if isinstance(value, dict) and prefix.count(".") < _DEEPEST:
                flat |= self._flattened(value, f"{prefix}{key}.")
            else:
                flat[prefix + key] = value
        if prefix:
            self._paths.update(flat)
        return flat

    def _objects(self) -> Iterator[dict[str, Any]]:
        start = next((block for block in self.file.blocks(whole_lines=False) if block.strip()), "")
        if start.lstrip().startswith("["):
            values = self._listed()
        else:
            values = (self._parse(line, n) for n, line in enumerate(self.file.lines(), 1) if line.strip())
        for number, value in enumerate(values, 1):
            if not isinstance(value, dict):
                raise InputError(
                    f'{self.path}, row {number}: expected an object, as in {{"text": "", "label": ""}}.'
                )
            yield self._flattened(value) if dict in map(type, value.values()) else value

    def _listed(self) -> Iterator[Any]:
        """The items of the lists, as they are read: a look at the first does not cost the whole file."""
        blocks = self.file.blocks(whole_lines=False)
        text, at, line, before = "", 0, 1, _LIST_START
        while True:
            try:
                if not (gap := before.match(text, at)):
                    raise ValueError
                end = _JSON.raw_decode(text, gap.end())[1]
            except (RecursionError, ValueError):  # the item is cut short, or the list is over, or at fault
                line, text, at = line + text.count("\n", 0, at), text[at:], 0
                check_document(f"The item at line {line} of {self.path}", len(text), self.source)
                if more := "".join(islice(blocks, 1 + len(text) // 50_000)):
                    text += more
                    continue
                self._parse(text if before is _LIST_START else f"[{{}}{text}", line)  # raises any fault
                return
            yield self._parse(text[gap.end() : end], line)
            at, before = end, _NEXT_ITEM

    def _parse(self, text: str, line: int) -> Any:
        try:
            return _JSON.decode(_HALF_PAIR.sub(r"\1", text) if "\\u" in text else text)
        except json.JSONDecodeError as error:
            place = f"{self.path}, line {line + text.rstrip().count(chr(10), 0, error.pos)}"
            raise InputError(f"{place}: not JSON ({error.msg}). Write one whole object a line.") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{self.path}, line {line}: a value is too deep or too long. Remove it."
            ) from None
