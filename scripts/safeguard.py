"""Decide which lines and columns are left out and which is the group, or stop with a question."""

from itertools import chain

import numpy as np

from featsieve.audit.deciding import decide
from featsieve.audit.explanation import question
from featsieve.audit.judging import Judgement
from featsieve.config.advice import setting
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import NumberTable
from featsieve.errors import InputError
from featsieve.files import write_text
from featsieve.selectors.problem import find_columns
from featsieve.storage import Named
from featsieve.storage.content import read_beside, read_reading, read_rows, read_texts
from featsieve.storage.safeguards import write_screening
from featsieve.storage.stored_table import StoredTable


def main(input: Named, output: Named, params: Named) -> None:
    reading, rows = read_reading(input.reading), read_rows(input.rows)
    is_text = reading.kind == "text"
    content = chain.from_iterable(read_texts(input.content)) if is_text else StoredTable(input.content).load()
    settings = TextSettings.parse(params.patterns)
    judgement = Judgement(params.source, reading, rows)
    safeguards, screening = decide(judgement, params.downloads, content, settings, read_beside(input.rows))
    if isinstance(content, NumberTable):  # if `keep` cannot be met, say so once and not for each selector
        names = np.array(content.names, dtype=object)
        for name in names[find_columns(params.source.keep, names, len(names))]:
            if name in safeguards.left_out:
                raise InputError(
                    f"the audit leaves out {name!r}. To keep it, also give {setting('trust', name)}."
                )
    if message := question(safeguards.findings, params.ask_in):
        raise InputError(message)
    write_screening(output.subjects, screening)
    write_text(output.safeguards, safeguards.model_dump_json(indent=1))
