"""Text formats that name their own columns: JSON Lines and ARFF."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import CHINESE, IN_TABLES
from featsieve.datasets.source import Source
from featsieve.datasets.streams import TextFile, readable
from featsieve.datasets.tables.cells import as_text
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import SAMPLE_ROWS, Sheet, take_sample
from featsieve.errors import InputError


class JsonLines(Sheet):
    """An object a line, or one list of objects."""

    format = "jsonl"

    def __init__(self, path: Path, source: Source, look: int) -> None:
        super().__init__(path, source)
        self._file = TextFile(path, source, CHINESE, look)
        first = take_sample(self._objects())
        if not any(first):
            raise InputError(f"{path} is empty. Check `path`.")
        self._keys = list(dict.fromkeys(chain.from_iterable(first)))
        self.set_names(self._keys)
        self.sample = list(map(self._row, first))

    def rows(self, reading: Reading) -> Iterator[Row]:
        known = set(self._keys)
        for record in self._objects():
            if not known.issuperset(record):
                for key in sorted(record.keys() - known):
                    reading.skip("unused_column", f"{key} (in none of the first {SAMPLE_ROWS:,} rows)")
                known.update(record)
            yield self._row(record)
        self._file.note(self.format, reading)

    def _row(self, record: dict[str, Any]) -> Row:
        # JSON can spell half a surrogate pair, which nothing downstream could store.
        cells = (as_text(record.get(key)) for key in self._keys)
        return [cell if cell.isascii() else cell.encode("utf-8", "replace").decode() for cell in cells]

    def _objects(self) -> Iterator[dict[str, Any]]:
        start = next((line for line in self._file.lines() if line.strip()), "")
        if start.lstrip().startswith("["):
            values = self._parse("".join(self._file.blocks()), 1)
        else:
            values = (self._parse(line, n) for n, line in enumerate(self._file.lines(), 1) if line.strip())
        for number, value in enumerate(values, 1):
            if not isinstance(value, dict):
                raise InputError(
                    f'{self.path}, row {number}: expected an object, as in {{"text": "", "label": ""}}.'
                )
            yield value

    def _parse(self, text: str, line: int) -> Any:
        try:
            return _JSON.decode(text)
        except json.JSONDecodeError as error:
            place = f"{self.path}, line {line + text.rstrip().count(chr(10), 0, error.pos)}"
            raise InputError(f"{place}: not JSON ({error.msg}). Write one whole object a line.") from None


_JSON = json.JSONDecoder(strict=False)


class Arff(Sheet):
    format = "arff"

    def __init__(self, path: Path, source: Source, look: int) -> None:
        super().__init__(path, source)
        self._file = TextFile(path, source, IN_TABLES, look)
        values = self._values()
        (attributes,) = islice(values, 1)
        self.set_names(name for name, _ in attributes)
        self.nominal = frozenset(i for i, (_, kind) in enumerate(attributes) if isinstance(kind, list))
        if len(attributes) - 1 in self.nominal:
            self.usual_label = len(attributes) - 1
        self.sample = take_sample(list(map(as_text, row)) for row in values)

    def rows(self, reading: Reading) -> Iterator[Row]:
        for row in islice(self._values(), 1, None):
            yield list(map(as_text, row))
        self._file.note(self.format, reading)

    def _values(self) -> Iterator[list[Any]]:
        """The attributes, then each row."""
        import arff

        with readable(self.path, arff.ArffException, ValueError):
            content = arff.load(self._file.lines(), return_type=arff.DENSE_GEN)
            yield content["attributes"]
            yield from content["data"]
