"""Finding and loading what a user names as `file.py:name` or `module:name`."""

import re
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib import import_module
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from featsieve.errors import InputError, suggest

_IMPORT = re.compile(rb"^[ \t]*(?:from +(\S+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)
_LOADED_BESIDE: dict[str, list[str]] = {}
"""For each file of the user's, the modules beside it that running it imported."""


def imported_modules(source: bytes) -> list[str]:
    """The dotted names that a source file may import: `from a import b` gives both a and a.b."""
    modules = []
    for package, listed in _IMPORT.findall(source):  # many times quicker than parsing it
        names = re.findall(rb"[\w.\x80-\xff]+", listed)
        modules += [package, *(package + b"." + name for name in names)] if package else names
    return [module.decode(errors="replace") for module in modules]


def anchored(reference: str, folder: Path) -> str:
    """The reference with a file's path made absolute from `folder`."""
    home, _, name = reference.rpartition(":")
    return f"{(folder / Path(home).expanduser()).absolute()}:{name}" if home.endswith(".py") else reference


def code_fingerprint(reference: str, depends_on: Iterable[Path] = ()) -> str:
    """A digest of the object's source, found without running it. Raises InputError if it is not there.

    A file counts with the modules beside it that it imports; an installed module, with its package's version.
    `depends_on` are the files and folders that the code reads.
    """
    home = reference.rpartition(":")[0]
    data = "".join(map(_data_fingerprint, depends_on))
    if not home.endswith(".py"):
        return _installed_fingerprint(home) + data
    if not Path(home).is_file():
        raise InputError(f"{home} does not exist. Paths are relative to the study file.")
    sources, waiting = {}, [Path(home)]
    while waiting:
        if (file := waiting.pop()) not in sources and file.is_file():
            sources[file] = file.read_bytes()
            for top in dict.fromkeys(name.split(".")[0] for name in imported_modules(sources[file])):
                if top:  # a relative import stays inside a package, all of which counts
                    beside = Path(home).parent / top
                    waiting += [beside.with_suffix(".py"), *sorted(beside.glob("**/*.py"))]
    return sha256(b"\0".join(sources.values()) + data.encode()).hexdigest()


def _data_fingerprint(path: Path) -> str:
    if path.is_dir():
        return "".join(file.name + _data_fingerprint(file) for file in sorted(path.iterdir()))
    try:
        status = path.stat()
        return _content_digest(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise InputError(f"depends_on: {path} cannot be read: {error.strerror}. Check the path.") from None


@cache
def _content_digest(path: Path, stamp: tuple[int, ...]) -> str:
    """Word vectors can take gigabytes, so a file is read again only when its `stamp` has changed."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@cache
def _installed_fingerprint(module: str) -> str:
    top, *inner = module.split(".")
    if not top or not (found := find_spec(top)):
        raise InputError(f"no module {top!r} is installed. For a file of your own write {top}.py:name.")
    folders = [Path(folder, *inner) for folder in found.submodule_search_locations or ()]
    files = [path for folder in folders for path in (folder / "__init__.py", folder.with_suffix(".py"))]
    sources = [path.read_bytes() for path in [*files, Path(found.origin or "")] if path.is_file()]
    versions = [version(package) for package in packages_distributions().get(top, [])]
    return sha256(b"\0".join([*sources, *map(str.encode, versions)])).hexdigest()


def load_object(reference: str, depends_on: Iterable[Path] = ()) -> Any:
    home, _, name = reference.rpartition(":")
    try:
        is_file = home.endswith(".py")
        module = _run_file(home, code_fingerprint(reference, depends_on)) if is_file else import_module(home)
    except (OSError, ImportError, SyntaxError) as error:
        raise InputError(f"{reference} cannot be loaded: {error}. Check its path and its code.") from error
    if not hasattr(module, name):
        public = [each for each in dir(module) if not each.startswith("_")]
        raise InputError(f"{home} defines no {name!r}. {suggest(name, public)}")
    return getattr(module, name)


@lru_cache(maxsize=32)
def _run_file(path: str, fingerprint: str) -> ModuleType:
    """Run again only after an edit to the file, to its data, or to a module beside it."""
    source, folder = Path(path).read_bytes(), Path(path).parent
    module = ModuleType(f"featsieve_user_{fingerprint[:16]}")
    module.__file__ = path
    if str(folder) not in sys.path:  # for the modules beside it
        sys.path.append(str(folder))
    for name in _LOADED_BESIDE.pop(path, ()):
        sys.modules.pop(name, None)
    loaded = set(sys.modules)
    # Dataclasses look their module up. Afterwards it must be absent, so that joblib pickles by value.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
        _LOADED_BESIDE[path] = [name for name in set(sys.modules) - loaded if _is_beside(name, folder)]
    return module


def _is_beside(module: str, folder: Path) -> bool:
    home = Path(getattr(sys.modules[module], "__file__", None) or "")
    top = folder / module.partition(".")[0]
    return home == top.with_suffix(".py") or home.is_relative_to(top)
