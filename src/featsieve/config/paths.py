"""Where every result lives. A name that is not given stays a Snakemake wildcard."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

NAME = r"\w[\w.-]*"
"""What a data set, a selector or a classifier may be called. Chinese is allowed."""

RESULT_FOLDERS = ("data", "selections", "runs", "tables", "figures", "models", "folds")


class CountFiles(NamedTuple):
    """A sparse count matrix."""

    counts: Path
    terms: Path
    documents: Path

    @classmethod
    def inside(cls, folder: Path) -> "CountFiles":
        return cls(*(folder / f"{name}.parquet" for name in ("counts", "terms", "documents")))


class _Place:
    """A path below the results folder, as an attribute of Paths."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    def __get__(self, paths: "Paths", _: type) -> Path:
        return paths.root / self._pattern.format(dataset=paths.dataset)


@dataclass(frozen=True)
class Paths:
    root: Path
    dataset: str = "{dataset}"

    state = _Place(".state")  # the workflow's own records
    complete = _Place(".state/complete")

    data = _Place("data/{dataset}")
    download = _Place("data/{dataset}/download.json")
    rows = _Place("data/{dataset}/rows.parquet")
    content = _Place("data/{dataset}/content.parquet")
    # Where those two hold a sample, these hold every row that was read. Otherwise they are empty.
    all_rows = _Place("data/{dataset}/all/rows.parquet")
    all_content = _Place("data/{dataset}/all/content.parquet")
    reading = _Place("data/{dataset}/reading.json")
    safeguards = _Place("data/{dataset}/safeguards.json")
    subjects = _Place("data/{dataset}/subjects.parquet")  # each row's group, named by the user or found
    usable = _Place("data/{dataset}/usable.parquet")  # the rows that the safeguards leave
    audit = _Place("data/{dataset}/audit.json")
    splits = _Place("data/{dataset}/splits.parquet")
    measures = _Place("data/{dataset}/measures.parquet")
    choice = _Place("data/{dataset}/choice.json")
    summary = _Place("data/{dataset}/summary.json")
    features = _Place("data/{dataset}/features.parquet")
    column_sheet = _Place("data/{dataset}/columns.json")  # of a table only
    export = _Place("data/{dataset}/export.json")  # what was exported, or why nothing was

    pool_texts = _Place("data/{dataset}/pool/texts.parquet")  # the unlabelled texts
    topics = _Place("data/{dataset}/pool/topics.npy")

    folds = _Place("folds/{dataset}.csv")
    model = _Place("models/{dataset}")
    tables = _Place("tables")
    scores = _Place("tables/scores.csv")
    figures = _Place("figures")
    provenance = _Place("provenance.json")
    report = _Place("report.html")

    def of(self, dataset: str) -> Self:
        return replace(self, dataset=dataset)

    def log(self, rule: str, *names: str) -> Path:
        return self.root / "logs" / f"{'/'.join([rule, *names])}.log"

    def shard(self, shard: object = "{shard}") -> CountFiles:
        return CountFiles.inside(self.data / "shards" / str(shard))

    def recount(self, shard: object = "{shard}") -> Path:
        return self.data / "all" / f"counts-{shard}.parquet"

    @property
    def counted(self) -> CountFiles:
        return CountFiles.inside(self.data)

    @property
    def pooled(self) -> CountFiles:
        """The counts of the labelled texts and then of the unlabelled ones."""
        return CountFiles.inside(self.data / "pool")

    def vectors(self, rival: str = "{rival}") -> Path:
        return self.data / "vectors" / f"{rival}.npy"

    def selection(self, rule: str, selector: str = "{selector}", share: object = "{share}") -> Path:
        return self.root / "selections" / self.dataset / selector / f"{rule}-{share}.parquet"

    def predictions(self, selector: str = "{selector}", classifier: str = "{classifier}") -> Path:
        return self.root / "runs" / self.dataset / selector / classifier / "predictions.parquet"

    def page_image(self, figure: str = "{figure}") -> Path:
        """The copy of a figure that goes into the page."""
        return self.state / "figures" / f"{figure}.png"
