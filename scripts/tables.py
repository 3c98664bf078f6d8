"""Write the tables."""

from featsieve.reporting.formats.delimited import write_csv
from featsieve.reporting.long_files import score_rows
from featsieve.storage.files import atomic
from featsieve.storage.measures import read_measures
from featsieve.study.paths import Paths


def main(paths: Paths, datasets: list[str]) -> None:
    with atomic(paths.scores) as partial:
        write_csv(partial, score_rows({name: read_measures(paths.of(name)) for name in datasets}))
