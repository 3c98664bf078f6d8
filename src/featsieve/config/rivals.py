"""A model that selects no features, and is only compared with."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from featsieve.config.base import Settings


class Rival(Settings):
    """An entry of `rivals`."""

    name: str
    """What the tables call it."""
    embeddings: str | None = None
    """An encoder, as in `teacher`, or a .npy file with a vector for each row. A linear layer is fitted."""
    predictions: str | None = None
    """A table of your own predictions for the rows that `folds/{dataset}.csv` marks `test`."""

    @property
    def given(self) -> str:
        return str(self.embeddings or self.predictions)

    @property
    def file(self) -> Path | None:
        """The user's own vectors or predictions. None for an encoder."""
        return Path(self.given) if self.predictions or self.given.endswith(".npy") else None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.embeddings) == bool(self.predictions):
            raise ValueError("give either `embeddings` or `predictions`.")
        return self
