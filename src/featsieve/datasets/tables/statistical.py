"""The files of SPSS, Stata and SAS."""

from pathlib import Path

import pyreadstat

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.formats import suffix
from featsieve.datasets.streams import readable
from featsieve.datasets.tables.sheet import ListedSheet, Sheet


def open_statistical(path: Path, source: Source, form: str) -> Sheet:
    """A column whose values all have value labels holds those, as categories. Any other keeps its numbers."""
    sas = pyreadstat.read_xport if suffix(path.name) == "xpt" else pyreadstat.read_sas7bdat
    read = {"spss": pyreadstat.read_sav, "stata": pyreadstat.read_dta, "sas": sas}[form]
    with readable(path, pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
        values, about = read(path, encoding=source.encoding, output_format="dict")
        label_sets = about.value_labels
        if (catalog := path.with_suffix(".sas7bcat")).is_file():  # SAS keeps value labels apart
            label_sets = pyreadstat.read_sas7bcat(catalog, source.encoding, "dict")[1].value_labels
    columns, nominal = {name: list(map(as_text, column)) for name, column in values.items()}, set()
    for i, (name, cells) in enumerate(columns.items()):
        labels = label_sets.get(about.variable_to_label.get(name, ""), {})
        names = {"": ""} | {as_text(value): label for value, label in labels.items()}
        if labels and names.keys() >= set(cells):
            cells[:] = [names[cell] for cell in cells]
            nominal.add(i)
    sheet = ListedSheet(path, source, form, columns)
    sheet.nominal = frozenset(nominal)
    return sheet
