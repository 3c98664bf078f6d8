"""A study with every default filled in and every name checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.paths import Paths
from featsieve.config.sizes import Sizes
from featsieve.config.source import SAMPLE_BYTES, SAMPLE_ROWS, Source
from featsieve.config.study import EvaluationSettings, ExportSettings, Rival, Study
from featsieve.config.text import TextSettings
from featsieve.config.variants import Ablation, Role, Sweep, Titles
from featsieve.selectors.spec import Spec
from featsieve.target.forms import TargetKind

DOWNLOADS = Path("data")
FEW_LABELS, SMALLEST_POOL = 2000, 200
_SHORTEST_ROW_BYTES = 20


@dataclass(frozen=True)
class Survey:
    """What planning knows of a data set, from a quick look at its files."""

    kind: Literal["text", "table"]
    paths: list[Path]
    """The files or folders that reading uses, whether or not they are downloaded yet."""
    download: Path | None
    """The file that `fetch` makes, whether or not it has. None for local data."""
    size: int
    """An estimate of the unpacked bytes, the same before and after a download."""
    fingerprint: str
    """Changes when a file is added, edited or removed."""
    text_defaults: dict[str, Any]
    positive: str | None
    target: TargetKind = "classes"
    may_be_spectrum: bool = False
    """Whether a number is predicted from columns that are named like a spectrum."""
    is_sparse: bool = False
    """Whether it is a table that is stored sparse, and is too large to make dense."""
    n_labelled: int | None = None
    """Of texts. None if there are too many to count."""
    n_unlabelled: int = 0
    """The texts with an empty label, among those that were looked at."""

    @property
    def has_few_labels(self) -> bool:
        return self.n_labelled is not None and self.n_labelled <= FEW_LABELS

    @property
    def has_unlabelled(self) -> bool:
        return self.n_unlabelled >= SMALLEST_POOL


@dataclass(frozen=True)
class Teaching:
    """The keys `unlabelled`, `teacher` and `rivals`, with absolute paths."""

    unlabelled: Path | None
    teacher: str | None
    rivals: dict[str, Rival]
    digests: dict[str, str]
    """Of the contents of each of those paths."""


@dataclass(frozen=True)
class DatasetPlan:
    name: str
    source: Source
    survey: Survey
    text: TextSettings
    evaluation: EvaluationSettings
    export: ExportSettings | None
    sizes: Sizes
    selectors: dict[str, Spec]
    classifiers: dict[str, ClassifierSpec]
    not_applicable: dict[str, str]
    """Selectors that are left out for this data set, with the reason."""
    titles: Titles
    teaching: Teaching
    sweeps: tuple[Sweep, ...]
    ablations: tuple[Ablation, ...]

    @property
    def target(self) -> TargetKind:
        return self.survey.target

    @property
    def is_text(self) -> bool:
        return self.survey.kind == "text"

    @property
    def is_sparse(self) -> bool:
        """Whether its matrix is: that of a corpus, or a sparse table, which gets the same methods."""
        return self.is_text or bool(self.source.sparse)

    @property
    def may_be_sampled(self) -> bool:
        """Whether it is a corpus that may prove too large to study whole. Its rows are not counted yet."""
        is_large = self.survey.size > SAMPLE_ROWS * _SHORTEST_ROW_BYTES
        return self.is_text and (is_large or bool(self.source.sample))

    @property
    def studied_size(self) -> int:
        """At most how many bytes of raw data the study works on."""
        size = self.survey.size
        return min(size, SAMPLE_BYTES) if self.is_text and not self.source.sample else size

    @property
    def has_pool(self) -> bool:
        return any(spec.is_taught for spec in self.selectors.values())

    def names(self, role: Role) -> list[str]:
        return list(self.selectors if role == "selector" else self.classifiers)

    def shown(self, role: Role) -> list[str]:
        """The selectors or classifiers, without those that exist only for an ablation."""
        hidden = {name for each in self.ablations if each.role == role for name in each.hidden}
        return [name for name in self.names(role) if name not in hidden]

    def main(self, role: Role) -> list[str]:
        """The shown selectors or classifiers, with each sweep reduced to its main run."""
        others = {run for it in self.sweeps if it.role == role for run in it.members if run != it.main}
        return [name for name in self.shown(role) if name not in others]

    def runs_named(self, name: str | None, role: Role) -> list[str]:
        """The selectors or classifiers that a name stands for: itself, or the runs of a sweep."""
        for sweep in self.sweeps:
            if (sweep.name, sweep.role) == (name, role):
                return list(sweep.members)
        return [each for each in self.names(role) if each == name]

    def role_of(self, name: str | None) -> Role | None:
        return next((role for role in get_args(Role) if self.runs_named(name, role)), None)

    @property
    def compared_weightings(self) -> dict[str, str]:
        """The classifiers that differ from another only in their term weights, each with its scheme."""
        specs = self.classifiers if self.is_sparse else {}
        alike = ((name, a, b) for name, a in specs.items() for b in specs.values() if a.method == b.method)
        swept = ((name, a) for name, a, b in alike if a.options == b.options and a.weighting != b.weighting)
        return {name: spec.weighting for name, spec in swept}

    @property
    def min_df(self) -> int:
        """The fewest training rows in which a feature must occur. Only terms have such a limit."""
        return self.text.min_df if self.is_text else 1


@dataclass(frozen=True)
class Plan:
    study: Study
    paths: Paths
    datasets: dict[str, DatasetPlan]
