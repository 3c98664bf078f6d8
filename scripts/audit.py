"""Record what was read, what the safeguards did, and what remains in doubt."""

from featsieve.audit.judging import Judgement
from featsieve.audit.recording import record
from featsieve.files import write_text
from featsieve.storage import Named
from featsieve.storage.content import read_reading, read_rows
from featsieve.storage.counts import read_counted
from featsieve.storage.safeguards import read_safeguards, read_screening, stored_features


def main(input: Named, output: Named, params: Named) -> None:
    reading, rows = read_reading(input.reading), read_rows(input.rows)
    features = read_counted(input.counts) if input.counts else stored_features(input).load()
    decided = read_safeguards(input.safeguards), read_screening(input.usable)
    audit = record(Judgement(params.source, reading, rows), features, *decided)
    write_text(output.audit, audit.model_dump_json(indent=1))
