"""Reading a study's list of selectors or classifiers: names, titles, sweeps and ablations."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from featsieve.config.paths import NAME
from featsieve.config.variants import Ablation, Role, Sweep, displayed, shown
from featsieve.errors import InputError, within
from featsieve.user_code import anchored, code_fingerprint

MAX_SWEEP = 100
_RESERVED = ("name", "title", "sweep", "ablation")
Options = dict[str, Any]


@dataclass
class MethodList:
    """The selectors or the classifiers of a data set, with each sweep and ablation written out."""

    role: Role
    options: dict[str, Options] = field(default_factory=dict)
    """By name. Each has its `method`."""
    titles: dict[str, str] = field(default_factory=dict)
    sweeps: list[Sweep] = field(default_factory=list)
    ablations: list[Ablation] = field(default_factory=list)

    @classmethod
    def read(cls, given: Iterable[Any], role: Role, folder: Path, key: str = "") -> "MethodList":
        """Paths to the user's code are relative to `folder`. `key` names the list, if `role` does not."""
        entries, key = cls(role), key or f"{role}s"
        mappings = [_as_mapping(entry, key) for entry in given]
        names = checked_names((each.get("name", each["method"].rpartition(":")[2]) for each in mappings), key)
        for name, entry in zip(names, mappings, strict=True):
            with within(f"{key}.{name}"):
                entries._add_entry(name, entry)
        checked_names([*entries.options, *(sweep.name for sweep in entries.sweeps)], key)
        with within(key):
            entries.options = {name: _anchor(each, folder) for name, each in entries.options.items()}
        return entries

    def add_default(self, method: str) -> None:
        """Add a built-in method, unless the study already uses its name."""
        if all(sweep.name != method for sweep in self.sweeps):
            self.options.setdefault(method, {"method": method})

    def _add_entry(self, name: str, entry: Options) -> None:
        options = {key: entry[key] for key in entry if key not in _RESERVED}
        title = checked_title(entry.get("title"))
        if "sweep" in entry:
            sweep = self._add_sweep(name, title or name, options, entry["sweep"])
            runs, whole = list(sweep.members), sweep.main
        else:
            runs, whole = [self._add_run(name, title, options)], name
        if "ablation" in entry:
            if self.options[whole] != options:
                values = ", ".join(f"{key}: {shown(each[-1])}" for key, each in entry["sweep"].items())
                raise InputError(f"say at which of the sweep's values the ablation is made, as in {values}.")
            self._add_ablation(name, whole, entry["ablation"], runs)

    def _add_run(self, name: str, title: str, options: Options) -> str:
        if name in self.options:
            raise InputError(f"two are called {name!r}. Give each its own name.")
        self.options[name] = options
        if title:
            self.titles[name] = title
        return name

    def _add_sweep(self, name: str, title: str, options: Options, grid: Any) -> Sweep:
        """Add a run for each combination of the values."""
        _check_sweep(grid)
        title, symbols = _title_and_symbols(title, list(grid))
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        suffixes = _suffixes(["_".join(f"{key}_{shown(each[key])}" for key in grid) for each in settings])
        members = {}
        for suffix, setting in zip(suffixes, settings, strict=True):
            values = (
                ("" if symbol == "weighting" else f"{symbol}=") + displayed(option, setting[option])
                for option, symbol in zip(grid, symbols, strict=True)
            )
            run = self._add_run(f"{name}_{suffix}", f"{title}({', '.join(values)})", options | setting)
            members[run] = tuple(setting.values())
        main = next((run for run in members if self.options[run] == options), next(iter(members)))
        names: Options = {"name": name, "title": title, "role": self.role}
        sweep = Sweep(**names, options=tuple(grid), symbols=symbols, members=members, main=main)
        self.sweeps.append(sweep)
        return sweep

    def _add_ablation(self, name: str, whole: str, changes: Any, runs: list[str]) -> None:
        """Add a run for each variant. One with the same options as one of `runs` reuses that run."""
        if not _is_mapping_of(changes, Mapping):
            raise InputError(
                "ablation: give each variant a label and its options, as in {no TF: {alpha: 0}}."
            )
        variants, labels = {}, [str(label) for label in changes]
        for label, suffix, change in zip(labels, _suffixes(labels), changes.values(), strict=True):
            options, title = self.options[whole] | dict(change), f"{self.titles.get(whole, whole)}, {label}"
            if options == self.options[whole]:
                raise InputError(f"ablation: {label!r} changes nothing.")
            same = next((run for run in runs if self.options[run] == options), None)
            variants[label] = same or self._add_run(f"{name}_{suffix}", title, options)
        hidden = tuple(run for run in variants.values() if run not in runs)
        ablation = Ablation(name=name, role=self.role, whole=whole, variants=variants, hidden=hidden)
        self.ablations.append(ablation)


def checked_title(title: Any) -> str:
    """The title on one line, or an empty string."""
    if not isinstance(title, str | int | float | None):
        raise InputError(f"title: write it as text in quotes, not {title!r}.")
    return "" if title is None else " ".join(str(title).split())


def checked_names(names: Iterable[Any], key: str) -> list[str]:
    checked: dict[str, str] = {}
    for name in map(str, names):
        if not re.fullmatch(NAME, name) or len(name.encode()) > 200:
            raise InputError(
                f"{key}: the name {name!r} becomes a folder, so it may hold only letters, digits, "
                "_, . and -. Any other text can be its title."
            )
        if name.casefold() in checked:  # some file systems ignore case
            raise InputError(f"{key}: two are called {name!r}. Give each its own name.")
        checked[name.casefold()] = name
    return list(checked.values())


def _as_mapping(entry: Any, key: str) -> Options:
    entry = {"method": entry} if isinstance(entry, str) else entry
    method = entry.get("method", entry.get("name")) if isinstance(entry, Mapping) else None
    if not isinstance(method, str):
        raise InputError(f"{key}: write a name or {{name: ..., method: ...}}, not {entry!r}.")
    return {**entry, "method": method}


def _is_mapping_of(given: Any, kind: Any) -> bool:
    """Whether it is a mapping that is not empty, and each value is a `kind` that is not empty."""
    values = given.values() if isinstance(given, Mapping) else ()
    return bool(values) and all(isinstance(each, kind) and each for each in values)


def _check_sweep(grid: Any) -> None:
    if not _is_mapping_of(grid, list | tuple) or not all(isinstance(option, str) for option in grid):
        raise InputError("sweep: give each option a list of values, as in {alpha: [0, 0.5, 1]}.")
    if (count := prod(map(len, grid.values()))) > MAX_SWEEP:
        raise InputError(f"sweep: it has {count:,} combinations of values, and the limit is {MAX_SWEEP}.")
    for option, values in grid.items():
        if option in _RESERVED:
            raise InputError(f"sweep: {option} is not an option of the method.")
        if repeated := [value for at, value in enumerate(values) if value in values[:at]]:
            raise InputError(f"sweep: {option} has the value {shown(repeated[0])} twice.")


def _title_and_symbols(title: str, options: list[str]) -> tuple[str, tuple[str, ...]]:
    """The title ICHI(α) says that the method is called ICHI, and that its swept option is written α."""
    if bracketed := re.fullmatch(r"(.+?)[(（]([^()（）=]+)[)）]", title):
        symbols = tuple(each.strip() for each in re.split("[,，]", bracketed[2]))
        if len(symbols) == len(options):
            return bracketed[1].strip(), symbols
    return title, tuple(options)


def _suffixes(labels: list[str]) -> list[str]:
    """The labels as parts of folder names. They are numbered if that would make two of them alike."""
    cleaned = [re.sub(r"[^\w.-]+", "_", label)[:40].strip("_.") for label in labels]
    if all(cleaned) and len({each.casefold() for each in cleaned}) == len(cleaned):
        return cleaned
    return [f"{each}_{number}".lstrip("_") for number, each in enumerate(cleaned, 1)]


def _anchor(given: Any, folder: Path) -> Any:
    """Make each reference to the user's code absolute, and check that it exists."""
    if isinstance(given, Mapping):
        inner = ("method", "parts", "pool", "then", "of")
        anchoring = {key: _anchor(given[key], folder) for key in inner if key in given}
        # In a study a number is a column's name in a table without a header, not an index.
        keep = {"keep": [str(each) for each in given["keep"]]} if isinstance(given.get("keep"), list) else {}
        files = given.get("depends_on")
        if isinstance(files := [files] if isinstance(files, str) else files, list):
            anchoring["depends_on"] = [str((folder / Path(str(it)).expanduser()).absolute()) for it in files]
        return {**given, **anchoring, **keep}
    if isinstance(given, list):
        return [_anchor(each, folder) for each in given]
    if isinstance(given, str) and ":" in given:
        code_fingerprint(given := anchored(given, folder))
    return given
