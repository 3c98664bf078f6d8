"""Digests of the code that a job runs. Snakemake sees no edit to an imported module."""

import re
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from featsieve.workflow.home import PACKAGE

_LIBRARIES = (
    "numpy scipy scikit-learn numba pandas pyarrow jieba rjieba opencc stopwordsiso "
    "chardet selectolax python-calamine liac-arff pillow"
)
_IMPORT = re.compile(rb"^ *from (featsieve[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_digest(script: Path, modules: tuple[str, ...] = ()) -> str:
    """Of the script, every featsieve module that it reaches, their data files and the libraries' versions."""
    reached = modules_reached(script, modules)
    digests = [*map(file_digest, reached), *map(_data_digest, {path.parent for path in reached - {script}})]
    return sha256(" ".join([*sorted(digests), _versions()]).encode()).hexdigest()


def modules_reached(script: Path, modules: tuple[str, ...]) -> set[Path]:
    reached: set[Path] = set()
    waiting = [script, *filter(None, map(_file_of, modules))]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _imports(path)
    return reached


@cache
def file_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


@cache
def _imports(path: Path) -> list[Path]:
    modules = []
    for module, names in _IMPORT.findall(path.read_bytes()):
        modules += [module, *(module + b"." + name for name in re.findall(rb"\b[a-z_][a-z0-9_]*\b", names))]
    return list(filter(None, (_file_of(module.decode()) for module in modules)))


@cache
def _file_of(module: str) -> Path | None:
    if module == "featsieve":  # it names every public object, and loads none
        return None
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


@cache
def _data_digest(package: Path) -> str:
    """Templates and the like, beside a package's modules or in its folders that are no packages."""
    files = []
    for path in sorted(package.iterdir()):
        if path.is_file():
            files += [path] * (path.suffix != ".py")
        elif path.name not in ("__pycache__", "bundled") and not (path / "__init__.py").exists():
            files += sorted(each for each in path.rglob("*") if each.is_file())
    return "".join(map(file_digest, files))


@cache
def _versions() -> str:
    return " ".join(map(version, _LIBRARIES.split()))
