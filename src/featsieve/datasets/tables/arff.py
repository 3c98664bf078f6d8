"""ARFF as Weka reads it, and KEEL's dialect of it.

liac-arff and SciPy refuse files that Weka reads, and misread escapes and fractions in `integer` attributes.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from html import unescape
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from featsieve.config.source import Source
from featsieve.datasets.decoding import decode
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.sheet import VALUE_BYTES, Row, Sheet, take_sample
from featsieve.errors import InputError

# A comment, a quoted value, a brace or a bare value. Commas and white space only separate them.
_TOKEN = re.compile(r"""%.*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{}]|[^\s,{}%]+""")
_ESCAPE, _ESCAPED = re.compile(r"\\(u001E|.)"), {"n": "\n", "r": "\r", "t": "\t", "u001E": "\x1e"}
_XML_LABEL = re.compile(r"""<label\s+name=(["'])(.*?)\1""")
_MEKA_LABELS = re.compile(r":.*-C\s+(-?[1-9]\d*)")
_NUMERIC = ("numeric", "real", "integer")
_MISSING = ("?", "<null>")  # the second is KEEL's
# The fields of Java's date formats, as strptime spells them.
_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "z": "%Z"},
}


class _Attribute(NamedTuple):
    name: str
    default: str
    """Its value in a sparse row that leaves it out."""
    values: frozenset[str] | None = None
    """The declared values of a nominal attribute."""
    date_format: str = ""
    """For strptime, if the attribute declares one."""


def is_arff(head: list[str]) -> bool:
    """Whether a file with these first lines is ARFF, whatever its name."""
    lines = (line.strip().lower() for line in head)
    return next((line for line in lines if line and line[0] != "%"), "").startswith("@relation")


def label_files(path: Path) -> list[Path]:
    """MULAN names the labels of birds.arff, and of birds-train.arff, in birds.xml."""
    return [xml for xml in sorted(path.parent.glob("*.xml")) if path.name.startswith(xml.stem)]


class Arff(Sheet):
    format = "arff"

    def __init__(self, file: TextFile, source: Source) -> None:
        super().__init__(file, source)
        self._attributes: list[_Attribute] = []
        self._relation = ""
        outputs = self._read_header()
        names = [each.name for each in self._attributes]
        self.set_names(names)
        self.nominal = frozenset(i for i, each in enumerate(self._attributes) if each.values is not None)
        if len(outputs) == 1 and outputs[0] in names:
            self.usual_label = names.index(outputs[0])
        elif len(names) - 1 in self.nominal:
            self.usual_label = len(names) - 1
        self.sample = take_sample(self.rows())

    def declared_labels(self) -> list[int]:
        """Those in MULAN's XML file. In MEKA, `-C n` means the first n columns and `-C -n` the last."""
        places = {each.name: i for i, each in enumerate(self._attributes)}
        for xml in label_files(self.path):
            listed = [unescape(name) for _, name in _XML_LABEL.findall(decode(xml.read_bytes(), None).text)]
            if listed and all(name in places for name in listed):
                return [places[name] for name in listed]
        if not (option := _MEKA_LABELS.search(self._relation)):
            return []
        n, columns = int(option[1]), list(range(len(self.names)))
        if "weka.filters" in self._relation[option.end() :] and self.nominal >= {*columns[:n], *columns[-n:]}:
            raise InputError(  # a filter may have moved the columns, and Weka keeps the old option
                f"{self.path}: the {abs(n)} labels may be the first columns or the last. Put MULAN's XML "
                f"file beside it, or change the first line to `@relation 'data: -C {abs(n)}'` for the first "
                f"or `-C -{abs(n)}` for the last."
            )
        return columns[:n] if n > 0 else columns[n:]

    def _read_header(self) -> list[str]:
        """Fill in the attributes. Returns the names after KEEL's @outputs."""
        outputs: list[str] = []
        for line, tokens in self._lines():
            keyword = tokens[0].lower()
            if keyword == "@data" and self._attributes:
                self._data_line = line
                return outputs
            if keyword == "@attribute":
                self._attributes.append(self._attribute(line, tokens[1:]))
            elif keyword == "@relation":
                self._relation = " ".join(map(_value, tokens[1:]))
            elif keyword in ("@output", "@outputs"):
                outputs = list(map(_value, tokens[1:]))
        raise InputError(
            f"{self.path} is not ARFF: it needs @attribute lines, and then @data. Check `format`."
        )

    def _attribute(self, line: int, tokens: list[str]) -> _Attribute:
        kind = tokens[1].lower().partition("[")[0] if len(tokens) > 1 else ""  # KEEL adds a [range]
        if kind == "{":
            values = [_value(token) for token in tokens[2:] if token != "}"]
            return _Attribute(_value(tokens[0]), values[0] if values else "", frozenset([*values, ""]))
        if kind not in (*_NUMERIC, "string", "date"):
            raise InputError(
                f"{self.path}, line {line}: an attribute of type {kind!r} cannot be read. Give each a name "
                "(in quotes if it has spaces) and a type: numeric, string, date or {its, values}."
            )
        declared = " ".join(map(_value, tokens[2:])) if kind == "date" else ""
        date_format = re.sub(r"'([^']*)'|([A-Za-z])\2*", _strptime_field, declared)
        return _Attribute(_value(tokens[0]), "0" if kind in _NUMERIC else "", date_format=date_format)

    def rows(self) -> Iterator[Row]:
        defaults = [each.default for each in self._attributes]
        for cells in self._given_cells():
            row = defaults.copy()
            for i, cell in cells.items():
                row[i] = cell
            yield row

    def matrix(self, wanted: list[int]) -> Any:
        from sklearn.feature_extraction import DictVectorizer

        places, given = dict.fromkeys(wanted, 0), self._given_cells()
        if any(self._attributes[i].default != "0" for i in wanted):
            raise ValueError
        rows = ({i: float(cell or "nan") for i, cell in cells.items() if i in places} for cells in given)
        return DictVectorizer(sort=False).fit([places]).transform(rows)

    def filling(self) -> tuple[int, float]:
        head = take_sample(self._given_cells())
        n_others = sum(each.default != "0" for each in self._attributes)  # one of them may be the label
        cells = [cell for each in head for i, cell in each.items() if i != self.usual_label]
        if n_others > 1 or not cells or any(cell[:1] in "-" for cell in cells):
            return 0, 1
        return self.path.stat().st_size // VALUE_BYTES, len(cells) / len(head) / len(self.names)

    def _given_cells(self) -> Iterator[dict[int, str]]:
        """The cells that each row spells out, by their columns."""
        width = len(self._attributes)
        date_formats = {i: each.date_format for i, each in enumerate(self._attributes) if each.date_format}
        for line, tokens in dropwhile(lambda each: each[0] <= self._data_line, self._lines()):
            place = f"{self.path}, line {line}"
            if "{" in tokens[1:]:
                raise InputError(f"{place}: the row has a weight, which featsieve cannot use. Remove it.")
            if tokens[0] == "{":
                indices, values = tokens[1:-1:2], tokens[2:-1:2]
                if len(indices) != len(values) or not all(i.isdecimal() and int(i) < width for i in indices):
                    raise InputError(
                        f"{place}: write a sparse row as {{0 value, ...}}, with indices below {width}."
                    )
                cells = dict(zip(map(int, indices), map(_value, values), strict=True))
            elif len(tokens) == width:
                cells = dict(enumerate(map(_value, tokens)))
            else:
                raise InputError(
                    f"{place}: {len(tokens)} values for {width} attributes. Write ? for a missing value, "
                    "and put quotes round one that holds a space or a comma."
                )
            for i in self.nominal.intersection(cells):
                if cells[i] not in (self._attributes[i].values or ()):
                    raise InputError(
                        f"{place}: {cells[i][:50]!r} is not a declared value of {self.names[i]!r}. "
                        "Correct it, or add it to that @attribute."
                    )
            for i in filter(cells.get, date_formats):
                try:
                    cells[i] = str(datetime.strptime(cells[i], date_formats[i]))
                except ValueError:
                    raise InputError(
                        f"{place}: {cells[i][:50]!r} does not fit the date format of {self.names[i]!r}."
                    ) from None
            yield cells

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each line's number and tokens, without comments and blank lines."""
        for line, text in enumerate(self.file.lines(), 1):
            tokens = _TOKEN.findall(text)
            if tokens and tokens[-1][0] == "%":
                tokens.pop()
            if tokens:
                yield line, tokens


def _strptime_field(field: re.Match[str]) -> str:
    """For a run of one letter in a Java date format. Text in quotes stands for itself."""
    known = _DATE_FIELDS.get(field[0]) or _DATE_FIELDS.get(field[2], field[0])
    return field[1] if field[2] is None else known


def _value(token: str) -> str:
    if token[0] in "'\"" and len(token) > 1 and token[-1] == token[0]:
        return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), token[1:-1])
    return "" if token in _MISSING else token
