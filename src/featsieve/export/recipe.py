"""The part of a study that an export needs. Importing this loads no numeric library."""

from dataclasses import dataclass
from typing import Any

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.source import Source
from featsieve.config.study import ExportSettings
from featsieve.config.text import TextSettings
from featsieve.config.variants import Titles
from featsieve.datasets.catalog import find_entry
from featsieve.datasets.location import with_entry_keys
from featsieve.evaluation.choice import Choice
from featsieve.selectors.spec import Spec

# What describes the content carries over. What described the files, such as their encoding, does not.
_OF_CONTENT = {"format", "class_names", "missing", "decimal", "title_weight"}
_LIMITS = {"max_unpacked_gb", "max_files", "max_document_mb"}


@dataclass(frozen=True)
class Recipe:
    dataset: str
    settings: ExportSettings
    selectors: dict[str, Spec]
    classifiers: dict[str, ClassifierSpec]
    text: TextSettings
    seed: int
    reader_keys: dict[str, Any]
    language: str
    """Of the model card."""
    titles: Titles

    def obstacle(self, choice: Choice) -> str:
        """Why that choice cannot be exported; empty if it can."""
        if choice.rule == "none_small_enough":
            return (
                f"no result reads at most {self.settings.max_features:,} features. "
                "Add a smaller k to the study, or raise export.max_features."
            )
        if not choice.cell:
            return "no selector that could be chosen has a result. Add one that takes this data."
        if self.classifiers[choice.cell.classifier].is_users:
            return "your own classifiers are compared only. Add a built-in one, or set export: false."
        if not choice.beats_guessing and not self.settings.insists:
            return (
                "no result is clearly better than guessing. Check the labels and the features, or add rows. "
                "To export the highest anyway, set export: {rule: best}."
            )
        return ""


def reader_keys(source: Source) -> dict[str, Any]:
    """The keys that also apply to new input. None of them says where the training data was."""
    source = with_entry_keys(source, find_entry(source.catalog)) if source.catalog else source
    return source.model_dump(mode="json", include=_OF_CONTENT | _LIMITS, exclude_defaults=True)
