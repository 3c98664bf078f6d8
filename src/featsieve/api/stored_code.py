"""Python values as a study file would hold them. A function or an estimator becomes `file.py:name`."""

import keyword
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import cloudpickle

from featsieve.errors import InputError
from featsieve.files import write_text

_METHOD_KEYS = ("selectors", "classifiers", "regressors", "method", "parts", "pool", "then", "of")
"""The keys whose values are methods, or lists of them."""


def as_study_value(given: Any, folder: Path, key: str = "") -> Any:
    """Plain lists, mappings, numbers and strings. The caller's own methods are stored in `folder`."""
    if given is None or isinstance(given, str | bool | int | float):
        return given
    if isinstance(given, PathLike):
        return fspath(given)
    if isinstance(given, Mapping):
        values = (as_study_value(value, folder, str(name)) for name, value in given.items())
        return {as_study_value(name, folder): value for name, value in zip(given, values, strict=True)}
    if key in _METHOD_KEYS and (callable(given) or hasattr(given, "fit")):
        return _store_method(given, folder)
    if hasattr(given, "tolist"):  # of NumPy or pandas
        return as_study_value(given.tolist(), folder, key)
    if isinstance(given, list | tuple | range | set):
        items = sorted(given, key=str) if isinstance(given, set) else given
        return [as_study_value(item, folder, key) for item in items]
    raise InputError(
        f"{key}: a setting is a number, a string, a list or a dict, not a {type(given).__name__}. "
        "Give data as a file. Build your own method with its objects, as in SelectFromModel(LinearSVC())."
    )


def without_stored_files(message: str) -> str:
    """The message, with each stored method called by its name alone."""
    return re.sub(r"\S*[0-9a-f]{16}\.py:(?=\w)", "", message)


def _store_method(method: Any, folder: Path) -> str:
    """A file that rebuilds the method. It is named by its content, so an edit gives another file."""
    name = re.sub(r"\W", "", getattr(method, "__name__", type(method).__name__))
    name = name if name.isidentifier() and not keyword.iskeyword(name) else "anonymous"
    if hasattr(method, "get_params") and not isinstance(method, type):
        from sklearn.base import clone

        method = clone(method)  # without what an earlier fit left in it
    try:
        with _own_modules_by_value():
            pickled = cloudpickle.dumps(method)
    except Exception as error:  # pickling runs the object's own code, which may raise anything
        raise InputError(
            f"{name} cannot be sent to the worker processes: {error}. "
            "Open files and connections inside the function, not outside it."
        ) from error
    package = str(getattr(method, "__module__", "")).partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", "")
    source = f"# {package} {version!r}\n{name} = __import__('pickle').loads({pickled!r})\n"
    file = folder / f"{sha256(source.encode()).hexdigest()[:16]}.py"
    if not file.exists():
        write_text(file, source)
    return f"{file}:{name}"


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """Pickle the code of the modules beside the notebook or script, so that edits to them count too."""
    script = getattr(sys.modules["__main__"], "__file__", None)
    homes = {Path.cwd(), Path(script).absolute().parent} if script else {Path.cwd()}
    skipped = {"__main__", "featsieve", *cloudpickle.list_registry_pickle_by_value()}
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            file = Path(getattr(module, "__file__", None) or "") if "." not in name else Path()
            home = file.parent.parent if file.name == "__init__.py" else file.parent
            if name not in skipped and file.suffix == ".py" and home in homes:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
