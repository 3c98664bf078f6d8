"""Key files, through which Snakemake learns that a job's params, input list or code have changed.

Snakemake decides what is stale from the times of files, and cannot see a changed setting, module or corpus.
So each job has a key file among its inputs, which holds a digest of those things.
"""

import time
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.libraries import library_versions
from featsieve.config.paths import Paths
from featsieve.selectors.registry import METHODS
from featsieve.selectors.spec import Spec
from featsieve.user_code import code_fingerprint, imported_modules
from featsieve.workflow.adapter import Declaration
from featsieve.workflow.home import PACKAGE

_DATA_SUFFIXES = (".toml", ".json", ".txt", ".html", ".css", ".js", ".tex", ".md", ".csv", ".gz", ".xz")
_REGISTRIES = (PACKAGE / "selectors" / "registry", PACKAGE / "classifiers" / "registry.py")
"""Left out of every digest: a job's params hold the entries that it uses."""


class Job:
    """One job of a rule, and its key. The rule's log must name every wildcard."""

    def __init__(
        self,
        declare: Callable[[], Declaration],
        script: Path,
        paths: Paths,
        folder: Path | None,
        check: Callable,
    ) -> None:
        """`folder` is for outputs whose names are not known beforehand. `check()` judges the outputs."""
        self._declare, self._root = declare, paths.root
        self.script, self.folder, self.check = script, folder, check
        declared = declare()
        self.log, self.outputs, self._digest = declared.log, declared.outputs, self._digest_of(declared)
        name = self.log.relative_to(paths.root / "logs").as_posix().removesuffix(".log")
        self.name = name.replace("/", " ", 1)
        """As messages give it, such as `classify wine/fisher/svm`."""
        # In a folder of its own: Snakemake lists a folder once, and would miss a key that is written later.
        self.key_file = paths.state / "keys" / f"{name}.job" / "key"

    def has_changed(self) -> bool:
        """Whether a word list or the user's own code has been edited since the job was planned."""
        return self._digest_of(self._declare()) != self._digest

    def _digest_of(self, job: Declaration) -> str:
        # Without the results folder, whose spelling depends on where the run starts.
        inputs = to_json(job.inputs).decode().replace(f'"{self._root.as_posix()}/', '"')
        return sha256(to_json([inputs, job.params, _code_digest(self.script)])).hexdigest()

    def key_is_on_disk(self) -> bool:
        return self.key_file.is_file() and self.key_file.read_text(errors="replace").startswith(self._digest)

    def write_key(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        # The time makes each writing differ, for a Snakemake that compares contents.
        file.write_text(f"{self._digest}\n{time.time_ns()}\n")


@cache
def _code_digest(source: Path) -> str:
    """A digest of a source file, the featsieve modules and data files that it reaches, and the libraries."""
    reached = modules_reached(source)
    folders = {path.parent for path in reached - {source}}
    digests = [*map(_source_digest, reached), *map(_data_digest, folders)]
    return sha256(" ".join([*sorted(digests), *library_versions().values()]).encode()).hexdigest()


def selector_code(specs: Iterable[Spec]) -> list[Any]:
    """A param that changes with the code of these selectors, which scripts load by name."""
    code: list[Any] = []
    for spec in specs:
        if spec.is_users:
            code.append(code_fingerprint(spec.method, spec.depends_on))
        else:
            method = METHODS[spec.method]
            modules = (f"featsieve.selectors.{each.partition(':')[0]}" for each in method.functions)
            digests = list(map(_module_digest, modules))
            code.append([method.function, method.adapted, method.view, method.components, digests])
    return code


def classifier_code(specs: Iterable[ClassifierSpec]) -> list[Any]:
    """A param that changes with the code and the registry entries of these classifiers."""
    return [
        [spec.entry, _module_digest(spec.entry.module), spec.is_users and code_fingerprint(spec.method)]
        for spec in specs
    ]


def _module_digest(module: str) -> str | None:
    return _code_digest(file) if (file := _file_of(module)) else None


def modules_reached(source: Path) -> set[Path]:
    reached: set[Path] = set()
    waiting = [source]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _imports(path)
    return reached


def file_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


_source_digest = cache(file_digest)


@cache
def _imports(path: Path) -> list[Path]:
    files = (_file_of(name) for name in imported_modules(path.read_bytes()) if name.startswith("featsieve."))
    return [file for file in files if file and not any(map(file.is_relative_to, _REGISTRIES))]


@cache
def _file_of(module: str) -> Path | None:
    if not module.islower():  # a class, which a file system that ignores case would take for a module
        return None
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


@cache
def _data_digest(package: Path) -> str:
    """A digest of a package's data files, such as templates. Those of its subpackages are left out."""
    inner = (each for each in package.iterdir() if each.is_dir() and not (each / "__init__.py").exists())
    own = (each for each in inner if each.name not in ("__pycache__", "bundled"))
    files = sorted([*package.iterdir(), *(file for folder in own for file in folder.rglob("*"))])
    data = (file for file in files if file.suffix in _DATA_SUFFIXES and not file.name.startswith("."))
    return "".join(map(file_digest, data))
