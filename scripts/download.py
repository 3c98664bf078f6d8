"""Fetch a data set into the downloads folder."""

import json
from pathlib import Path

from featsieve.datasets.download import fetch
from featsieve.datasets.source import Source
from featsieve.storage.files import write_text
from featsieve.study.paths import Paths


def main(paths: Paths, source: Source, downloads: Path) -> None:
    fetch(source, downloads)
    # The output is a receipt, since Snakemake deletes a job's outputs whenever it reruns the job.
    write_text(paths.download, json.dumps(source.model_dump(include={"url", "checksum", "catalog"})))
