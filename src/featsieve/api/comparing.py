"""`compare`: running a study from Python, through the same jobs as `featsieve run`."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from featsieve.api.dataset_result import DatasetResult
from featsieve.api.result import Result
from featsieve.api.stored_code import as_study_value, without_stored_files
from featsieve.api.stored_data import store_data
from featsieve.config.advice import USES_KEYWORDS
from featsieve.config.paths import Paths
from featsieve.config.plan import Plan
from featsieve.config.source import Source
from featsieve.config.study import Study
from featsieve.errors import InputError
from featsieve.files import write_text
from featsieve.workflow.launch import launch_in_background
from featsieve.workflow.planning import make_plan
from featsieve.workflow.study_file import read_anchored

CACHE = "featsieve_cache"
_NAME = "data"
"""The data set's name, unless the caller names several."""
_DATASET_KEYS = {*Source.model_fields, "title"}


def compare(
    data: Any = None, label: Any = None, *, cores: int | None = None, progress: bool = True, **keys: Any
) -> Result:
    """Compare feature selectors on a data set, and fit the model that the comparison recommends.

    It runs the jobs of `featsieve run`, and gives the same scores. Their results are kept in the folder
    `featsieve_cache`, so a later call does only what is new, and an interrupted call resumes.

    Parameters
    ----------
    data : DataFrame, list of str, array, sparse matrix, str or Path
        A table of pandas, polars or Arrow; texts; a matrix with a row for each sample, whose columns are
        then called x0, x1 and so on; or the path of a table, a corpus or a study file. Leave it out if
        `keys` has `catalog`, `url`, `train` and `test`, or `datasets`.
    label : str, list of str or array-like, optional
        The column to predict, or each row's class, number or list of labels. Several labels may also be a
        list of 0/1 columns, or a 0/1 matrix. Leave it out if only one column can be meant.
    cores : int, optional
        The most cores to use. By default all.
    progress : bool, default=True
        Whether to show how many jobs are done.
    **keys
        Any key of a study or of a data set, such as `text`, `group`, `selectors`, `classifiers`, `k` or
        `evaluation`. A selector or a classifier may be a function or a scikit-learn estimator. `group` and
        `time` may be values, like `label`. `output` names a folder for the report, tables and figures.

    Returns
    -------
    result : Result
        Its `scores`, `features`, `errors` and `model`. Printing it, or showing it in a notebook, gives the
        answer in words.

    Raises
    ------
    InputError
        If a key or the data is at fault, or a safeguard needs an answer. The message names the remedy.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from featsieve import compare
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> result = compare(X, y, selectors=["fisher"], classifiers=["nb"], k=[2], progress=False)
    >>> result.features["feature"].tolist()
    ['petal length (cm)', 'petal width (cm)']
    >>> result.model.predict(X.iloc[[0, 149]]).tolist()
    [0, 2]
    """
    Study.check_keys(keys, also=_DATASET_KEYS)
    if cores is not None and (not isinstance(cores, int) or cores < 1):
        raise InputError(f"cores: give a whole number greater than 0, not {cores!r}.")
    cache, stored = Path.cwd() / CACHE, dict[str, tuple[str, pd.Index]]()
    with _in_python_terms(stored):
        study = _as_study(data, keys if label is None else {**keys, "label": label})
        _make_cache(cache)
        for name, given in study["datasets"].items():
            if not isinstance(given.get("path"), str | PathLike | None):
                study["datasets"][name], index = store_data(given.pop("path"), given, cache / "inputs")
                stored[name] = study["datasets"][name]["path"], index
        study = as_study_value(study, cache / "code")
        study["folder"] = str(Path(study.get("folder", "")).expanduser().absolute())
        has_output = study.get("output") is not None
        study["output"] = study["output"] if has_output else str(cache / _folder_name(study))
        # The lock keeps another thread or notebook from replacing the results before they are read.
        with FileLock(cache / "locks" / _folder_name(study)):
            plan, results = run_study(study, Path.cwd(), cores, progress, whole=has_output), {}
            for name, dataset in plan.datasets.items():
                ids = stored[name][1] if name in stored else None
                results[name] = DatasetResult.read(plan.paths.of(name), dataset.export is not None, ids)
    save = partial(_save_study, study, Path.cwd(), plan.paths.root.absolute(), cores, progress)
    return Result(results, plan.study.language, plan.study.report, save)


def _as_study(data: Any, keys: dict[str, Any]) -> dict[str, Any]:
    """The arguments in the shape of a study file. Data that is in memory stands in the place of a path."""
    own = {key: value for key, value in keys.items() if key in _DATASET_KEYS}
    shared = {key: value for key, value in keys.items() if key not in own}
    if isinstance(own.get("text"), Mapping) and "column" not in own["text"]:  # settings, not a column
        shared["text"] = own.pop("text")

    if isinstance(data, str | PathLike) and Path(data).suffix.lower() in (".yaml", ".yml"):
        study = read_anchored(Path(data).expanduser())
        if "output" in shared:
            shared["output"] = Path(shared["output"]).expanduser().absolute()
        data, shared = None, study | shared
    if "datasets" not in shared:
        if data is not None and any(key in own for key in ("path", "train", "url")):
            raise InputError("the data is given twice. Leave out `path`, `train` and `url`.")
        if isinstance(data, str) and data.startswith("catalog:"):
            data, own["catalog"] = None, data.removeprefix("catalog:")
        place = "train" if "test" in own and isinstance(data, str | PathLike) else "path"
        shared["datasets"] = {_NAME: {} if data is None else {place: data}}
    elif data is not None or not isinstance(shared["datasets"], Mapping):
        raise InputError("give the data, or `datasets` as a dict of names and data, as in {'loans': frame}.")
    entries = shared["datasets"].items()
    sources = {name: given if isinstance(given, Mapping) else {"path": given} for name, given in entries}
    datasets = {name: {**own, **given} for name, given in sources.items()}
    return shared | {"datasets": datasets}


def _make_cache(folder: Path) -> None:
    try:
        if not folder.exists():
            write_text(folder / ".gitignore", "*\n")  # it holds a copy of the data
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}. Work in another folder.") from None


def _folder_name(study: Mapping[str, Any]) -> str:
    """Calls on the same data and label share a folder, and so each other's fits."""
    identity = ("path", "train", "test", "url", "catalog", "label")
    sources = {name: [given.get(key) for key in identity] for name, given in study["datasets"].items()}
    return sha256(json.dumps([study["folder"], sources]).encode()).hexdigest()[:12]


@contextmanager
def _in_python_terms(stored: Mapping[str, tuple[str, pd.Index]]) -> Iterator[None]:
    """Have errors name settings as keywords, and omit the file names and the `data` that compare made up."""
    before = USES_KEYWORDS.set(True)
    try:
        yield
    except InputError as error:
        message = str(error)
        for name, (file, _) in stored.items():
            message = message.replace(file, "the data" if name == _NAME else name)
        for place in (f"datasets.{_NAME}: ", f"read {_NAME}: ", f"safeguard {_NAME}: ", f"split {_NAME}: "):
            if message.startswith(place):  # these logs say no more than the message does
                message = re.split("\n  (?:log: |日志：)", message.removeprefix(place))[0]
        raise InputError(without_stored_files(message)) from None
    finally:
        USES_KEYWORDS.reset(before)


def run_study(study: Mapping[str, Any], folder: Path, cores: int | None, progress: bool, whole: bool) -> Plan:
    """Run it with `folder` as the working directory. `whole` adds the page, the figures and the tables.

    Unlike `featsieve run`, it does not fail if a selector refuses the data: the Result says so.
    """
    with chdir(folder):
        plan = make_plan(study, folder)
    targets = [plan.paths.report] if whole else []
    for name, dataset in plan.datasets.items():
        paths = plan.paths.of(name)
        targets += [paths.summary, paths.audit]
        targets += [paths.folds] * whole
        targets += [paths.export] if dataset.export else []
        targets += [] if dataset.is_sparse else [paths.column_sheet]
    with _progress_lines(progress) as show:
        launch_in_background(study, folder, cores, [each.as_posix() for each in targets], show)
    return replace(plan, paths=Paths(folder / plan.paths.root))


def _save_study(
    study: Mapping[str, Any], folder: Path, results: Path, cores: int | None, progress: bool, output: Path
) -> Path:
    """Run the whole study into `output`, and return its page. A new folder starts as a copy of `results`."""
    output = output.expanduser().absolute()
    if results.is_dir() and not output.exists() and not output.is_relative_to(results):
        shutil.copytree(results, output, ignore=lambda at, _: ["earlier"] if Path(at) == results else [])
    return run_study({**study, "output": str(output)}, folder, cores, progress, whole=True).paths.report


@contextmanager
def _progress_lines(shown: bool) -> Iterator[Callable[[str], None]]:
    """A function that shows a line of progress: in a notebook in place of the last, elsewhere on stderr."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shown:
        yield lambda _: None
    elif not hasattr(shell, "kernel"):
        yield lambda line: print(line, file=sys.stderr)
    else:
        display = sys.modules["IPython"].display.display
        place = display({"text/plain": "Starting."}, raw=True, display_id=True)

        def show(line: str) -> None:
            if re.match(r"\D*[\d/]+ (job|个任务)", line):
                place.update({"text/plain": line}, raw=True)
            else:  # news of the user's files must stay in sight
                print(line, file=sys.stderr)

        try:
            yield show
        finally:
            place.update({"text/plain": ""}, raw=True)
