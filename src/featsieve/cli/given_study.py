"""What `run`, `init` and `inspect` are pointed at: a study file, a paper, a catalog entry or data."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from featsieve.config.advice import FLAGS, flag
from featsieve.errors import InputError, suggest, within

if TYPE_CHECKING:
    from featsieve.config.plan import Plan


Language = Annotated[str | None, typer.Option(metavar="en|zh", help="The language of results and messages.")]


def with_data_flags(command: Callable[..., None], keys: Iterable[str] = FLAGS) -> Callable[..., None]:
    """Give a command that ends in `**keys` the flags that describe a data set. Typer reads the signature."""
    own = [each for each in signature(command).parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    flags = [Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=_option(key)) for key in keys]
    command.__signature__ = Signature(own + flags)  # type: ignore[attr-defined]
    return command


def _option(key: str) -> Any:
    follows, description = FLAGS[key]
    kind: Any = list[str] if follows.endswith("...") else str if follows else bool
    metavar = follows.removesuffix("...") or None
    return Annotated[kind | None, typer.Option(flag(key), metavar=metavar, help=description)]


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
    from featsieve.workflow.home import EXAMPLE, PAPERS
    from featsieve.workflow.study_file import read_anchored

    keys = {key: _columns(it) if "COLUMN" in FLAGS[key][0] else it for key, it in flags.items() if it}
    overrides = {}
    if given is None:
        file = EXAMPLE
    elif given.startswith("paper:"):
        name, papers = given.removeprefix("paper:"), [path.stem for path in sorted(PAPERS.glob("*.yaml"))]
        if name not in papers:
            raise InputError(f"there is no paper {name!r}. {suggest(name, papers)}")
        file = PAPERS / f"{name}.yaml"
        overrides["output"] = str(Path.cwd() / "results" / "papers" / file.stem)
    elif Path(given).suffix.lower() in (".yaml", ".yml"):
        file = Path(given)
    elif given.startswith("catalog:"):
        name = given.removeprefix("catalog:")
        return GivenStudy({"datasets": {_name_of(name): {"catalog": name, **keys}}})
    else:
        name = _name_of(Path(given).resolve().name)
        return GivenStudy({"datasets": {name: {"train" if "test" in keys else "path": given, **keys}}})
    if keys:
        key = next(iter(keys))
        raise InputError(f"{flag(key)} is for a data set. In a study, set `{key}` in {file}.")
    return GivenStudy(read_anchored(file) | overrides, file)


def _columns(given: str | list[str]) -> Any:
    """A column's number as a number, and its name as it is."""
    if isinstance(given, list):
        return list(map(_columns, given))
    return int(given) if given.isdecimal() else given


def _name_of(file_name: str) -> str:
    return re.sub(r"[^\w-]+", "_", file_name.lstrip(".").partition(".")[0]).strip("_-")[:60] or "data"
