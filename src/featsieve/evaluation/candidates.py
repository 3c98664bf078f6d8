"""Which of a study's results may become its model. Importing this loads no numeric library."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.study import ExportSettings
from featsieve.errors import InputError, suggest
from featsieve.evaluation.choice import Cell
from featsieve.selectors.spec import Spec


@dataclass(frozen=True)
class Candidates:
    selectors: tuple[str, ...]
    classifiers: tuple[str, ...]
    k: int | None
    components: Mapping[str, int | None]
    """Selectors that output components, each with the size of its pool, or None if it reads every column."""
    baseline: str | None
    """The name of the selector `all`."""

    @classmethod
    def of(
        cls, selectors: Mapping[str, Spec], classifiers: Mapping[str, ClassifierSpec], pinned: ExportSettings
    ) -> Self:
        """`pinned` may name the selector, the classifier and k.

        `random` and rivals are never candidates. `all` is, so that no much worse model wins for being small.
        A selector is none if another one's `keep` names more than its own, since its model could lack those.
        A user's classifier cannot be exported, so it is a candidate only if there is no built-in one.
        """
        selector, classifier = pinned.selector, pinned.classifier
        real = [name for name, spec in selectors.items() if not (_is_random(spec) or spec.rival)]
        unselective = [name for name in real if selectors[name].method == "all"]
        built_in = [name for name, spec in classifiers.items() if not spec.is_users]
        for key, name, valid in (("selector", selector, real), ("classifier", classifier, built_in)):
            if name is not None and name not in valid:
                raise InputError(f"export.{key}: {name!r} is none that can be chosen. {suggest(name, valid)}")
        kept = {name: _kept_by(selectors[name]) for name in real}
        lacking = {name for name in real if any(kept[name] < other for other in kept.values())}
        having = [name for name in real if name in unselective or name not in lacking]
        names = [selector] if selector else having
        return cls(
            tuple(names),
            tuple([classifier] if classifier else built_in or classifiers),
            pinned.k,
            {name: selectors[name].options.get("pool_size") for name in names if selectors[name].components},
            next(iter(unselective), None),
        )

    def columns_read(self, cell: Cell, n_features: list[int], n_columns: int) -> list[int]:
        """How many of the data's `n_columns` a cell needs on each split. Components need all their inputs."""
        if cell.selector in self.components:
            return [min(self.components[cell.selector] or n_columns, n_columns)]
        return n_features


def _kept_by(spec: Spec) -> set[str]:
    return {str(name).casefold() for each in spec.walk(parts=False) for name in each.keep}


def _is_random(spec: Spec) -> bool:
    return _is_random(spec.then) if spec.then else spec.method == "random"
