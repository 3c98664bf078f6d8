"""The files of SPSS, Stata and SAS."""

from collections.abc import Iterator
from pathlib import Path

import pyreadstat

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import suffix
from featsieve.datasets.streams import readable
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import Sheet, take_sample


class Statistical(Sheet):
    """A column whose values all have value labels holds those, as categories. Any other keeps its numbers."""

    def __init__(self, path: Path, source: Source, form: str) -> None:
        super().__init__(path, source)
        self.format = form
        sas = pyreadstat.read_xport if suffix(path.name) == "xpt" else pyreadstat.read_sas7bdat
        read = {"spss": pyreadstat.read_sav, "stata": pyreadstat.read_dta, "sas": sas}[form]
        with readable(path, pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
            columns, about = read(path, encoding=source.encoding, output_format="dict")
            label_sets = about.value_labels
            if (catalog := path.with_suffix(".sas7bcat")).is_file():  # SAS keeps value labels apart
                label_sets = pyreadstat.read_sas7bcat(
                    catalog, encoding=source.encoding, output_format="dict"
                )[1].value_labels
        self.set_names(columns)
        self._columns = [list(map(as_text, column)) for column in columns.values()]
        for i, name in enumerate(columns):
            labels = label_sets.get(about.variable_to_label.get(name, ""), {})
            names = {"": ""} | {as_text(value): label for value, label in labels.items()}
            if labels and names.keys() >= set(self._columns[i]):
                self._columns[i] = [names[cell] for cell in self._columns[i]]
                self.nominal |= {i}
        self.sample = take_sample(self.rows(Reading()))

    def rows(self, reading: Reading) -> Iterator[Row]:
        reading.note_file(self.path.name, self.format)
        return map(list, zip(*self._columns, strict=True))
