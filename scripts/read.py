"""Decode the user's files into Parquet."""

import pyarrow as pa

from featsieve.datasets.download import fetch
from featsieve.datasets.loading import Reading, read_batches
from featsieve.datasets.sampling import study_sample
from featsieve.datasets.survey import unchanged
from featsieve.files import read_parquet, write_parquet, write_text
from featsieve.storage import Named
from featsieve.storage.content import keep_sample, write_dataset


def main(input: Named, output: Named, params: Named) -> None:
    fetch(params.source, params.downloads)  # in case the downloads were cleared after the download job
    reading = Reading()
    with unchanged(params.source, params.downloads, fingerprint=params.data):
        write_dataset(output.rows, output.content, read_batches(params.source, params.downloads, reading))
    for file in (output.all_rows, output.all_content):
        write_parquet(file, pa.table({}))
    if params.may_be_sampled:
        rows = read_parquet(output.rows, ["id", "label", "part"]).to_pandas()
        sample = study_sample(rows, output.content.stat().st_size, reading.target, params.source)
        if len(sample) < len(rows):
            keep_sample(output, sample)
    write_text(output.reading, reading.model_dump_json(indent=1))
