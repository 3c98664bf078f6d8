"""Loading a labelled data set: locate it, download it if need be, and read it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from featsieve.config.source import Source
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.datasets.download import fetch
from featsieve.datasets.location import locate
from featsieve.datasets.reader import read_location


def load_dataset(path: str | Path | None = None, *, downloads: str | Path = "data", **keys: Any) -> Dataset:
    """Read a labelled data set into memory.

    Unlike a study, it keeps empty and repeated texts.

    Parameters
    ----------
    path : str or Path, optional
        A table, a folder with a folder or a file for each class, or an archive of either.
        Leave it out if `keys` has `train` and `test`, `url` or `catalog`.
    downloads : str or Path, default="data"
        The folder in which downloads are kept.
    **keys
        Any key of a data set in a study, such as `text`, `label`, `classes` or `encoding`.

    Returns
    -------
    data : Dataset
        `data.labels` has each row's class. The content is in `data.texts`, a list of strings, or in
        `data.table`, a DataFrame; the other is None. `data.beside` has any columns of features beside a
        text, and `data.reading` records what was read and skipped.

    Raises
    ------
    InputError
        If a key or a file is at fault. The message names the cause and the remedy.

    Examples
    --------
    >>> from featsieve import load_dataset
    >>> wine = load_dataset(catalog="wine")
    >>> wine.table.shape
    (178, 13)
    >>> wine.reading.classes
    {'class_0': 59, 'class_1': 71, 'class_2': 48}
    """
    source = Source.parse({"path": path, **keys})
    fetch(source, Path(downloads))
    whole, *others = read_batches(source, Path(downloads), Reading())
    for batch in others:
        for field in ("ids", "labels", "parts", "groups", "texts", "times", "own_ids"):
            if getattr(whole, field) is not None:
                getattr(whole, field).extend(getattr(batch, field))
    if others and whole.beside is not None:
        import pandas as pd

        whole.beside = pd.concat([each.beside for each in (whole, *others)], ignore_index=True)
    return whole


def read_batches(source: Source, downloads: Path, reading: Reading) -> Iterator[Dataset]:
    """Texts in batches of a few MB, or a table as one batch. `reading` is complete after the last."""
    return read_location(locate(source, downloads), reading)
