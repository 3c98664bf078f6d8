"""Decode the user's files into Parquet."""

from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Reading, read_batches
from featsieve.datasets.survey import unchanged
from featsieve.files import write_text
from featsieve.storage import Named
from featsieve.storage.content import write_dataset


def main(input: Named, output: Named, params: Named) -> None:
    fetch(params.source, params.downloads)  # in case the downloads were cleared after the download job
    reading = Reading()
    with unchanged(params.source, params.downloads, fingerprint=params.data):
        write_dataset(output.rows, output.content, read_batches(params.source, params.downloads, reading))
    write_text(output.reading, reading.model_dump_json(indent=1))
