"""Where a data set is, how to read it, and how its classes are spelt."""

import codecs
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
from pydantic import BeforeValidator, NonNegativeInt, PositiveFloat, PositiveInt

from featsieve.config.base import Pattern, Settings, one_or_more
from featsieve.errors import InputError
from featsieve.target.forms import TargetKind

_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0+")
Column = int | str
Columns = Annotated[tuple[Column, ...], one_or_more, BeforeValidator(lambda it: () if it is None else it)]
CorpusFormat = Literal["text", "html", "mail", "lines", "images"]
TableFormat = Literal[
    "csv", "tsv", "whitespace", "excel", "jsonl", "parquet", "arff", "mat", "spss", "stata", "sas"
]
Format = Literal[CorpusFormat, TableFormat, "libsvm", "fasttext", "label_first", "label_last"]

SAMPLE_ROWS, SAMPLE_BYTES = 100_000, 150_000_000
"""By default a study takes at most this many texts, and this much UTF-8."""
THREE_FOLD_BYTES = 2 * SAMPLE_BYTES
"""A larger corpus is surely sampled. Three folds of so many texts rank methods well, in half the time."""
SPARSE_CELLS = 50_000_000
"""Zeros included. A dense table of this size takes 400 MB, and its study several times that."""


@lru_cache(maxsize=4096)
def as_label(cell: str) -> str:
    """One spelling for a class or a code: no spaces round it, and 1 for 1.0."""
    cell = cell.strip()
    whole = _WHOLE.fullmatch(cell)
    return (whole[1] or whole[2]) if whole else cell


def labels_cell(names: Iterable[str]) -> str:
    """How a row's several labels are stored: as a JSON list, in order."""
    return json.dumps(sorted(set(names)), ensure_ascii=False)


def spelled(value: object) -> str:
    """A class as a setting gives it. A quoted code such as "250.0" stays as it is."""
    return value.strip() if isinstance(value, str) else as_label(str(value))


def _one_or_several(given: object) -> object:
    return next(iter(given), None) if isinstance(given, list | tuple) and len(given) < 2 else given


# YAML reads the class 1 as a number, and labels are strings.
Label = Annotated[str, BeforeValidator(lambda it: spelled(it) if isinstance(it, str | int | float) else it)]
Spelled = Annotated[str, BeforeValidator(spelled)]
Labels = Annotated[
    tuple[Spelled, ...], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
]


class Source(Settings):
    """A data set's own keys in a study, and the keyword arguments of load_dataset."""

    path: Path | None = None
    """A folder with a folder per class, an archive of one, or a table. With `catalog`, your own copy."""
    train: Path | None = None
    """The training part of a given split, in place of `path`."""
    test: Path | None = None
    """The test part of a given split."""
    url: str | None = None
    """The http or https address of an archive or a table, which is downloaded once."""
    checksum: str | None = None
    """The digest of the file at `url`, as `sha256:...` or `md5:...`. Any other file is refused."""
    catalog: str | None = None
    """The name of a well-known data set, which brings its own settings, cleaning and credit."""
    inside: str | None = None
    """The folder or the table to read inside an archive."""
    format: Format | None = None
    """By default, told from each file. `lines` is a file per class with a text a line."""
    encoding: str | None = None
    """Such as `gbk`, `big5` or `utf-8`. By default it is detected for each file."""

    header: bool | None = None
    """Whether a table has a row of column names. By default, told from its first rows."""
    delimiter: str | None = None
    """What stands between cells, such as `;`, `tab` or `_!_`. By default it is found."""
    quotes: bool | None = None
    """`false` if `"` is an ordinary character. By default it is one only in a TSV with stray quotes."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. By default, told from the numbers."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year in dates such as 01/02/2024. By default, told from the dates."""
    sheet: Label | None = None
    """The sheet of a workbook that has several."""
    transpose: bool = False
    """`true` if the table has a row for each feature and a column for each sample."""
    labels: Path | None = None
    """A second table that holds the labels, with each sample's name or in the samples' order."""
    missing: Labels = ()
    """More spellings of a missing cell, such as `-999`."""
    text: Columns = ()
    """The column of text, or several to be joined. A column is a name, or a number that counts from 1."""
    label: Annotated[Column | tuple[Column, ...] | None, BeforeValidator(_one_or_several)] = None
    """The column to predict, or a 0/1 column for each label. By default, the only column that fits."""
    target: TargetKind | None = None
    """What the labels are, where the cells could be either, as with stars, small counts or `a/b`."""
    ignore: Columns = ()
    """Columns that are not features."""
    keep: Labels = ()
    """Columns or words, by name, that every selector's list and the model must have."""
    trust: Columns = ()
    """Columns, lines or marks that stay although the audit doubts them, since new rows will have them too."""
    remove: Labels = ()
    """Lines or marks to take out of the texts, as the audit names them; or any other words."""
    categorical: Columns = ()
    """Columns whose numbers are codes. Naming the label says that each of its values is one class."""
    group: Column | None = None
    """A column, such as a patient, whose rows must stay together in one fold."""
    time: Column | None = None
    """A column of dates or numbers. Models train on earlier rows and are tested on later ones."""

    positive: Label | None = None
    """The class that counts as positive, such as spam."""
    classes: Labels = ()
    """Read these classes only."""
    class_names: dict[Spelled, Spelled] = {}  # noqa: RUF012 (pydantic copies it)
    """New names for classes, as `{old: new}`. Classes given one name are merged."""
    label_pattern: Pattern | None = None
    """A regular expression whose first group, found in a file's name, is its class."""
    max_per_class: PositiveInt | None = None
    """Read a random sample of at most this many rows of each class, in each part."""
    sample: PositiveInt | None = None
    """Study this many texts, and fit only the exported model to all. By default 100,000, or 150 MB."""
    sample_seed: NonNegativeInt = 0
    """The seed of those samples."""
    sparse: bool | None = None
    """Study a table as sparse counts. By default, if it is stored sparse and has over 50 million cells."""
    title_weight: PositiveInt = 1
    """How many times a web page's title and meta keywords count."""
    safeguards: bool = True
    """`false` repeats a published protocol: only exact repeats are dropped, and nothing is asked."""
    group_near_duplicates: bool | None = None
    """Whether rows that are alike, and copies, stay in one fold. By default the audit decides or asks."""

    max_unpacked_gb: PositiveFloat = 10
    """The most that an archive or a compressed table may unpack to."""
    max_files: PositiveInt = 2_000_000
    """The most files in a folder or an archive."""
    max_document_mb: PositiveFloat = 50
    """The size of the largest document, or line of a table."""

    def relative_to(self, folder: Path) -> Self:
        """The same source, with its paths made absolute from `folder`."""
        given = {key: getattr(self, key) for key in ("path", "train", "test", "labels")}
        absolute = {key: (folder / path.expanduser()).absolute() for key, path in given.items() if path}
        return self.model_copy(update=absolute)

    @property
    def groups_near_duplicates(self) -> bool:
        return self.safeguards if self.group_near_duplicates is None else self.group_near_duplicates

    def refuse(self, keys: Iterable[str], where: object, reason: str) -> None:
        """Stop if one of `keys` is set. `reason` says why it would have no effect."""
        for key in keys:
            if getattr(self, key) != Source.model_fields[key].default:
                raise InputError(f"{where}: `{key}` has no effect, since {reason}. Remove it.")

    @pydantic.field_validator("encoding")
    @classmethod
    def _encoding_is_known(cls, name: str | None) -> str | None:
        try:
            codecs.lookup(name or "utf-8")
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding. Try utf-8, gbk, big5 or utf-16.") from None
        return name

    @pydantic.field_validator("delimiter")
    @classmethod
    def _can_separate(cls, given: str | None) -> str | None:
        given = "\t" if given in (r"\t", "tab") else given
        if given is not None and (not given or set(given) & set('"\r\n')):
            raise ValueError(f"give what stands between cells, such as ';', '---' or 'tab', not {given!r}.")
        return given

    @pydantic.field_validator("url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not re.match(r"https?://[^/\s]", url):
            raise ValueError(f"{url!r} does not start with http:// or https://. For a local file use `path`.")
        return url

    @pydantic.field_validator("checksum")
    @classmethod
    def _known_digest(cls, given: str | None) -> str | None:
        if given is None:
            return None
        algorithm, _, digits = given.strip().lower().rpartition(":")
        by_length = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}.get(len(digits))
        if not by_length or algorithm not in ("", by_length) or not re.fullmatch("[0-9a-f]+", digits):
            raise ValueError(f"{given!r} is not a digest. Give `sha256:` and the 64 digits of sha256sum.")
        return f"{by_length}:{digits}"

    @pydantic.model_validator(mode="after")
    def _one_place(self) -> Self:
        if bool(self.train) != bool(self.test):
            raise ValueError("`train` and `test` go together. For one file or folder use `path`.")
        places = [key for key in ("path", "train", "url") if getattr(self, key)]
        if len(places) > 1 or (self.url and self.catalog):
            raise ValueError(f"give `{places[0]}` or `{[*places, 'catalog'][1]}`, not both.")
        if not places and not self.catalog:
            raise ValueError("say where the data is, with `path`, `train` and `test`, `url` or `catalog`.")
        if self.checksum and not self.url:
            raise ValueError("`checksum` checks a download, so it needs `url`.")
        return self
