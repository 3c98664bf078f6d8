"""What `run`, `init` and `inspect` are pointed at: a study file, a paper, a catalog entry or data."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from featsieve.errors import InputError, suggest, within

if TYPE_CHECKING:
    from featsieve.config.plan import Plan


def _flag(kind: Any, metavar: str, description: str) -> Any:
    return Annotated[kind | None, typer.Option(metavar=metavar, help=description, rich_help_panel="The data")]


_FLAGS = {
    "label": _flag(str, "COLUMN", "The column of classes: a name, or a number from 1."),
    "text": _flag(list[str], "COLUMN", "The column of text. Repeat it to join several."),
    "ignore": _flag(list[str], "COLUMN", "A column that is not a feature. May be repeated."),
    "trust": _flag(
        list[str], "COLUMN", "A column or line to keep although the audit doubts it. May be repeated."
    ),
    "remove": _flag(list[str], "TEXT", "A line or mark to take out of the texts. May be repeated."),
    "group_near_duplicates": _flag(str, "true|false", "Whether rows that are alike stay in one fold."),
    "target": _flag(str, "KIND", "classes or number, where the labels could be either."),
    "group": _flag(str, "COLUMN", "A column, such as a patient, whose rows stay in one fold."),
    "time": _flag(str, "COLUMN", "A column of dates: train on the past, and test on the future."),
    "categorical": _flag(list[str], "COLUMN", "A column whose numbers are codes. May be repeated."),
    "format": _flag(str, "FORMAT", "Such as csv, lines or mail. By default it is told from each file."),
    "encoding": _flag(str, "NAME", "Such as gbk or utf-8. By default it is detected."),
    "delimiter": _flag(str, "TEXT", "What stands between cells. By default it is detected."),
    "decimal": _flag(str, "MARK", "The decimal mark, a point or a comma."),
    "date_order": _flag(str, "ORDER", "dmy, mdy or ymd, for dates such as 03/04/2024."),
    "labels": _flag(str, "FILE", "A second table that holds the labels."),
    "inside": _flag(str, "PATH", "The folder or table to read, inside a folder or an archive."),
    "sheet": _flag(str, "NAME", "The sheet of a workbook that has several."),
    "classes": _flag(list[str], "CLASS", "A class to read, where not all are wanted. May be repeated."),
    "label_pattern": _flag(str, "REGEX", "Its first group, found in a file's name, is the class."),
    "missing": _flag(list[str], "TEXT", "Another spelling of a missing cell, such as -999. May be repeated."),
    "header": _flag(str, "true|false", "Whether the first row holds names. By default it is detected."),
    "quotes": _flag(str, "true|false", "Whether quotes enclose cells. By default it is detected."),
    "transpose": Annotated[
        bool | None, typer.Option("--transpose", help="Each row is a feature.", rich_help_panel="The data")
    ],
}
"""The keys of a data set that are also flags."""
_COLUMN_KEYS = ("label", "text", "ignore", "trust", "group", "time", "categorical")


def with_data_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that ends in `**keys` the flags that describe a data set. Typer reads the signature."""
    own = [each for each in signature(command).parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    flags = [Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=_FLAGS[key]) for key in _FLAGS]
    command.__signature__ = Signature(own + flags)  # type: ignore[attr-defined]
    return command


@dataclass(frozen=True)
class GivenStudy:
    config: dict[str, Any]
    """A study that means the same wherever it is stored."""
    file: Path | None = None

    def plan(self) -> "Plan":
        from featsieve.workflow.planning import make_plan

        with within(self.file):
            return make_plan(self.config, Path.cwd())


def find_study(given: str | None, **flags: Any) -> GivenStudy:
    """`flags` are those of `with_data_flags`. One that was not given is None."""
    from featsieve.workflow.home import EXAMPLE
    from featsieve.workflow.study_file import read_study

    keys = {key: _columns(value) if key in _COLUMN_KEYS else value for key, value in flags.items() if value}
    overrides = {}
    if given is None:
        file = EXAMPLE
    elif given.startswith("paper:"):
        file = _paper(given.removeprefix("paper:"))
        overrides["output"] = str(Path.cwd() / "results" / "papers" / file.stem)
    elif Path(given).suffix.lower() in (".yaml", ".yml"):
        file = Path(given)
    elif given.startswith("catalog:"):
        name = given.removeprefix("catalog:")
        return GivenStudy({"datasets": {_name_of(name): {"catalog": name, **keys}}})
    else:
        name = _name_of(Path(given).resolve().name)
        return GivenStudy({"datasets": {name: {"path": given, **keys}}})
    if keys:
        key = next(iter(keys))
        raise InputError(f"--{key.replace('_', '-')} is for a data set. In a study, set `{key}` in {file}.")
    with within(file):
        config = read_study(file)
    folder = file.absolute().parent / Path(str(config.get("folder", ""))).expanduser()
    return GivenStudy({**config, "folder": str(folder), **overrides}, file)


def _paper(name: str) -> Path:
    from featsieve.workflow.home import PAPERS

    papers = {path.stem: path for path in sorted(PAPERS.glob("*.yaml"))}
    if name not in papers:
        raise InputError(f"there is no paper {name!r}. {suggest(name, papers)}")
    return papers[name]


def _columns(given: str | list[str]) -> Any:
    """A column's number as a number, and its name as it is."""
    if isinstance(given, list):
        return list(map(_columns, given))
    return int(given) if given.isdecimal() else given


def _name_of(file_name: str) -> str:
    return re.sub(r"[^\w-]+", "_", file_name.lstrip(".").partition(".")[0]).strip("_-")[:60] or "data"
