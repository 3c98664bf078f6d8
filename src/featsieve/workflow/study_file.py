"""Reading a study file."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from featsieve.datasets.decoding import decode
from featsieve.errors import InputError, within
from featsieve.translation import errors_in

_MOST_VALUES, _DEEPEST = 100_000, 50


class _Constructor(SafeConstructor):
    """Dates, and numbers such as 007 or 1_0, stay text: in a study they are names of classes and columns."""

    def construct_integer(self, node: Any) -> int | str:
        return int(node.value) if re.fullmatch("[-+]?(0|[1-9][0-9]*)", node.value) else node.value


_Constructor.add_constructor("tag:yaml.org,2002:int", _Constructor.construct_integer)
for _tag in ("timestamp", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_yaml_str)


def read_anchored(path: Path) -> dict[str, Any]:
    """The study with its `folder` made absolute, so that it means the same from any working directory."""
    with within(path):
        study = read_study(path)
    return study | {"folder": str(path.absolute().parent / Path(str(study.get("folder", ""))).expanduser())}


def read_study(path: Path) -> dict[str, Any]:
    """The file's keys, read as YAML 1.2, in which `no` is a word and 1e-3 a number."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}. Check the path.") from None
    with errors_in("zh" if re.search(rb"(?m)^language: *zh", content) else "en"):  # it may be no YAML
        return _parse(content)


def _parse(content: bytes) -> dict[str, Any]:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        decoded = decode(content, None)
        if decoded.undecodable:
            raise InputError("its encoding cannot be told. Save it as UTF-8.")
        config = yaml.load(decoded.text)
        if next(islice(_values(config), _MOST_VALUES, None), None):  # aliases can make a small file huge
            raise InputError(f"holds more than {_MOST_VALUES:,} values. Check that it is a study file.")
    except RecursionError:
        raise InputError("is nested too deeply. Check that it is a study file.") from None
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        if isinstance(error, DuplicateKeyError) and (key := re.search('"(.*?)"', error.problem)):
            raise InputError(f"{line}{key[1]!r} is given twice. Remove one.") from None
        raise InputError(
            f"{line}{error.problem}. Check the YAML there: indent with spaces, follow each ASCII colon with "
            "a space, and put a path or pattern that holds a backslash in single quotes."
        ) from None
    except YAMLError as error:
        raise InputError(f"is not YAML: {error}") from None
    if not isinstance(config, dict):
        raise InputError("a study starts with `datasets:`. `featsieve init` writes one for your data.")
    return config


def _values(tree: Any, depth: int = 0) -> Iterator[bool]:
    """One item for each value in the tree."""
    if depth > _DEEPEST:
        raise RecursionError
    yield True
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _values(branch, depth + 1)
