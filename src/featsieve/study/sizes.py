"""The values of k that a data set is tried at."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    k: tuple[int, ...]
    """In increasing order."""
    chosen: bool
    """The user gave them. Defaults that would keep every feature are dropped."""

    def within(self, n_features: int) -> list[int]:
        return [k for k in self.k if self.chosen or k < n_features] or [n_features]
