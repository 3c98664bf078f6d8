"""The selector runs of a data set: one for each selector, and one for each part of a combination."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from featsieve.config.paths import Paths
from featsieve.config.plan import DatasetPlan
from featsieve.config.sizes import Sizes
from featsieve.selectors.registry import METHODS
from featsieve.selectors.spec import Spec

MAX_SHARES = 20
THREADED_BYTES = 200_000_000
"""On smaller data, jobs side by side use the cores better than threads do."""
LONE_SEARCH_BYTES = 100_000
"""On smaller data, threads save a search less time than a worker with more of them takes to start."""


@dataclass(frozen=True)
class SelectorRun:
    spec: Spec
    sizes: Sizes | None
    parts: list["SelectorRun"]
    files: list[Path]
    """One for each job. A slow selector's splits are shared out among several."""
    threads: int
    minutes_per_gb: float


class SelectionPlan:
    """Selectors and parts with the same settings share one run."""

    def __init__(self, plan: DatasetPlan, paths: Paths) -> None:
        self._plan, self._paths = plan, paths
        wanted = {name: (spec, _sizes(spec, plan.sizes)) for name, spec in plan.selectors.items()}
        self._names = {_identity(*run): name for name, run in reversed(wanted.items())}
        self.runs: dict[str, SelectorRun] = {}
        """By the name of its folder, which starts with _ for a part that is none of the study's selectors."""
        self.of_selector = {name: self._add(*run) for name, run in wanted.items()}

    def _add(self, spec: Spec, sizes: Sizes | None) -> SelectorRun:
        identity, evaluation = _identity(spec, sizes), self._plan.evaluation
        name = self._names.get(identity, f"_{'user' if spec.is_users else spec.method}-{identity[:8]}")
        if name not in self.runs:
            parts = [
                self._add(part.spec, None if part.depth is None else _sizes(part.spec, Sizes((part.depth,))))
                for part in spec.parts
            ]
            slow = any(not each.is_users and METHODS[each.method].slow for each in spec.walk(parts=False))
            n_splits = evaluation.repeats * (1 if evaluation.holds_out else evaluation.folds)
            shares = range(min(n_splits, MAX_SHARES) if slow else 1)
            files = [self._paths.selection("fuse" if parts else "score", name, share) for share in shares]
            minutes = n_splits / len(shares) * (600 if slow else 20)
            threads = threads_for([spec], self._plan.studied_size, len(shares))
            self.runs[name] = SelectorRun(spec, sizes, parts, files, threads, minutes)
        return self.runs[name]


def threads_for(specs: Iterable[Spec], size: int, n_jobs: int = 1) -> int:
    """The threads of each of `n_jobs` jobs that run these selectors on `size` bytes of raw data."""
    methods = [METHODS[each.method] for spec in specs for each in spec.walk(parts=False) if not each.is_users]
    threaded = [method for method in methods if method.threaded]
    is_lone_search = n_jobs == 1 and any(method.slow for method in threaded)
    return 4 if threaded and size > (LONE_SEARCH_BYTES if is_lone_search else THREADED_BYTES) else 1


def _sizes(spec: Spec, sizes: Sizes) -> Sizes | None:
    """The sizes that the selector's result depends on. Leaving out the rest avoids reruns when k changes."""
    if spec.sizing in ("all", "own"):
        return None
    return Sizes(sizes.k[-1:]) if spec.sizing == "prefix" and not sizes.follows_data else sizes


def _identity(spec: Spec, sizes: Sizes | None) -> str:
    return sha256(f"{spec.model_dump_json()} {sizes}".encode()).hexdigest()
